#!/usr/bin/python
"""Test that hosts reach each other's ports."""

DOCUMENTATION = """
module: port_check
short_description: Listen on ports for a moment, and try those of other hosts
description:
  - A listener answers with a token, so that some other machine on the same address does not pass for the host.
  - It ends when it is stopped, when railup's lock on the host is released, or after ten minutes.
author: railup
options:
  state:
    description: Start a listener, try the peers, or stop the listener.
    choices: [listening, tried, stopped]
    required: true
  address:
    description: The address to listen on.
  ports:
    description: The ports to listen on, besides a free high one.
    type: list
    elements: int
  peers:
    description: What to try; each has C(host), C(address), C(port), and C(expect), the start of the answer.
    type: list
    elements: dict
  listener:
    description: What C(listening) returned.
    type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.railup.cluster.plugins.module_utils.checks import ports


def main() -> None:
    module = AnsibleModule(
        {
            "state": {"choices": ["listening", "tried", "stopped"], "required": True},
            "address": {},
            "ports": {"type": "list", "elements": "int", "default": []},
            "peers": {"type": "list", "elements": "dict", "default": []},
            "listener": {"type": "dict"},
        },
        supports_check_mode=True,
    )
    params = module.params
    if params["state"] == "listening":
        result = ports.listen(params["address"], params["ports"])
    elif params["state"] == "tried":
        result = ports.try_peers(params["peers"])
    else:
        result = ports.stop(params["listener"])
    (module.fail_json if result.get("failed") else module.exit_json)(changed=False, **result)


if __name__ == "__main__":
    main()
