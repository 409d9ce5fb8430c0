"""The rails that work, each with all that is known of it, and what is wrong with those that do not."""

import ipaddress
from itertools import islice

from railup.findings import Finding, error
from railup.hardware import advice, boards, overrides, pcie
from railup.hardware.rails import gids, rail_choice, wires
from railup.hardware.rails.ports import has_address, link_of, name_of, needs_gid
from railup.hardware.rails.rail_choice import Choice
from railup.hardware.rails.wires import WiredPort
from railup.stacks.base import NicStack, Rail
from railup.stacks.facts import HardwareFacts

CHOOSE = "If it is no rail, list those that are in railup_rails; railup_nic: none accepts TCP."
UNROUTED = "Give its interface an IP address."
PRIVATE = ("10.101.0.0/16", "172.28.0.0/16", "192.168.0.0/16", "100.96.0.0/16")  # from which subnets are suggested


def choose(host: str, facts: HardwareFacts, stack: NicStack) -> tuple[list[Rail], list[Finding]]:
    return examine(host, facts, stack, rail_choice.choose(facts, stack))


def examine(host: str, facts: HardwareFacts, stack: NicStack, choice: Choice) -> tuple[list[Rail], list[Finding]]:
    if not any(stack.owns(port) and not port["manages_nvlink"] for port in facts.survey["rdma"]["ports"]):
        evidence = f"The host has no RDMA device of its {stack.name} stack."
        cause = stack.no_device_cause
        fix = f"Run `provision`; check {cause}."
        return [], [error("no-rdma-device", host, evidence, fix)]
    rails, findings = [], _absent(host, facts, choice.meant)
    for port in choice.meant:
        if found := fault(host, facts, stack, port, _way_to_an_address(facts, stack, port, choice)):
            findings.append(found.about(port["device"]))
        else:
            rails.append(_rail(facts, stack, port, choice))
    fastest = max((rail.full_gbps or 0 for rail in rails), default=0)
    for rail in rails:
        if rail.full_gbps and rail.full_gbps < fastest:
            evidence = f"{rail.device} runs at {rail.wire_gbps:g} Gb/s, and other rails at {fastest:g}."
            fix = advice.on(stack, rail.link_layer, facts.system["virtual"]).link
            findings.append(Finding("rail-slow", "warning", host, evidence, fix).about(rail.device))
    return rails, findings


def fault(host: str, facts: HardwareFacts, stack: NicStack, port: WiredPort, addressing: str = "") -> Finding | None:
    rail = f"The rail {name_of(port)}" + "".join(f" ({name})" for name in port["interfaces"][:1])
    check = advice.on(stack, port["link_layer"], facts.system["virtual"]).link
    if port["state"] == "INIT" and port["link_layer"] == "InfiniBand" and not stack.transport:
        fix = check if facts.system["virtual"] else "Start a subnet manager, or set railup_subnet_manager: true."
        return error("no-subnet-manager", host, f"{rail} stays in INIT.", fix)
    if port["state"] != "ACTIVE":
        state = f"is {port['state']}" if port["state"] else "does not show its state"
        return error("rail-down", host, f"{rail} {state}.", f"{addressing} {check} {CHOOSE}".lstrip())
    if not needs_gid(stack, port) or gids.choose(facts, port):
        return None
    if (fixed := overrides.number(facts, "NCCL_IB_GID_INDEX")) is not None:
        fix = "Take NCCL_IB_GID_INDEX out of railup_env: railup reads the index at each launch."
        return error("wrong-gid-index", host, f"{rail} has no GID at index {fixed}.", fix)
    if port["is_iwarp"]:
        return error("no-routable-gid", host, f"{rail} runs iWARP.", f"Switch its driver to RoCE v2. {CHOOSE}")
    where = (
        f"in {facts.settings['railup_rail_network']}" if facts.settings["railup_rail_network"] else "beyond link-local"
    )
    return error("no-routable-gid", host, f"{rail} has no RoCE v2 GID {where}.", f"{addressing or UNROUTED} {CHOOSE}")


def _way_to_an_address(facts: HardwareFacts, stack: NicStack, port: WiredPort, choice: Choice) -> str:
    """For a RoCE rail that nobody has configured. Its interface is often down too."""
    if not needs_gid(stack, port) or port["is_iwarp"] or has_address(facts, port):
        return ""
    if facts.settings["railup_rail_subnets"] or facts.settings["railup_rail_addresses"]:
        return "Run `provision`, which gives it its address."
    if any(has_address(facts, other) for other in choice.meant):
        return ""
    used = [ipaddress.ip_network(item["subnet"], False) for item in facts.survey["network"]["subnets"]]
    pools = [ipaddress.IPv4Network(text) for text in PRIVATE]
    pool = next((pool for pool in pools if not any(map(pool.overlaps, used))), pools[0])
    subnets = ", ".join(map(str, islice(pool.subnets(new_prefix=24), 1, 1 + len(choice.meant))))
    settings = f"`railup_rail_subnets: [{subnets}]` and `railup_rail_mtu: 4200`"
    return f"No rail has an address. `provision` gives them theirs with settings like {settings}."


def _absent(host: str, facts: HardwareFacts, meant: list[WiredPort]) -> list[Finding]:
    present = {name for port in meant for name in (port["device"], name_of(port))}
    fix = "Check `rdma link` and railup_rails."
    findings = [
        error("rail-down", host, f"The rail {name} does not exist.", fix).about(name.partition(":")[0])
        for name in sorted(set(facts.settings["railup_rails"]) - present)
    ]
    if not meant and not findings:
        evidence = "NCCL_IB_HCA in railup_env matches no RDMA port."
        findings.append(error("no-rdma-device", host, evidence, "`survey` lists the ports, and finds the rails."))
    return findings


def _rail(facts: HardwareFacts, stack: NicStack, port: WiredPort, choice: Choice) -> Rail:
    network, card = facts.survey["network"], port["pci"]
    gid = gids.choose(facts, port) if needs_gid(stack, port) else None
    interface = (gid and gid.interface) or next(iter(port["interfaces"]), None)
    over_ib = (offer["address"] for offer in network["addresses"] if offer["interface"] == interface)
    address = str(gid.address) if gid else next(over_ib, None)
    gpus = pcie.nearest(card, pcie.gpus_of(facts)) if card else []
    # GPUDirect turns round at the switch that the two share, and needs no link above it.
    links = pcie.links(card, pcie.shared_depth(card, gpus[0]) if gpus else 0) if card else []
    sharers = len(wires.on_wire_of(port, choice.meant))
    return Rail(
        port["device"],
        port["port"],
        port["link_layer"],
        port["live_gbps"] and port["live_gbps"] / sharers,
        gid.index if gid else None,
        interface=interface,
        address=address,
        prefix=_prefix(facts, interface, address) if address else None,
        mtu=link_of(facts, interface)["mtu"],
        pci_address=card["address"] if card else None,
        pcie_capable=min((link.capable.bandwidth for link in links), default=None),
        pcie_current=min((link.current.bandwidth for link in links), default=None),
        closeness=pcie.closeness(card, gpus[0]) if card and gpus else None,
        near_gpus=[gpu["address"] for gpu in gpus],
        firmware=port["fw_ver"],
        pfc=port["pfc"],
        forced_traffic_class=port["traffic_class"],
        reason=choice.reasons[name_of(port)],
        port_gbps=port["port_gbps"],
        full_gbps=port["rate_gbps"],
        sharers=sharers,
        bond_members=port["bond_members"],
        pcie_to_host=None if facts.system["virtual"] else pcie.capable(card),  # a guest's bridges are made up
        data_direct=bool(card and boards.has_data_direct(facts, card)),
    )


def _prefix(facts: HardwareFacts, interface: str | None, address: str) -> int | None:
    """A copy of a host has no `ip address`, but its routes tell the same."""
    network = facts.survey["network"]
    subnets = (
        ipaddress.ip_network(item["subnet"], False) for item in network["subnets"] if item["interface"] == interface
    )
    routed = max((subnet.prefixlen for subnet in subnets if ipaddress.ip_address(address) in subnet), default=None)
    return next((offer["prefix"] for offer in network["addresses"] if offer["address"] == address), routed)
