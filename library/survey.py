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
"""

from ansible.module_utils.basic import AnsibleModule

from ansible_collections.railup.cluster.plugins.module_utils import (
    probe_cluster,
    probe_docker,
    probe_gpu,
    probe_network,
    probe_pci,
    probe_rdma,
    probe_system,
)
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine


def main() -> None:
    module = AnsibleModule({"folder": {"type": "path", "required": True}}, supports_check_mode=True)
    machine = Machine()
    try:
        docker = probe_docker.probe(machine)
    except probe_docker.Unreadable as error:
        module.fail_json(msg=f"Docker does not say which containers it runs: {error}")
    survey = {
        "system": probe_system.probe(machine),
        "network": probe_network.probe(machine),
        "docker": docker,
        "pci": probe_pci.probe(machine),
        "gpu": probe_gpu.probe(machine),
        "rdma": probe_rdma.probe(machine),
        "cluster": probe_cluster.probe(machine, module.params["folder"]),
    }
    module.exit_json(changed=False, survey=survey)


if __name__ == "__main__":
    main()
