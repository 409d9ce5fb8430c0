#!/usr/bin/python
"""Prove that a container logs in to the others."""

DOCUMENTATION = """
module: trust_check
short_description: Log in from this host's container to each member, and check who answers
description: Changes nothing. A member whose sshd is still starting is tried again.
author: railup
options:
  container:
    description: The container to log in from.
    required: true
  members:
    description: Each has C(name), which its container must answer with, C(address) and C(port).
    type: list
    elements: dict
    required: true
"""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Dict, Optional

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.railup.cluster.plugins.module_utils.machine import execute

STARTING_SECONDS = 20


def log_in(container: str, member: Dict[str, Any]) -> Optional[str]:
    """Return what went wrong, if anything."""
    command = ["docker", "exec", container, "ssh", "-p", str(member["port"]), member["address"], "hostname"]
    deadline = time.monotonic() + STARTING_SECONDS
    status, output, errors = execute(command)
    while status and "Connection refused" in errors and time.monotonic() < deadline:
        time.sleep(0.3)
        status, output, errors = execute(command)
    if not status and output.split()[-1:] == [member["name"]]:
        return None
    reason = (errors or output).strip()[-300:] if status else f"{output.strip()!r} answered"
    return "{name} ({address} port {port}): {reason}".format(reason=reason, **member)


def main() -> None:
    module = AnsibleModule(
        {"container": {"required": True}, "members": {"type": "list", "elements": "dict", "required": True}},
        supports_check_mode=True,
    )
    container, members = module.params["container"], module.params["members"]
    with ThreadPoolExecutor(16) as pool:
        faults = [fault for fault in pool.map(partial(log_in, container), members) if fault]
    if faults:
        log = "".join(execute(["docker", "logs", "--tail", "3", container])[1:]).strip()
        module.fail_json(msg="The container could not log in to {}\nIts sshd said: {}".format("; ".join(faults), log))
    module.exit_json(changed=False, reached=[member["name"] for member in members])


if __name__ == "__main__":
    main()
