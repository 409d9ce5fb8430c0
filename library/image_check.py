#!/usr/bin/python
"""Ask an image questions, in a container that is removed afterwards."""

DOCUMENTATION = """
module: image_check
short_description: Describe an image, and run a script's functions in it
description:
  - Returns its C(environment) and C(labels), the C(answers), and a C(refusal) if no container starts.
author: railup
options:
  image:
    description: An image that the host has.
    required: true
  flags:
    description: Options for C(docker run).
    type: list
    elements: str
  script:
    description: A shell script.
  calls:
    description:
      - The script's arguments for each question, by name. With none, no container is started.
      - A question named C(NAME if busy) is asked in the place of C(NAME) if someone has the GPUs at that moment.
    type: dict
"""

import uuid
from typing import Any, Dict, Iterator, List

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.railup.cluster.plugins.module_utils.containers.engine import described
from ansible_collections.railup.cluster.plugins.module_utils.machine import execute
from ansible_collections.railup.cluster.plugins.module_utils.probes import gpu_users

# The container ends by itself if this module is killed.
LIFE_SECONDS, CALL_SECONDS = 3600, 300
IF_BUSY = " if busy"


def questions(calls: Dict[str, List[str]]) -> Iterator[str]:
    """Each is chosen only when its turn has come."""
    for name in calls:
        if not name.endswith(IF_BUSY):
            gives_way = name + IF_BUSY in calls and (gpu_users.workloads() or gpu_users.processes())
            yield name + IF_BUSY if gives_way else name


def ask(params: Dict[str, Any]) -> Dict[str, Any]:
    name, answers = "railup-check-" + uuid.uuid4().hex[:8], {}
    options = ["--detach", "--rm", "--init", "--no-healthcheck", "--user=0", "--entrypoint=/bin/sh", *params["flags"]]
    try:
        command = ["docker", "run", "--name", name, *options, params["image"], "-c", f"sleep {LIFE_SECONDS}"]
        status, _, errors = execute(command, CALL_SECONDS)
        if not status:
            status, output, errors = execute(["docker", "exec", name, "/bin/sh", "-c", "true"], CALL_SECONDS)
            errors += output
        if status:
            return {"refusal": errors.strip()[-500:] or f"Docker ended with status {status}."}
        for question in questions(params["calls"]):
            command = ["docker", "exec", name, "/bin/sh", "-c", params["script"], "sh", *params["calls"][question]]
            status, output, errors = execute(command, CALL_SECONDS)
            answers[question] = {"status": status, "output": (output + errors).strip()[-60000:]}
    finally:
        execute(["docker", "rm", "--force", name], CALL_SECONDS)
    return {"answers": answers}


def main() -> None:
    module = AnsibleModule(
        {
            "image": {"required": True},
            "flags": {"type": "list", "elements": "str", "default": []},
            "script": {},
            "calls": {"type": "dict", "default": {}},
        },
        supports_check_mode=True,
    )
    image = described(module.params["image"])
    if not image:
        module.fail_json(msg=f"The host does not have {module.params['image']}.")
        return
    config = image["Config"] or {}
    # An image's other variables may hold anything, secrets too.
    variables = dict(line.partition("=")[::2] for line in config.get("Env") or [])
    result = {
        "environment": {name: value for name, value in variables.items() if "CUDA" in name or name == "PATH"},
        "labels": {name: value for name, value in (config.get("Labels") or {}).items() if name.startswith("railup")},
        "refusal": None,
        "answers": {},
    }
    module.exit_json(changed=False, **dict(result, **(ask(module.params) if module.params["calls"] else {})))


if __name__ == "__main__":
    main()
