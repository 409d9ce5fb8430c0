"""Addresses, routes and rules as the kernel has them, through `ip`."""

import contextlib
import ipaddress
import os
import re
from typing import TYPE_CHECKING, Dict, List, NamedTuple, Optional

from ..errors import Failure
from ..machine import Machine
from .programs import listed, run

if TYPE_CHECKING:
    from railup.model.rails import LinkAtRest, LinkState, Login, RailLink, RouteEntry, RuleEntry

EVERYWHERE = "0.0.0.0/0"
RULES_FROM = 1000  # a rail's rule has this priority, plus its place
OF_CONTAINERS = ("veth", "cali", "lxc")


class Network(NamedTuple):
    links: Dict[str, "LinkState"]
    routes: List["RouteEntry"]
    rules: List["RuleEntry"]


def read(machine: Machine) -> Network:
    return Network(links(machine), routes(machine), _rules(machine))


def links(machine: Machine) -> Dict[str, "LinkState"]:
    return {
        link["ifname"]: {
            "is_up": "UP" in link["flags"],
            "mtu": link["mtu"],
            "most_mtu": link.get("max_mtu") or None,
            "mac": link.get("address", ""),
            "addresses": [
                f"{one['local']}/{one['prefixlen']}" for one in link["addr_info"] if one.get("scope") == "global"
            ],
        }
        for link in listed(machine, "ip", "-details", "address", "show")
        if "ifname" in link and not link["ifname"].startswith(OF_CONTAINERS)
    }


def routes(machine: Machine) -> List["RouteEntry"]:
    """A route with several next hops is listed once for each. Tables go by number, as a site may have named them."""
    return [
        {
            "to": EVERYWHERE if route["dst"] == "default" else str(ipaddress.ip_network(route["dst"], False)),
            "gateway": hop.get("gateway"),
            "interface": hop["dev"],
            "table": _table(route.get("table", "main")),
        }
        for route in listed(machine, "ip", "-Numeric", "-4", "route", "show", "table", "all")
        for hop in route.get("nexthops", [route])
        if "dev" in hop and _table(route.get("table", "main")) != "local"
    ]


def _rules(machine: Machine) -> List["RuleEntry"]:
    return [
        {
            "source": EVERYWHERE if rule["src"] == "all" else f"{rule['src']}/{rule.get('srclen', 32)}",
            "table": _table(rule["table"]),
        }
        for rule in listed(machine, "ip", "-Numeric", "-4", "rule", "show")
        if "table" in rule
    ]


def others_rules(machine: Machine, own: List["RailLink"]) -> List[List[str]]:
    """Every rule but the kernel's and those of these links, as the words of the `ip` command that adds it."""
    ours = {(str(RULES_FROM + link["rail"]), str(link["table"])) for link in own}
    found = []
    for family in ("-4", "-6"):
        listing = machine.output("ip", family, "-details", "-Numeric", "rule", "show")
        for priority, rule in re.findall(r"^(\d+):\s+(.*)", listing.replace("[detached]", ""), re.M):
            table = "".join(re.findall(r"\blookup (\d+)", rule))
            if not re.search(r"\bproto (2|kernel)\b", rule) and (priority, table) not in ours:
                found.append(["ip", family, "rule", "add", "priority", priority, *rule.split()])
    return found


def _table(number: str) -> str:
    return {"254": "main", "255": "local"}.get(number, number)


def way_to(machine: Machine, peer: str, source: str) -> Optional[str]:
    """The interface by which a packet from that address leaves; None if there is no route."""
    with contextlib.suppress(Failure, LookupError):
        return str(listed(machine, "ip", "route", "get", peer, "from", source)[0]["dev"])
    return None


def login(machine: Machine, known: Dict[str, "LinkState"]) -> "Optional[Login]":
    """sudo drops SSH_CONNECTION, so it is taken from the nearest of this process's ancestors that has it."""
    pid = str(os.getpid())
    while pid != "0":
        found = re.search(
            r"(?:^|\0)SSH_CONNECTION=([^%\s]+)\S* \d+ ([^%\s]+)%?(\S*) ", machine.value(f"/proc/{pid}/environ")
        )
        if found and found.group(1) != "UNKNOWN":  # as sshd says where it has no TCP socket
            peer, own, scope = found.groups()
            holders = [name for name, link in known.items() if own in map(without_prefix, link["addresses"])]
            return {"peer": peer, "interfaces": sorted({*holders, scope or way_to(machine, peer, own) or ""} - {""})}
        pid = (re.findall(r"^PPid:\s+(\d+)", machine.value(f"/proc/{pid}/status"), re.M) or ["0"])[0]
    return None


def without_prefix(address: str) -> str:
    return address.partition("/")[0]


def own_routes(link: "RailLink") -> List["RouteEntry"]:
    """Those of the rail's table."""
    if not link["table"] or not link["address"]:
        return []
    subnet, table = str(ipaddress.ip_interface(link["address"]).network), str(link["table"])
    places = [(subnet, None), (EVERYWHERE, link["gateway"])][: 2 if link["gateway"] else 1]
    return [{"to": to, "gateway": gateway, "interface": link["interface"], "table": table} for to, gateway in places]


def own_rule(link: "RailLink") -> "Optional[RuleEntry]":
    if not link["table"] or not link["address"]:
        return None
    return {"source": without_prefix(link["address"]) + "/32", "table": str(link["table"])}


def lacks(network: Network, link: "RailLink") -> List[str]:
    """How the kernel departs from what is wanted."""
    name, rule = link["interface"], own_rule(link)
    now = network.links.get(name)
    if not now:
        return [f"{name} is gone"]
    if not now["is_up"]:
        return [f"{name} is down"]
    said = []
    if link["address"] and link["address"] not in now["addresses"]:
        said.append(f"{name} lacks the address {link['address']}")
    if link["mtu"] not in (None, now["mtu"]):
        said.append(f"{name} has MTU {now['mtu']}, not {link['mtu']}")
    if rule and rule not in network.rules:
        said.append(f"{name} lacks its rule for table {rule['table']}")
    absent = [route for route in own_routes(link) if route not in network.routes]
    return said + [f"{name} lacks its route to {route['to']} in table {route['table']}" for route in absent]


def add(machine: Machine, link: "RailLink") -> None:
    """For a host with no manager."""
    name, rule = link["interface"], own_rule(link)
    run(machine, "ip", "link", "set", "dev", name, "up", *(["mtu", str(link["mtu"])] if link["mtu"] else []))
    if link["address"]:
        run(machine, "ip", "address", "replace", link["address"], "dev", name)
    for route in own_routes(link):
        run(machine, "ip", "route", "replace", *_words(route))
    if rule and rule not in _rules(machine):
        priority = str(RULES_FROM + link["rail"])
        run(machine, "ip", "rule", "add", "from", rule["source"], "table", rule["table"], "priority", priority)


def remove(machine: Machine, link: "RailLink", successor: "Optional[RailLink]") -> None:
    """What its successor does not have too. A manager may have removed some already."""
    rule = own_rule(link)
    if rule and not (successor and own_rule(successor) == rule):
        machine.run("ip", "rule", "delete", "from", rule["source"], "table", rule["table"])
    for route in own_routes(link):
        if not (successor and route in own_routes(successor)):
            machine.run("ip", "route", "delete", *_words(route))
    if link["address"] and not (successor and successor["address"] == link["address"]):
        machine.run("ip", "address", "delete", link["address"], "dev", link["interface"])


def rest(machine: Machine, interface: str, before: "LinkAtRest") -> None:
    run(machine, "ip", "link", "set", "dev", interface, "up" if before["is_up"] else "down", "mtu", str(before["mtu"]))


def _words(route: "RouteEntry") -> List[str]:
    via = ["via", route["gateway"]] if route["gateway"] else []
    return [route["to"], *via, "dev", route["interface"], "table", route["table"]]
