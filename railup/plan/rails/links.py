"""The interfaces that railup is to configure, and those of someone else's that it adopts or refuses."""

from ipaddress import IPv4Address, IPv4Interface, IPv4Network
from itertools import count

from railup.hardware.rails.ports import link_of
from railup.hardware.rails.rail_health import keeps_arp_apart
from railup.inputs.rails import RailAddress
from railup.model.rails import Backend, Manager, RailLink
from railup.plan.host import Host
from railup.plan.rails import boot_files, places
from railup.plan.rails.addresses import RailHost, subnets_of
from railup.plan.rails.places import Place

FIRST_TABLE = 101
RESERVED_TABLES = {"253", "254", "255"}


def plan(one: RailHost) -> list[RailLink]:
    """What no setting speaks of stays as railup has set it."""
    host, mtu = one.host, one.host.settings["railup_rail_mtu"]
    if not (subnets_of(host) or mtu):
        return places.applied_links(host)
    rails = [place for place in one.places or [] if place.interface]
    wanted = {place.number: address for place in rails if (address := _address(one, place))}
    own = []
    for place in rails:
        if owner := places.owner_of(host, place):
            _adopt(one, place, owner, _needs_table(place, wanted))
        else:
            own.append(place)
    if not (way := _manager(host, own) if own else None):
        return []
    manager, backend = way
    links: list[RailLink] = []
    for place in own:
        address, was = wanted.get(place.number), places.applied_link(host, place)
        _check_mtu(host, place)
        links.append(
            {
                "rail": place.number,
                "interface": place.interface,
                "address": str(address.own) if address else None,
                "gateway": str(address.gateway) if address and address.gateway else None,
                "table": _table(host, was, links) if _needs_table(place, wanted) else None,
                "mtu": mtu or (was["mtu"] if was else None),
                "manager": manager,
                "backend": backend,
                "file": boot_files.path_of(manager, place.interface),
            }
        )
    return links


def _address(one: RailHost, place: Place) -> RailAddress | None:
    was = None if subnets_of(one.host) else places.applied_link(one.host, place)
    if was and was["address"]:
        return RailAddress(IPv4Interface(was["address"]), IPv4Address(was["gateway"]) if was["gateway"] else None)
    return one.addresses.get(place.number)


def _needs_table(place: Place, wanted: dict[int, RailAddress]) -> bool:
    """The main table has one way to a subnet, and one default route."""
    if not (address := wanted.get(place.number)):
        return False
    return bool(address.gateway) or sum(other.own.network == address.own.network for other in wanted.values()) > 1


def _table(host: Host, was: RailLink | None, chosen: list[RailLink]) -> int:
    if was and was["table"]:
        return was["table"]
    state = host.survey["rails"]
    used = {route["table"] for route in state["routes"]} | {rule["table"] for rule in state["rules"]}
    used |= {str(link["table"]) for link in chosen + places.applied_links(host)} | RESERVED_TABLES
    return next(number for number in count(FIRST_TABLE) if str(number) not in used)


def _check_mtu(host: Host, place: Place) -> None:
    mtu, most = host.settings["railup_rail_mtu"], host.survey["rails"]["links"][place.interface]["most_mtu"]
    if mtu and most and mtu > most:
        evidence = f"railup_rail_mtu is {mtu}, and {place} takes at most {most}."
        host.fault("rail-mtu", evidence, "Lower it. RoCE gains nothing beyond 4200.", place.port["device"])


def _adopt(one: RailHost, place: Place, owner: str, needs_table: bool) -> None:
    host, address, mtu = one.host, one.addresses.get(place.number), one.host.settings["railup_rail_mtu"]
    has, now = places.ipv4_on(host, place.interface), host.survey["rails"]["links"][place.interface]
    differences = []
    if any(link["interface"] == place.interface for link in places.applied_links(host)):
        differences.append("railup configures it too")
    elif address and address.own not in has:
        due = address.own if host.settings["railup_rail_addresses"] else f"one in {address.own.network}"
        differences.append(f"it has {', '.join(map(str, has)) or 'no IPv4 address'}, not {due}")
    elif address and needs_table:
        differences += _routing_lacks(host, place, address)
    if mtu and mtu != now["mtu"]:
        differences.append(f"its MTU is {now['mtu']}, not {mtu}")
    if differences:
        evidence = f"Someone else configures {place}, and {'; '.join(differences)}. That is {owner}."
        fix = "Make that configuration agree with the settings, or remove it so that railup can take the rail."
        host.fault("rail-configured", evidence, fix, place.port["device"])
    else:
        evidence = f"Its {place} agrees with the settings, and is left to {owner}."
        host.note("rail-adopted", evidence, "Whether it lasts over a reboot is up to that.", place.port["device"])


def _routing_lacks(host: Host, place: Place, address: RailAddress) -> list[str]:
    state, link = host.survey["rails"], link_of(host.facts, place.interface)
    routes = [route for route in state["routes"] if route["interface"] == place.interface]
    if address.gateway:
        is_routed = any(route["gateway"] == str(address.gateway) for route in routes)
        return [] if is_routed else [f"it has no route by way of {address.gateway}"]
    if link_of(host.facts, link["master"])["is_vrf"]:
        return []
    tables = {route["table"] for route in routes} - {"main"}
    sources = [IPv4Network(rule["source"], False) for rule in state["rules"] if rule["table"] in tables]
    has_rule = any(address.own.ip in source and source.prefixlen > address.own.network.prefixlen for source in sources)
    lacks = {"no rule gives it a table of its own": has_rule, "its ARP settings are not set": keeps_arp_apart(link)}
    return [f"{words}, as a shared subnet needs" for words, has in lacks.items() if not has]


def _manager(host: Host, rails: list[Place]) -> tuple[Manager, Backend] | None:
    """A host stays with the one that it has. Where both run, NetworkManager takes any port that it may."""
    state, chosen = host.survey["rails"]["managers"], host.settings["railup_rail_manager"]
    offered: list[Backend] = [backend for backend in ("NetworkManager", "networkd") if backend in state["running"]]
    if any(place.interface in state["unmanaged"] for place in rails):
        offered = [backend for backend in offered if backend != "NetworkManager"]
    ways: list[tuple[Manager, Backend]] = [("netplan", backend) for backend in offered if "netplan" in state["running"]]
    ways += [(backend, backend) for backend in offered]
    earlier = [(link["manager"], link["backend"]) for link in places.applied_links(host)]
    ways = [way for way in earlier if way in ways] + ways
    if chosen == "none":
        evidence = "railup_rail_manager is none, so the rails lose their addresses at the next boot."
        host.warn("rails-not-lasting", evidence, "Run `provision` after each boot.")
        return "none", "none"
    if way := next((way for way in ways if chosen in (None, way[0])), None):
        return way
    host.fault(
        "no-network-manager",
        f"The host has no {chosen or 'netplan, systemd-networkd or NetworkManager'} that would configure the rails.",
        "Start one: `systemctl enable --now systemd-networkd` leaves alone the interfaces that it has no file for."
        " With railup_rail_manager set to none, the addresses last until the next boot.",
    )
    return None
