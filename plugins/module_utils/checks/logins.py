"""Log in from the cluster's container, as MPI does."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Any, Dict, List, Optional, Tuple

from ..machine import execute

if TYPE_CHECKING:
    from railup.model.checks import CommandOutput, ContainerCheck, TrustCheck
    from railup.model.steps.members import MemberLogin

STARTING_SECONDS = 20
# The keys are what is tested, and nothing secret is sent. OpenSSH 9's own choice of exchange costs ten times as much.
QUICK = "-oKexAlgorithms=curve25519-sha256,ecdh-sha2-nistp256"


def log_in(container: str, members: List["MemberLogin"]) -> "TrustCheck":
    """Each member's container must answer with its name."""
    with ThreadPoolExecutor(16) as pool:
        faults = [fault for fault in pool.map(partial(_fault, container), members) if fault]
    if not faults:
        return {"reached": [member["name"] for member in members]}
    log = "".join(execute(["docker", "logs", "--tail", "3", container])[1:]).strip()
    said = "The container could not log in to {}\nIts sshd said: {}".format("; ".join(faults), log)
    return {"failed": True, "msg": said}


def ask(container: str, address: str, commands: Dict[str, str]) -> "ContainerCheck":
    """Each command runs through the container's own sshd, so it has a rank's limits."""
    answers: Dict[str, CommandOutput] = {}
    for name, command in commands.items():
        status, output, errors = _ssh(container, [address, command], 300)
        answers[name] = {"status": status, "output": (output + errors).strip()[-60000:]}
    return {"answers": answers}


def _ssh(container: str, arguments: List[str], seconds: float) -> Tuple[int, str, str]:
    """On a loaded host, `docker exec` can end well and lose the output."""
    for _ in range(3):
        answer = execute(["docker", "exec", container, "ssh", *arguments], seconds)
        if any(answer):
            break
    return answer


def _fault(container: str, member: Dict[str, Any]) -> Optional[str]:
    arguments = [QUICK, "-p", str(member["port"]), member["address"], "hostname"]
    deadline = time.monotonic() + STARTING_SECONDS
    status, output, errors = _ssh(container, arguments, 60)
    while status and "Connection refused" in errors and time.monotonic() < deadline:
        time.sleep(0.1)
        status, output, errors = _ssh(container, arguments, 60)
    if not status and output.split()[-1:] == [member["name"]]:
        return None
    reason = (errors or output).strip()[-300:] if status else f"{output.strip()!r} answered"
    return "{name} ({address} port {port}): {reason}".format(reason=reason, **member)
