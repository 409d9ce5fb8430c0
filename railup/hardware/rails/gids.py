"""Which of a RoCE port's GIDs to use."""

import ipaddress
from dataclasses import dataclass

from railup.hardware import overrides
from railup.model.hardware import RdmaPort
from railup.stacks.facts import HardwareFacts


@dataclass(frozen=True)
class Gid:
    index: int
    address: ipaddress.IPv4Address | ipaddress.IPv6Address
    interface: str
    is_v2: bool


def table(port: RdmaPort) -> list[Gid]:
    addresses = [ipaddress.IPv6Address(gid["gid"]) for gid in port["gids"]]
    return [
        Gid(gid["index"], address.ipv4_mapped or address, gid["interface"], gid["type"] == "RoCE v2")
        for gid, address in zip(port["gids"], addresses, strict=True)
    ]


def choose(facts: HardwareFacts, port: RdmaPort) -> Gid | None:
    """The index that the user fixed; else RoCE v2, at best on an IPv4 address that is off the default route."""
    if (fixed := overrides.number(facts, "NCCL_IB_GID_INDEX")) is not None:
        return next((gid for gid in table(port) if gid.index == fixed), None)
    usable = [gid for gid in table(port) if gid.is_v2 and not (gid.address.version == 6 and gid.address.is_link_local)]
    if wanted := facts.settings["railup_rail_network"]:
        usable = [gid for gid in usable if gid.address in ipaddress.ip_network(wanted, strict=False)]
    front = facts.survey["network"]["default_interface"]
    return min(
        usable, key=lambda gid: (gid.address.is_link_local, gid.interface == front, gid.address.version), default=None
    )
