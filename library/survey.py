#!/usr/bin/python
"""Read a host in one call."""

DOCUMENTATION = """
module: survey
short_description: Read a host, with all the state that railup manages
description: Changes nothing.
author: railup
options:
  folder:
    description: The folder in which the cluster keeps its record and keys.
    type: path
    required: true
  named:
    description: Further paths to look at, each with `conf`, `file` or `mount`.
    type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.railup.cluster.plugins.module_utils.probes import host as host_probe


def main() -> None:
    options = {"folder": {"type": "path", "required": True}, "named": {"type": "dict"}}
    module = AnsibleModule(options, supports_check_mode=True)
    result = host_probe.survey(**module.params)
    (module.fail_json if result.get("failed") else module.exit_json)(changed=False, **result)


if __name__ == "__main__":
    main()
