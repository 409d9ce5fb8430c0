"""The ACS control register of PCIe switch ports. The option is `bridges`."""

import os
import struct
from typing import TYPE_CHECKING, Any, Dict, Set

from ...errors import Failure
from ...machine import Machine
from ...probes import pci

if TYPE_CHECKING:
    from railup.model.rails import Values

TOP = "/sys/bus/pci/devices"


def wanted(machine: Machine, options: Dict[str, Any]) -> "Values":
    """A port that has gone, or has lost its number to a device without ACS, redirects nothing."""
    return dict.fromkeys(read(machine, options), "0000")


def read(machine: Machine, options: Dict[str, Any]) -> "Values":
    folders = {bridge: f"{TOP}/{bridge}" for bridge in options["bridges"]}
    return {
        bridge: f"{pci.acs_control(machine, folder) or 0:04x}"
        for bridge, folder in folders.items()
        if machine.value(f"{folder}/class").startswith("0x0604") and pci.acs_offset(machine, folder)
    }


def write(machine: Machine, options: Dict[str, Any], values: "Values", wrong: Set[str]) -> None:
    for bridge in sorted(wrong):
        offset = pci.acs_offset(machine, f"{TOP}/{bridge}")
        if not offset:
            raise Failure(f"The PCIe port {bridge} no longer has ACS.")
        try:
            with open(machine.path(f"{TOP}/{bridge}/config"), "r+b", buffering=0) as config:
                os.pwrite(config.fileno(), struct.pack("<H", int(values[bridge], 16)), offset)
        except OSError as error:
            raise Failure(f"Could not set ACS at {bridge}: {error.strerror}. Secure Boot forbids it.") from None
