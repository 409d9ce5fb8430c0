"""The wires behind a host's RDMA ports. A port's own rate is not theirs in a bond, on a shared wire, or on EFA."""

from collections import defaultdict
from dataclasses import dataclass

from railup.hardware.rails.ports import address_of, beneath, has_link, link_of, name_of, rate_of
from railup.model.hardware import RdmaPort
from railup.stacks.base import NicStack
from railup.stacks.facts import HardwareFacts

ONE_MEMBER_AT_A_TIME = ("active-backup", "broadcast")  # bonding modes
MOST_SLOTS_OF_A_CARD = 4  # a GUID on more slots than this is the host's, and names no card


@dataclass(frozen=True)
class Bond:
    members: int  # that share the load
    gbps: float
    full_gbps: float  # with every member up


class WiredPort(RdmaPort):
    """Its `rate_gbps` is that of the sound wire or bond."""

    wire: str  # the same for the ports that share one
    port_gbps: float | None  # what the device itself says
    live_gbps: float | None  # what the wire or bond has just now
    bond_members: int


def ports(facts: HardwareFacts, stack: NicStack | None) -> list[WiredPort]:
    found = facts.survey["rdma"]["ports"]
    wires, own = _wires(facts, found), [port for port in found if stack and stack.owns(port)]
    rated: list[WiredPort] = []
    for port in found:
        rate = stack.true_rate(facts, port, len(own)) if stack and port in own else port["rate_gbps"]
        bond = _bond(facts, port)
        rated.append(
            {
                **port,
                "wire": wires[name_of(port)],
                "port_gbps": port["rate_gbps"],
                "rate_gbps": bond.full_gbps if bond else rate,
                "live_gbps": bond.gbps if bond else rate,
                "bond_members": bond.members if bond else 1,
            }
        )
    return rated


def on_wire_of(port: WiredPort, among: list[WiredPort]) -> list[WiredPort]:
    return [other for other in among if other["wire"] == port["wire"]]


def _function_of(port: RdmaPort) -> str:
    """The PCI function that has the wire: a virtual one's is its parent."""
    return str((port["pci"] and port["pci"]["physical_function"]) or address_of(port))


def _wires(facts: HardwareFacts, found: list[RdmaPort]) -> dict[str, str]:
    """A name for each port's wire. A Socket Direct card, like DGX Spark's, shows each wire on two PCIe links."""
    slots: dict[str, set[str]] = defaultdict(set)
    sharing: dict[tuple[str, int, int], list[RdmaPort]] = defaultdict(list)
    for port in found:
        slot, _, function = _function_of(port).rpartition(".")
        physical = port["physical_port"]
        # A hypervisor numbers functions as it likes, so two ports of one card may both be function 0 in a guest.
        if physical is None and function.isdigit() and not facts.system["virtual"]:
            physical = int(function)
        if (guid := port["card_guid"]) and physical is not None:
            slots[guid].add(slot)
            sharing[guid, physical, port["port"]].append(port)
    wires = {name_of(port): f"{_function_of(port) or port['device']}:{port['port']}" for port in found}
    for (guid, _, _), halves in sharing.items():
        if len(slots[guid]) <= MOST_SLOTS_OF_A_CARD and len({rate_of(port) for port in halves if has_link(port)}) < 2:
            wires |= dict.fromkeys(map(name_of, halves), wires[name_of(halves[0])])
    return wires


def bonds_of(facts: HardwareFacts, port: RdmaPort) -> list[str]:
    """Those that the port's interfaces are, lie on, or are members of."""
    links = facts.survey["network"]["links"]
    names = {name for interface in port["interfaces"] for name in beneath(facts, interface)}
    names |= {master for name in names if (master := link_of(facts, name)["master"])}
    return sorted(name for name in names & links.keys() if links[name]["bond_members"])


def _bond(facts: HardwareFacts, port: RdmaPort) -> Bond | None:
    """A bond that the card itself spreads traffic over. It has one RDMA device, which shows one member's rate."""
    links, names = facts.survey["network"]["links"], bonds_of(facts, port) if port["pci"] else []
    if not names or port["link_layer"] != "Ethernet":
        return None
    bond, slot = links[names[0]], address_of(port).rpartition(".")[0]
    # Where each member keeps an RDMA device of its own, the bond is only the kernel's.
    others = [other for other in facts.survey["rdma"]["ports"] if other["device"] != port["device"]]
    taken = {name for other in others if address_of(other) != address_of(port) for name in other["interfaces"]}
    members = [link_of(facts, name) for name in bond["bond_members"] if name not in taken]
    members = [member for member in members if (member["pci_address"] or slot).startswith(slot)]
    each = max((member["gbps"] or 0 for member in members), default=0) or port["rate_gbps"] or 0
    is_spread = bond["bond_mode"] not in ONE_MEMBER_AT_A_TIME if bond["bond_mode"] else (bond["gbps"] or 0) > each
    if len(members) < 2 or not is_spread or not each:
        return None
    live = sum(member["gbps"] or each for member in members if member["state"] != "down")
    # The bond's own speed also leaves out a member that has a link, but that LACP has not let in.
    return Bond(len(members), min(live, bond["gbps"] or live), each * len(members))
