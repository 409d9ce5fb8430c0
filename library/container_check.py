#!/usr/bin/python
"""Run read-only commands in the container, and return what they print."""

DOCUMENTATION = """
module: container_check
short_description: Ask the container what it sees
description: Each command runs through the container's own sshd, as a rank does, so it has a rank's limits.
author: railup
options:
  container:
    description: The container.
    required: true
  address:
    description: The address of its sshd.
    required: true
  commands:
    description: Shell commands by name.
    type: dict
    required: true
"""

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.railup.cluster.plugins.module_utils.checks import logins


def main() -> None:
    required = {"required": True}
    module = AnsibleModule(
        {"container": required, "address": required, "commands": {"type": "dict", "required": True}},
        supports_check_mode=True,
    )
    module.exit_json(changed=False, **logins.ask(**module.params))


if __name__ == "__main__":
    main()
