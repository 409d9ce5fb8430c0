"""Describe an image, and ask it questions in a container that is removed afterwards."""

import uuid
from typing import TYPE_CHECKING, Dict, Iterator, List, Sequence

from railup.stacks import on_host

from ..containers.engine import described
from ..machine import execute
from ..probes import gpu_users

if TYPE_CHECKING:
    from railup.model.checks import CommandOutput, ImageCheck

# The container ends by itself if this step is killed.
LIFE_SECONDS, CALL_SECONDS = 3600, 300
IF_BUSY = " if busy"


def questions(calls: Dict[str, List[str]]) -> Iterator[str]:
    """Each is chosen only when its turn has come."""
    for name in calls:
        if not name.endswith(IF_BUSY):
            gives_way = name + IF_BUSY in calls and (gpu_users.workloads() or gpu_users.processes())
            yield name + IF_BUSY if gives_way else name


def ask(image: str, flags: Sequence[str], script: str, calls: Dict[str, List[str]]) -> "ImageCheck":
    name = "railup-check-" + uuid.uuid4().hex[:8]
    answers: Dict[str, CommandOutput] = {}
    options = ["--detach", "--rm", "--init", "--no-healthcheck", "--user=0", "--entrypoint=/bin/sh", *flags]
    try:
        command = ["docker", "run", "--name", name, *options, image, "-c", f"sleep {LIFE_SECONDS}"]
        status, _, errors = execute(command, CALL_SECONDS)
        if not status:
            status, output, errors = execute(["docker", "exec", name, "/bin/sh", "-c", "true"], CALL_SECONDS)
            errors += output
        if status:
            return {"refusal": errors.strip()[-500:] or f"Docker ended with status {status}."}
        for question in questions(calls):
            command = ["docker", "exec", name, "/bin/sh", "-c", script, "sh", *calls[question]]
            status, output, errors = execute(command, CALL_SECONDS)
            answers[question] = {"status": status, "output": (output + errors).strip()[-60000:]}
    finally:
        execute(["docker", "rm", "--force", name], CALL_SECONDS)
    return {"answers": answers}


def run(image: str, flags: List[str], script: str, calls: Dict[str, List[str]], check: bool) -> "ImageCheck":
    """`flags` are for `docker run`. `calls` has the arguments of the shell `script` for each question, by name.

    With no calls, no container is started. The question `NAME if busy` replaces `NAME` while someone has the GPUs.
    """
    found = described(image)
    if not found:
        return {"failed": True, "msg": f"The host does not have {image}."}
    config = found["Config"] or {}
    # An image's other variables may hold anything, secrets too.
    variables = dict(line.partition("=")[::2] for line in config.get("Env") or [])
    result: ImageCheck = {
        "environment": {name: value for name, value in variables.items() if _is_judged(name)},
        "labels": {name: value for name, value in (config.get("Labels") or {}).items() if name.startswith("railup")},
        "refusal": None,
        "answers": {},
    }
    return {**result, **ask(image, flags, script, calls)} if calls else result


def _is_judged(variable: str) -> bool:
    words = filter(None, (stack["image_variables"] for stack in on_host.described()))
    return variable == "PATH" or any(word in variable for word in words)
