"""GPUs, NVSwitches and NICs on the PCI bus, whether or not they have a driver."""

import os
from typing import Any, Dict, List

from .machine import Machine

CLASSES = ("02", "03", "0680", "12")  # network, display, other bridges, accelerators


def probe(machine: Machine) -> List[Dict[str, Any]]:
    devices = (describe(machine, "/sys/bus/pci/devices/" + name) for name in machine.names("/sys/bus/pci/devices"))
    return [device for device in devices if device["class"].startswith(CLASSES)]


def describe(machine: Machine, folder: str) -> Dict[str, Any]:
    path, driver = os.path.realpath(machine.path(folder)), os.path.realpath(machine.path(folder + "/driver"))
    return {
        "address": os.path.basename(path),
        "vendor": machine.value(folder + "/vendor")[2:],
        "device": machine.value(folder + "/device")[2:],
        "class": machine.value(folder + "/class")[2:],
        "driver": os.path.basename(driver) if os.path.exists(driver) else None,
        # The root complex, then each bridge down to the device.
        "path": [part for part in os.path.relpath(path, machine.root).split("/") if ":" in part],
    }
