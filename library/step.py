#!/usr/bin/python
"""Run one of railup's steps, with no AnsibleModule, whose packing and loading take longer than most steps do."""

DOCUMENTATION = """
module: step
short_description: Call a function of railup's host code, which comes with the call
description: Ansible writes the arguments into this file. Only railup's action plugins use it.
author: railup
options:
  sources:
    description: The host code, by module.
    type: dict
    required: true
  method:
    description: The module and the function.
    required: true
  arguments:
    description: The function's arguments.
    type: dict
    required: true
"""

import sys

sys.path[:] = filter(None, sys.path)  # root is to import nothing from the login user's folder

import json
import os
from typing import Any, Dict

GIVEN = r"""<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>"""


def main() -> None:
    if not os.access(".", os.R_OK | os.X_OK):  # as with a home on NFS, where many a program would fail
        os.chdir("/")
    given = json.loads(GIVEN)
    agent: Dict[str, Any] = {}
    exec(given["sources"]["agent"], agent)
    agent["install"](given["sources"])
    print("\n" + json.dumps(agent["call"](given["method"], given["arguments"])))


if __name__ == "__main__":
    main()
