"""RDMA devices."""

from typing import Any, Dict, List

from .machine import Machine


def probe(machine: Machine) -> List[Dict[str, Any]]:
    return [{"device": name} for name in machine.names("/sys/class/infiniband")]
