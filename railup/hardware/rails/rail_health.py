"""What is amiss with a host's rails, though each of them works."""

import ipaddress
import re
from collections.abc import Iterator

from railup.hardware import advice, pcie
from railup.hardware.rails import doubts, wires
from railup.hardware.rails.ports import card_of, link_of, rate_of, works
from railup.hardware.rails.rail_choice import Choice
from railup.model.hardware import Interface
from railup.stacks.base import NicStack, Note, Rail
from railup.stacks.facts import HardwareFacts

Subnet = ipaddress.IPv4Network | ipaddress.IPv6Network


def check(facts: HardwareFacts, nic: NicStack | None, choice: Choice, rails: list[Rail]) -> Iterator[Note]:
    if not nic:
        yield from _no_rails(facts)
        return
    over_ethernet = [rail for rail in rails if rail.gid_index is not None]
    yield from doubts.check(facts, nic, choice)
    yield from _halves_left_out(choice)
    yield from _unknown_rates(facts, rails)
    yield from _narrow_slots(rails)
    yield from _shared_subnets(facts, over_ethernet)
    yield from _differences(over_ethernet)
    yield from _bonds(facts, nic, choice)
    yield from _forced_classes(facts, rails)


def _no_rails(facts: HardwareFacts) -> Iterator[Note]:
    if facts.settings["railup_nic"] == "none":
        return
    if devices := sorted({port["device"] for port in facts.survey["rdma"]["ports"] if not port["manages_nvlink"]}):
        evidence = f"railup does not know the vendor of {', '.join(devices)}, so jobs between hosts use TCP."
        fix = "docs/host-stack.md lists the NICs that railup knows."
        yield Note("no-rdma-device", "warning", evidence, fix).about(*devices)
    else:
        evidence = "The host has no RDMA NIC, so jobs between hosts use TCP."
        yield Note("no-rdma-device", "info", evidence, "If it should have one, look for it in `lspci`.")


def _halves_left_out(choice: Choice) -> Iterator[Note]:
    """Only the user's own list leaves out a function that a wire needs."""
    for port in choice.meant if choice.is_given else []:
        used = wires.on_wire_of(port, choice.meant)
        others = [half for half in wires.on_wire_of(port, choice.ports) if card_of(half) not in map(card_of, used)]
        carried = sum(8 * (pcie.capable(half["pci"]) or 0) for half in used)
        if others and carried < rate_of(port):
            names = ", ".join(half["device"] for half in others)
            evidence = f"{port['device']} shares its wire with {names}, and cannot fill it alone."
            yield Note("rail-missing", "warning", evidence, f"List {names} among the rails too.").about(port["device"])


def _unknown_rates(facts: HardwareFacts, rails: list[Rail]) -> Iterator[Note]:
    doubted = [rail for rail in rails if rail.port_gbps and not rail.rate_gbps]
    if doubted and not facts.settings["railup_rail_gbps"]:
        evidence = (
            f"The rails report {doubted[0].port_gbps:g} Gb/s, but older drivers report that for every device."
            " railup does not know this kind of machine, so it has no ceiling to judge the bandwidth by."
        )
        fix = "Set railup_rail_gbps to each device's true rate."
        yield Note("rate-unknown", "warning", evidence, fix).about(*(rail.device for rail in doubted))


def _narrow_slots(rails: list[Rail]) -> Iterator[Note]:
    narrow = [
        rail
        for rail in rails
        if rail.pcie_capable and rail.rate_gbps and rail.pcie_capable < rail.rate_gbps / 8 and not rail.data_direct
    ]
    if narrow:
        each = (f"{rail.device} ({rail.pcie_capable:g} GB/s for {rail.rate_gbps:g} Gb/s)" for rail in narrow)
        evidence = f"Even at full speed, the PCIe slot is slower than the network link of {', '.join(each)}."
        fix = "Use a wider or newer slot, if the host has one."
        yield Note("pcie-limits-rail", "info", evidence, fix).about(*(rail.device for rail in narrow))


def _shared_subnets(facts: HardwareFacts, rails: list[Rail]) -> Iterator[Note]:
    """Linux answers ARP for any address on any interface, and sends by the first route that fits."""
    subnets: dict[Subnet, dict[str, Rail]] = {}
    for rail in rails:
        master = link_of(facts, rail.interface)["master"]
        if rail.interface and rail.prefix and not link_of(facts, master)["is_vrf"]:
            subnets.setdefault(ipaddress.ip_network(f"{rail.address}/{rail.prefix}", False), {})[rail.interface] = rail
    for subnet, sharers in subnets.items():
        lacks = []
        if subnet.version == 4 and (loose := [name for name in sharers if not keeps_arp_apart(link_of(facts, name))]):
            lacks.append(f"arp_ignore and arp_announce are not set for {', '.join(loose)}")
        rules = facts.survey["network"]["rules"]
        unrouted = [name for name, rail in sharers.items() if rules and not _has_own_route(rail, subnet, rules)]
        if len(unrouted) > 1:  # the main table can serve one
            lacks.append(f"no routing rule picks out {', '.join(unrouted)}")
        if len(sharers) > 1 and lacks:
            yield Note(
                "shared-subnet",
                "warning",
                f"The rails on {', '.join(sharers)} share {subnet}, and {'; '.join(lacks)}. Their traffic can go to"
                " the wrong port.",
                "Give each rail a subnet of its own. Or set net.ipv4.conf.all.arp_ignore=1 and arp_announce=2, and give"
                " each a routing table with `ip rule add from ADDRESS table N`. railup_rail_subnets does both for"
                " rails that nobody else configures.",
            ).about(*(rail.device for rail in sharers.values()))


def keeps_arp_apart(link: Interface) -> bool:
    return bool((link["arp_ignore"] in (1, 2) or link["arp_filter"]) and link["arp_announce"])


def _has_own_route(rail: Rail, subnet: Subnet, rules: list[str]) -> bool:
    text, own = "\n".join(rules), ipaddress.ip_address(rail.address or "")
    sources = (ipaddress.ip_network(source, False) for source in re.findall(r"\bfrom ([\da-f]*[.:][\da-f.:/]+)", text))
    is_source = any(own in source and source.prefixlen > subnet.prefixlen for source in sources)
    return is_source or rail.interface in re.findall(r"\boif (\S+)", text)


def _differences(rails: list[Rail]) -> Iterator[Note]:
    for what, key in (("MTU", "mtu"), ("PFC priorities", "pfc")):
        known = {rail.device: str(value) for rail in rails if (value := getattr(rail, key)) is not None}
        if len(set(known.values())) > 1:
            evidence = f"The rails differ in {what}: {', '.join(map(' '.join, known.items()))}."
            fix = "Configure all rails alike, and as the switches are."
            yield Note("rails-differ", "warning", evidence, fix).about(*known)
    if len({rail.gid_index for rail in rails}) > 1:
        evidence = "The rails' GID indexes differ, so NCCL is left to choose each one. That takes NCCL 2.21 or later."
        fix = "For an older NCCL, configure the addresses in the same way on every rail."
        yield Note("gid-indexes-differ", "info", evidence, fix).about(*(rail.device for rail in rails))


def _bonds(facts: HardwareFacts, nic: NicStack, choice: Choice) -> Iterator[Note]:
    links, fix = facts.survey["network"]["links"], advice.on(nic, "Ethernet", facts.system["virtual"]).link
    bonded = {bond: port for port in choice.meant if works(facts, nic, port) for bond in wires.bonds_of(facts, port)}
    for bond, port in bonded.items():
        if down := [name for name in links[bond]["bond_members"] if link_of(facts, name)["state"] == "down"]:
            evidence = f"The bond {bond} is a rail, and runs without {', '.join(down)}."
            yield Note("rail-slow", "warning", evidence, fix).about(port["device"])
        elif (port["live_gbps"] or 0) < rate_of(port):
            evidence = f"The bond {bond} is a rail, and runs at {port['live_gbps']:g} of {rate_of(port):g} Gb/s."
            members = f"See its members' speeds and LACP in /proc/net/bonding/{bond}."
            yield Note("rail-slow", "warning", evidence, members).about(port["device"])


def _forced_classes(facts: HardwareFacts, rails: list[Rail]) -> Iterator[Note]:
    wanted = facts.settings["railup_traffic_class"]
    forced = [rail for rail in rails if rail.forced_traffic_class not in (None, wanted)]
    if wanted is not None and forced:
        listed = ", ".join(f"{rail.forced_traffic_class} on {rail.device}" for rail in forced)
        evidence = f"railup_traffic_class is {wanted}, and the driver forces {listed}."
        fix = "Make the setting agree with /sys/class/infiniband/DEVICE/tc/1/traffic_class."
        yield Note("traffic-class-forced", "warning", evidence, fix).about(*(rail.device for rail in forced))
