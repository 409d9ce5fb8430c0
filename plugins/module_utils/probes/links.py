"""The network interfaces: their addresses, what each is stacked on, and how traffic is routed over them."""

import ipaddress
import re
import struct
from typing import TYPE_CHECKING, Any, List, Optional

from ..machine import Machine

if TYPE_CHECKING:
    from railup.model.hardware import Interface, Interfaces, Subnet

TOP = "/sys/class/net"
IPV4_ROUTE = r"^(\S+)\s+(\w{8})\s+(\w{8})\s+\w+\s+\d+\s+\d+\s+(\d+)\s+(\w{8})\b"
IPV6_DEFAULT = r"^0{32} 00 \w{32} \w\w \w{32} ([0-9a-f]{8})(?: \w{8}){3} +(\S+)$"


def probe(machine: Machine) -> "Interfaces":
    listing = machine.output("ip", "-o", "-4", "address", "show", "up", "scope", "global")
    interfaces, routes = machine.names(TOP), re.findall(IPV4_ROUTE, machine.value("/proc/net/route"), re.M)
    return {
        "addresses": [
            {"interface": interface, "address": address, "prefix": int(prefix or 32)}
            for interface, address, prefix in re.findall(r"^\d+: (\S+)\s+inet ([\d.]+)(?:/(\d+))?", listing, re.M)
        ],
        "interfaces": interfaces,
        "default_interface": _default_interface(machine, routes),
        "links": {name: _link(machine, name) for name in interfaces if not name.startswith(("veth", "cali", "lxc"))},
        "subnets": _ipv4_subnets(routes) + _ipv6_subnets(machine),
        "rules": _rules(machine),
    }


def _default_interface(machine: Machine, routes: List[Any]) -> Optional[str]:
    ipv4 = [(int(metric), name) for name, place, _, metric, mask in routes if place == mask == "00000000"]
    ipv6 = re.findall(IPV6_DEFAULT, machine.value("/proc/net/ipv6_route"), re.M)
    defaults = sorted(ipv4) + sorted((int(metric, 16), name) for metric, name in ipv6)
    return next((str(name) for _, name in defaults if name not in ("lo", "*")), None)


def _link(machine: Machine, name: str) -> "Interface":
    folder = f"{TOP}/{name}"
    members = machine.value(folder + "/bonding/slaves").split()
    lower = [entry[len("lower_") :] for entry in machine.names(folder) if entry.startswith("lower_")]
    megabits = machine.integer(folder + "/speed") or 0  # with no link it is -1, or that as an unsigned number
    function = re.search(r"/([0-9a-f:]+\.[0-7])/net/[^/]+$", machine.resolved(folder))
    return {
        "gbps": megabits / 1000 if 0 < megabits < 1 << 31 else None,
        "pci_address": function.group(1) if function else None,
        "bond_mode": machine.value(folder + "/bonding/mode").partition(" ")[0] or None,
        "mtu": machine.integer(folder + "/mtu"),
        "state": machine.value(folder + "/operstate"),
        "lower": sorted(set(lower + members)),
        "bond_members": members,
        "master": machine.target(folder + "/master"),
        "is_vrf": "DEVTYPE=vrf" in machine.value(folder + "/uevent"),
        "arp_ignore": _ipv4_setting(machine, name, "arp_ignore"),
        "arp_announce": _ipv4_setting(machine, name, "arp_announce"),
        "arp_filter": _ipv4_setting(machine, name, "arp_filter"),
    }


def _ipv4_setting(machine: Machine, interface: str, setting: str) -> int:
    """The kernel goes by the larger of the interface's own value and that for all."""
    return max(machine.integer(f"/proc/sys/net/ipv4/conf/{scope}/{setting}") or 0 for scope in ("all", interface))


def _ipv4_subnets(routes: List[Any]) -> "List[Subnet]":
    """Those that an interface reaches without a gateway."""
    subnets: List[Subnet] = []
    for name, place, gateway, _, mask in routes:
        if gateway == "00000000" and mask != "00000000":
            try:
                address = ipaddress.IPv4Address(struct.pack("<I", int(place, 16)))
                subnets.append({"interface": name, "subnet": f"{address}/{bin(int(mask, 16)).count('1')}"})
            except ValueError:
                continue
    return subnets


def _ipv6_subnets(machine: Machine) -> "List[Subnet]":
    rows = re.findall(
        r"^([0-9a-f]{32}) \w+ ([0-7][0-9a-f]|80) 00 \w+ +(\S+)$", machine.value("/proc/net/if_inet6"), re.M
    )
    return [
        {"interface": name, "subnet": str(ipaddress.IPv6Network((int(address, 16), int(prefix, 16)), strict=False))}
        for address, prefix, name in rows
    ]


def _rules(machine: Machine) -> Optional[List[str]]:
    """The policy routing rules; None where they cannot be read."""
    rules = machine.output("ip", "-4", "rule", "show") + machine.output("ip", "-6", "rule", "show")
    return [" ".join(rule.split()) for rule in rules.splitlines()] or None
