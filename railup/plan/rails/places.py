"""A host's rails in the order that makes rail N the same on every host, each with its interface."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Interface, ip_interface

from railup.hardware import pcie
from railup.hardware.rails import rail_choice
from railup.hardware.rails.ports import address_of, beneath, link_of, needs_gid
from railup.model.hardware import RdmaPort
from railup.model.rails import RailLink
from railup.plan.host import Host


@dataclass(frozen=True)
class Place:
    number: int  # from 1
    port: RdmaPort
    interface: str  # the one that has, or is to have, the address; empty if the rail does not run over IP

    def __str__(self) -> str:
        return f"rail {self.number} ({', '.join(filter(None, [self.port['device'], self.interface]))})"


def of(host: Host) -> list[Place]:
    """By the nearest GPU, and then by the PCI bus. Only devices that software makes go by their names."""
    gpus = sorted(pcie.gpus_of(host.facts), key=lambda gpu: gpu["address"])

    def order(port: RdmaPort) -> tuple[int, str, list[int], int]:
        near = pcie.nearest(port["pci"], gpus) if port["pci"] and gpus else []
        numbers = [int(number) for number in re.findall(r"\d+", port["device"])]
        return gpus.index(near[0]) if near else 0, address_of(port), numbers, port["port"]

    ports = sorted(rail_choice.choose(host.facts, host.nic).meant, key=order)
    return [Place(number, port, _interface(host, port)) for number, port in enumerate(ports, 1)]


def _interface(host: Host, port: RdmaPort) -> str:
    """A VLAN or a bond that has an address goes before the port's own interface, which has the first GID."""
    if not host.nic or not needs_gid(host.nic, port):
        return ""
    links = host.survey["rails"]["links"]
    names = [name for name in [*(gid["interface"] for gid in port["gids"]), *port["interfaces"]] if name in links]
    return min(
        names, key=lambda name: (not links[name]["addresses"], bool(link_of(host.facts, name)["lower"])), default=""
    )


def physical(host: Host, place: Place) -> list[str]:
    """The interfaces that have the rail's wires."""
    return sorted(name for name in beneath(host.facts, place.interface) if not link_of(host.facts, name)["lower"])


def ipv4_on(host: Host, interface: str) -> list[IPv4Interface]:
    link = host.survey["rails"]["links"].get(interface)
    addresses = map(ip_interface, link["addresses"] if link else [])
    return [address for address in addresses if isinstance(address, IPv4Interface)]


def applied_links(host: Host) -> list[RailLink]:
    applied = host.survey["rails"]["applied"]
    return applied["links"] if applied else []


def applied_addresses(host: Host) -> list[str]:
    return [link["address"] for link in applied_links(host) if link["address"]]


def applied_link(host: Host, place: Place) -> RailLink | None:
    """By its interface, or by its place if a new driver has renamed that."""
    links, present = applied_links(host), host.survey["rails"]["links"]
    renamed = (link for link in links if link["rail"] == place.number and link["interface"] not in present)
    return next((link for link in links if link["interface"] == place.interface), next(renamed, None))


def owner_of(host: Host, place: Place) -> str | None:
    """Who configures the rail, if that is not railup."""
    state, master = host.survey["rails"], link_of(host.facts, place.interface)["master"]
    if named := state["managers"]["configured_by"].get(place.interface):
        return named
    if any(link["interface"] == place.interface for link in applied_links(host)):
        return None
    if state["links"][place.interface]["addresses"]:
        return "a command or a script, which gave it its address"
    return f"whatever made it a part of {master}" if master else None
