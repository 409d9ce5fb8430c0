"""GPUs, NVSwitches and NICs on the PCI bus, whether or not they have a driver, and the links that lead to them."""

import os
import re
import struct
from typing import TYPE_CHECKING, List, Optional

from railup.stacks import on_host

from ..machine import Machine

if TYPE_CHECKING:
    from railup.model.hardware import PciDevice, PciLink

CLASSES = ("02", "03", "0680", "12")  # network, display, other bridges, accelerators
ON_THE_BUS = re.compile(r"pci[0-9a-f]{4,}:[0-9a-f]{2}|[0-9a-f]{4,}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]")
FIRST_EXTENDED_CAPABILITY, ACS_CAPABILITY, MOST_CAPABILITIES = 0x100, 0x000D, 64


def probe(machine: Machine) -> "List[PciDevice]":
    folders = ("/sys/bus/pci/devices/" + name for name in machine.names("/sys/bus/pci/devices"))
    return [describe(machine, folder) for folder in folders if _is_of_interest(machine, folder)]


def _is_of_interest(machine: Machine, folder: str) -> bool:
    kind = machine.value(folder + "/class")[2:]
    if kind.startswith((*CLASSES, "06")):
        return kind.startswith(CLASSES)
    vendor = machine.value(folder + "/vendor")[2:]
    return any(
        stack["pci_vendor"] == vendor and kind.startswith(tuple(stack["pci_classes"])) for stack in on_host.described()
    )


def describe(machine: Machine, folder: str) -> "PciDevice":
    place, node = machine.resolved(folder), machine.integer(folder + "/numa_node")
    parts = place.split("/")
    above = ["/".join(parts[: end + 1]) for end, part in enumerate(parts[:-1]) if ON_THE_BUS.fullmatch(part)]
    physical = machine.target(folder + "/physfn")
    # For a copy that was made by following the links.
    said = dict(re.findall(r"^(\w+)=(.*)$", machine.value(folder + "/uevent"), re.M))
    return {
        "address": parts[-1] if ON_THE_BUS.fullmatch(parts[-1]) else said.get("PCI_SLOT_NAME", ""),
        "vendor": machine.value(folder + "/vendor")[2:],
        "device": machine.value(folder + "/device")[2:],
        "class": machine.value(folder + "/class")[2:],
        "driver": machine.target(folder + "/driver") or said.get("DRIVER"),
        # The root complex, then each bridge down to the device.
        "path": [part for part in parts if ON_THE_BUS.fullmatch(part)],
        "numa_node": node if node is not None and node >= 0 else None,
        "physical_function": physical,
        # A virtual function has no link of its own.
        "link": _link(machine, folder + "/physfn" if physical else folder),
        "bridges": [
            {**_link(machine, bridge), "acs": acs_control(machine, bridge)} for bridge in above if "." in bridge[-2:]
        ],
    }


def _link(machine: Machine, folder: str) -> "PciLink":
    """One end of a link, in GT/s and lanes. An end that does not know says `Unknown`, 0 or 255."""
    return {
        "address": os.path.basename(machine.resolved(folder)),
        "current_width": _width(machine, folder + "/current_link_width"),
        "current_speed": machine.number(folder + "/current_link_speed") or None,
        "max_width": _width(machine, folder + "/max_link_width"),
        "max_speed": machine.number(folder + "/max_link_speed") or None,
    }


def _width(machine: Machine, path: str) -> Optional[int]:
    lanes = machine.integer(path)
    return lanes if lanes and lanes <= 32 else None


def acs_control(machine: Machine, folder: str) -> Optional[int]:
    """The ACS control register: 0 if the bridge has none, and None if this user may not read that far."""
    offset = acs_offset(machine, folder)
    register = machine.part(folder + "/config", offset, 2) if offset else b""
    return int.from_bytes(register, "little") if len(register) == 2 or offset == 0 else None


def acs_offset(machine: Machine, folder: str) -> Optional[int]:
    """Where that register is, with 0 and None as above."""
    offset = FIRST_EXTENDED_CAPABILITY
    try:
        for _ in range(MOST_CAPABILITIES):
            (header,) = struct.unpack("<I", machine.part(folder + "/config", offset, 4))
            if header & 0xFFFF == ACS_CAPABILITY:
                return offset + 6
            offset = header >> 20 & 0xFFC
            if offset < FIRST_EXTENDED_CAPABILITY or header == 0xFFFFFFFF:
                break
    except struct.error:
        return None
    return 0
