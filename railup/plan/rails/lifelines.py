"""What a change to the rails must stay clear of: the ways to a host, and the networks that it is on."""

from collections.abc import Collection, Mapping
from ipaddress import IPv4Network, ip_address, ip_interface, ip_network

from ansible_collections.railup.cluster.plugins.module_utils.rails.kernel import EVERYWHERE
from railup.hardware.rails.ports import beneath
from railup.model.record import MemberEntry
from railup.plan.host import Host


def of(host: Host) -> dict[str, str]:
    """By interface, what it carries. That includes the interfaces beneath a bond, a bridge or a VLAN."""
    state = host.survey["rails"]
    defaults = [
        route["interface"] for route in state["routes"] if (route["to"], route["table"]) == (EVERYWHERE, "main")
    ]
    carriers: dict[str, list[str | None]] = {
        f"the cluster address {host.address}": [host.interface],
        "the default route": [*defaults, host.survey["network"]["default_interface"]],
        "this SSH login": [*state["login"]["interfaces"]] if state["login"] else [],
    }
    return {name: what for what, tops in carriers.items() for top in tops for name in beneath(host.facts, top)}


def refuse(host: Host, interfaces: Collection[str], fix: str) -> None:
    carried = of(host)
    for name in (name for name in interfaces if name in carried):
        host.fault(
            "rail-is-lifeline", f"The rail on {name} carries {carried[name]}, so railup will not change it.", fix
        )


def overlaps(
    host: Host, subnets: Collection[IPv4Network], rails: Collection[str] | None, members: Mapping[str, MemberEntry]
) -> list[str]:
    """Where the `rails` are not yet known, any interface may be one if it is in just that subnet and is no lifeline.

    A route to a wider network is no overlap: a site that routes all of 10.0.0.0/8 takes its rails from there too.
    """
    state, carried = host.survey["rails"], of(host)
    own = {link["interface"] for link in state["applied"]["links"]} if state["applied"] else set()
    found = []
    for subnet in subnets:

        def is_rail(interface: str, network: object, subnet: IPv4Network = subnet) -> bool:
            may_be = network == subnet and interface not in carried if rails is None else interface in rails
            return may_be or interface in own

        said = [
            f"{address} on {name}"
            for name, link in state["links"].items()
            for address in map(ip_interface, link["addresses"])
            if address.version == 4 and subnet.overlaps(address.network) and not is_rail(name, address.network)
        ]
        said += [
            f"the route to {route['to']} over {route['interface']}"
            for route in state["routes"]
            if IPv4Network(route["to"]).subnet_of(subnet) and not is_rail(route["interface"], ip_network(route["to"]))
        ]
        peers = {entry["address"]: f"the cluster address of {name}" for name, entry in members.items()}
        peers |= {state["login"]["peer"]: "from which this SSH login comes"} if state["login"] else {}
        if rails is not None and not carried.keys() & rails:  # else they are on an adopted rail
            said += [f"{address}, {what}" for address, what in peers.items() if ip_address(address) in subnet]
        found += [f"{subnet} overlaps {said[0]}."] if said else []
    return found
