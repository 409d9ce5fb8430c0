#!/usr/bin/python
"""Write several small files in one call."""

DOCUMENTATION = """
module: files
short_description: Write small text files that belong to root, each atomically
description: A loop over M(ansible.builtin.copy) does the same, with three round trips for each file.
author: railup
options:
  files:
    description: Each has C(path) and C(content).
    type: list
    elements: dict
    required: true
  mode:
    description: The files' mode, in octal.
    default: "0600"
"""

import os

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.railup.cluster.plugins.module_utils import atomic
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine


def is_right(path: str, content: bytes, mode: int) -> bool:
    if Machine().data(path) != content:
        return False
    status = os.lstat(path)
    return (status.st_mode & 0o7777, status.st_uid) == (mode, 0)


def main() -> None:
    module = AnsibleModule(
        {"files": {"type": "list", "elements": "dict", "required": True}, "mode": {"default": "0600"}},
        supports_check_mode=True,
    )
    mode = int(module.params["mode"], 8)
    wanted = [(file["path"], file["content"].encode()) for file in module.params["files"]]
    wrong = [(path, content) for path, content in wanted if not is_right(path, content, mode)]
    for path, content in [] if module.check_mode else wrong:
        try:
            atomic.write(path, content, mode)
        except OSError as error:
            module.fail_json(msg=f"Could not write {path}: {error.strerror}")
    module.exit_json(changed=bool(wrong), written=[path for path, _ in wrong])


if __name__ == "__main__":
    main()
