"""Each GPU and who is using it, whatever its vendor."""

from typing import TYPE_CHECKING, Dict, Optional

from ..machine import Machine
from . import stacks

if TYPE_CHECKING:
    from railup.model.hardware import Gpus
    from railup.model.host_stacks import ProbeReading


def probe(machine: Machine, readings: "Optional[Dict[str, ProbeReading]]" = None) -> "Gpus":
    """`readings` spares a survey from asking the stacks' probes twice."""
    found = (stacks.read(machine) if readings is None else readings).values()
    held = {pid: gpus for reading in found for pid, gpus in reading.get("users", {}).items()}
    return {
        "devices": {address: gpu for reading in found for address, gpu in reading.get("devices", {}).items()},
        "users": [{**machine.process(pid), "gpus": held[int(pid)]} for pid in sorted(map(str, held))],
    }
