"""What an RDMA port is to its host: its name, its card, and whether it works."""

from typing import Any

from railup.hardware.rails import gids
from railup.stacks.base import NicStack
from railup.stacks.facts import Facts

Port = dict[str, Any]


def name_of(port: Port) -> str:
    return f"{port['device']}:{port['port']}"


def address_of(port: Port) -> str:
    return str(port["pci"]["address"]) if port["pci"] else ""


def card_of(port: Port) -> str:
    return address_of(port).rpartition(".")[0] or str(port["device"])


def rate_of(port: Port) -> float:
    """A port that is down shows a rate that means nothing."""
    return float(port["rate_gbps"] or 0) if has_link(port) else 0


def has_link(port: Port) -> bool:
    return port["state"] in ("ACTIVE", "ACTIVE_DEFER", "ARMED", "INIT")


def is_infiniband(port: Port) -> bool:
    return bool(port["link_layer"] == "InfiniBand")


def needs_gid(stack: NicStack, port: Port) -> bool:
    return bool(port["link_layer"] == "Ethernet" and stack.transport is None)


def works(facts: Facts, stack: NicStack, port: Port) -> bool:
    return port["state"] == "ACTIVE" and not (needs_gid(stack, port) and gids.choose(facts, port) is None)


def has_address(facts: Facts, port: Port) -> bool:
    """Someone meant it to be used. The lack of one proves nothing: systemd-networkd takes it off a dead link."""
    network = facts.survey["network"]
    addressed = {item["interface"] for item in network["addresses"] + network["subnets"]}
    has_gid = port["link_layer"] == "Ethernet" and any(
        gid.address.version == 4 or not gid.address.is_link_local for gid in gids.table(port)
    )
    return has_gid or bool(addressed & set(port["interfaces"]))


def model_of(port: Port) -> str:
    return str(port["pci"]["device"]) if port["pci"] else ""


def beneath(facts: Facts, interface: str | None) -> set[str]:
    """The interface, and those that it is stacked on as a VLAN, a bond or a bridge."""
    links, found = facts.survey["network"]["links"], {interface} if interface else set()
    while True:
        lower = {name for upper in found for name in links.get(upper, {}).get("lower", [])}
        lower |= {name for name, link in links.items() if link["master"] in found}
        if lower <= found:
            return found
        found |= lower


def is_front(facts: Facts, port: Port) -> bool:
    return bool(beneath(facts, facts.survey["network"]["default_interface"]) & set(port["interfaces"]))
