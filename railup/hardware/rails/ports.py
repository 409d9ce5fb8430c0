"""What an RDMA port is to its host: its name, its card, and whether it works."""

from railup.hardware.rails import gids
from railup.model.hardware import Interface, RdmaPort
from railup.stacks.base import NicStack
from railup.stacks.facts import HardwareFacts

UNKNOWN_LINK: Interface = {
    "gbps": None,
    "pci_address": None,
    "bond_mode": None,
    "mtu": None,
    "state": "",
    "lower": [],
    "bond_members": [],
    "master": None,
    "is_vrf": False,
    "arp_ignore": 0,
    "arp_announce": 0,
    "arp_filter": 0,
}


def name_of(port: RdmaPort) -> str:
    return f"{port['device']}:{port['port']}"


def address_of(port: RdmaPort) -> str:
    return port["pci"]["address"] if port["pci"] else ""


def card_of(port: RdmaPort) -> str:
    return address_of(port).rpartition(".")[0] or port["device"]


def rate_of(port: RdmaPort) -> float:
    """A port that is down shows a rate that means nothing."""
    return float(port["rate_gbps"] or 0) if has_link(port) else 0


def has_link(port: RdmaPort) -> bool:
    return port["state"] in ("ACTIVE", "ACTIVE_DEFER", "ARMED", "INIT")


def is_infiniband(port: RdmaPort) -> bool:
    return port["link_layer"] == "InfiniBand"


def needs_gid(stack: NicStack, port: RdmaPort) -> bool:
    return port["link_layer"] == "Ethernet" and stack.transport is None


def works(facts: HardwareFacts, stack: NicStack, port: RdmaPort) -> bool:
    return port["state"] == "ACTIVE" and not (needs_gid(stack, port) and gids.choose(facts, port) is None)


def has_address(facts: HardwareFacts, port: RdmaPort) -> bool:
    """Someone meant it to be used. The lack of one proves nothing: systemd-networkd takes it off a dead link."""
    network = facts.survey["network"]
    addressed = {item["interface"] for item in network["addresses"] + network["subnets"]}
    has_gid = port["link_layer"] == "Ethernet" and any(
        gid.address.version == 4 or not gid.address.is_link_local for gid in gids.table(port)
    )
    return has_gid or bool(addressed & set(port["interfaces"]))


def model_of(port: RdmaPort) -> str:
    return port["pci"]["device"] if port["pci"] else ""


def link_of(facts: HardwareFacts, interface: str | None) -> Interface:
    return facts.survey["network"]["links"].get(interface or "", UNKNOWN_LINK)


def beneath(facts: HardwareFacts, interface: str | None) -> set[str]:
    """The interface, and those that it is stacked on as a VLAN, a bond or a bridge."""
    links, found = facts.survey["network"]["links"], {interface} if interface else set()
    while True:
        lower = {name for upper in found for name in link_of(facts, upper)["lower"]}
        lower |= {name for name, link in links.items() if link["master"] in found}
        if lower <= found:
            return found
        found |= lower


def is_front(facts: HardwareFacts, port: RdmaPort) -> bool:
    return bool(beneath(facts, facts.survey["network"]["default_interface"]) & set(port["interfaces"]))
