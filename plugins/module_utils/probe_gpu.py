"""The GPU drivers' state, and who is using the GPUs."""

import os
import re
from typing import Any, Dict, List

from .machine import Machine

TOPOLOGY = "/run/nvidia-topologyd/virtualTopology.xml"
CDI_SPECS = ("/etc/cdi/nvidia.*", "/run/cdi/nvidia.*")


def probe(machine: Machine) -> Dict[str, Any]:
    nvidia = _nvidia(machine)
    pids = nvidia.pop("pids") + machine.names("/sys/class/kfd/kfd/proc")
    return {"nvidia": nvidia, "amd": _amd(machine), "users": [machine.process(pid) for pid in sorted(set(pids))]}


def _nvidia(machine: Machine) -> Dict[str, Any]:
    loaded = machine.exists("/sys/module/nvidia")
    # Without the module, nvidia-smi would load it, and a survey changes nothing.
    status, output, errors = machine.run("nvidia-smi", "-L") if loaded else (1, "", "")
    users = "" if status else machine.output("nvidia-smi", "--query-compute-apps=pid", "--format=csv,noheader")
    hooks = ("nvidia-container-runtime-hook", "nvidia-ctk")
    return {
        "open": "Open" in machine.value("/proc/driver/nvidia/version"),
        "answers": status == 0,
        "said": (output + errors).strip()[-300:] if status else "",
        "nodes": [path for path in machine.glob("/dev/nvidia*") if not os.path.isdir(machine.path(path))],
        "switches": len(machine.names("/proc/driver/nvidia-nvswitch/devices")),
        "topology_file": TOPOLOGY if os.path.isfile(machine.path(TOPOLOGY)) else None,
        "has_toolkit": all(map(machine.has, hooks)),
        "cdi_specs": [path for pattern in CDI_SPECS for path in machine.glob(pattern)],
        "pids": re.findall(r"^\d+$", users, re.M),
    }


def _amd(machine: Machine) -> Dict[str, Any]:
    nodes: List[str] = machine.glob("/dev/kfd") + machine.glob("/dev/dri/renderD*") + machine.glob("/dev/dri/card*")
    return {
        "has_kfd": "/dev/kfd" in nodes,
        "groups": sorted({os.stat(machine.path(node)).st_gid for node in nodes} - {0}),
    }
