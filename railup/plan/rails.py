"""The rails: those RDMA ports of a host that are meant to carry the collective."""

from typing import Any

from railup.findings import Finding, error
from railup.stacks.base import NicStack, Rail
from railup.stacks.facts import Facts

Port = dict[str, Any]

GPU_VENDORS = ("10de", "1002")
IPV4_GID = "0000:0000:0000:0000:0000:ffff:"
SWITCH_DEPTH = 3  # the root complex, a root port, and a switch's upstream port
CHOOSE = "If it is no rail, list those that are in railup_rails; railup_nic: none accepts TCP."


def is_near_gpu(facts: Facts, card: dict[str, Any]) -> bool:
    gpus = (gpu for vendor in GPU_VENDORS for gpu in facts.pci(vendor, "03", "12"))
    return len(card["path"]) > SWITCH_DEPTH and any(
        gpu["path"][:SWITCH_DEPTH] == card["path"][:SWITCH_DEPTH] for gpu in gpus
    )


def choose(host: str, facts: Facts, stack: NicStack) -> tuple[list[Rail], list[Finding]]:
    """The rails that work, and what is wrong with those that do not."""
    ports = [port for port in facts.survey["rdma"]["ports"] if stack.owns(port) and not port["manages_nvlink"]]
    named, findings = facts.setting("rails"), []
    if named:
        meant = [port for port in ports if {port["device"], _name(port)} & set(named)]
        for name in sorted(set(named) - {name for port in meant for name in (port["device"], _name(port))}):
            findings.append(
                error("rail-down", host, f"The rail {name} does not exist.", "Check `rdma link` and railup_rails.")
            )
    else:
        meant = _likely(facts, ports)
    if not ports:
        evidence = f"The host has no RDMA device of its {stack.name} stack."
        return [], [
            error("no-rdma-device", host, evidence, "Run `provision`; check that RDMA is on in the NIC's firmware.")
        ]

    rails = []
    for port in meant:
        fault = _fault(host, port)
        if fault:
            findings.append(fault)
        else:
            rails.append(Rail(port["device"], port["port"], port["link_layer"], port["rate_gbps"], _gid_index(port)))
    fastest = max((rail.rate_gbps or 0 for rail in rails), default=0)
    for rail in rails:
        if (rail.rate_gbps or 0) < fastest:
            evidence = f"{rail.device} runs at {rail.rate_gbps} Gb/s, and other rails at {fastest:g}."
            findings.append(Finding("rail-slow", "warning", host, evidence, "Check its cable and its switch port."))
    return rails, findings


def _likely(facts: Facts, ports: list[Port]) -> list[Port]:
    """Prefer ports beside a GPU, then those off the default route, then the kind with the most bandwidth."""
    front = facts.survey["network"]["default_interface"]
    ports = [port for port in ports if port["pci"] and is_near_gpu(facts, port["pci"])] or ports
    # The unplugged second port of a card is no rail.
    in_use = {_card(port) for port in ports if port["state"] != "DOWN"}
    ports = [port for port in ports if port["state"] != "DOWN" or _card(port) not in in_use]
    ports = [port for port in ports if front not in port["interfaces"]] or ports
    kinds: dict[tuple[str, str], list[Port]] = {}
    for port in ports:
        kinds.setdefault((port["link_layer"], port["pci"]["device"] if port["pci"] else ""), []).append(port)
    best = max(kinds.values(), key=lambda kind: sum(port["rate_gbps"] or 0 for port in kind), default=[])
    return sorted(best, key=lambda port: (port["pci"]["address"] if port["pci"] else "", _name(port)))


def _card(port: Port) -> str:
    return str(port["pci"]["address"].rpartition(".")[0] if port["pci"] else port["device"])


def _name(port: Port) -> str:
    return f"{port['device']}:{port['port']}"


def _fault(host: str, port: Port) -> Finding | None:
    where = _name(port) + "".join(f" ({name})" for name in port["interfaces"][:1])
    if port["state"] == "INIT":
        return error(
            "no-subnet-manager", host, f"The rail {where} stays in INIT.", "Start a subnet manager on the fabric."
        )
    if port["state"] != "ACTIVE":
        return error("rail-down", host, f"The rail {where} is {port['state']}.", f"Check its link and cable. {CHOOSE}")
    if port["link_layer"] == "Ethernet" and _gid_index(port) is None:
        evidence = f"The rail {where} has no RoCE v2 GID beyond link-local."
        return error("no-routable-gid", host, evidence, f"Give its interface an IP address. {CHOOSE}")
    return None


def _gid_index(port: Port) -> int | None:
    routable = [gid for gid in port["gids"] if gid["type"] == "RoCE v2" and not gid["gid"].startswith("fe80")]
    best = min(routable, key=lambda gid: not gid["gid"].startswith(IPV4_GID), default=None)
    return best["index"] if best and port["link_layer"] == "Ethernet" else None
