"""The GPU drivers' state, each GPU, and who is using it."""

from typing import Any, Dict

from ..machine import Machine
from . import amd, gpudirect
from . import nvidia as nvidia_probe


def probe(machine: Machine) -> Dict[str, Any]:
    nvidia = nvidia_probe.driver(machine)
    nvidia_gpus, amd_gpus = nvidia_probe.devices(machine, nvidia["answers"]), amd.devices(machine)
    held = amd.users(machine, amd_gpus)
    held.update(nvidia_probe.users(machine, nvidia_gpus) if nvidia["answers"] else nvidia_probe.holders(machine))
    return {
        "nvidia": nvidia,
        "amd": amd.driver(machine),
        "gpudirect": gpudirect.probe(machine),
        "devices": dict(nvidia_gpus, **amd_gpus),
        "users": [dict(machine.process(pid), gpus=held[pid]) for pid in sorted(held)],
    }
