"""Choose each host's cluster address: where the hosts reach each other, which need not be where SSH goes."""

import ipaddress
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from railup.inputs.rails import parse_address, parse_subnet
from railup.model.hardware import Address
from railup.model.record import MemberEntry
from railup.plan.host import AnyHost

HOST_LOCAL = re.compile(r"lo$|docker|br-[0-9a-f]{12}|veth|virbr|lx[cd]br|podman|cni|flannel|cali|cilium|kube-|tunl")
HOW_TO_SET = "Set railup_cluster_network, railup_cluster_interface or railup_cluster_address."


def choose(hosts: Sequence[AnyHost], members: Mapping[str, MemberEntry], of_rails: Collection[str] = ()) -> None:
    """`members` is the cluster's table so far: a member keeps its address, and a newcomer joins their network.

    `of_rails` has the addresses that railup has given to rails. A cluster address there would freeze them.
    """
    offers = {host.name: _offers(host) for host in hosts}
    owners = Counter(address for host in hosts for address in {offer["address"] for offer in offers[host.name]})
    sharers = Counter(network for host in hosts for network in {_network(offer) for offer in offers[host.name]})
    in_use = [ipaddress.IPv4Address(member["address"]) for member in members.values()]
    joined = {network for network in sharers if any(address in network for address in in_use)}

    for host in hosts:
        unique = [offer for offer in offers[host.name] if owners[offer["address"]] == 1]
        if not unique:
            _refuse(host, offers[host.name])
            continue
        kept = members[host.member]["address"] if host.member in members else None
        default = host.survey["network"]["default_interface"]
        rails = [parse_subnet(text) for text in host.settings["railup_rail_subnets"]]
        rails += [parse_address(text).own.network for text in host.settings["railup_rail_addresses"]]
        best = min(
            unique,
            key=lambda offer: (
                offer["address"] != kept,
                f"{offer['address']}/{offer['prefix']}" in of_rails,
                _network(offer) in rails and offer["interface"] != default,
                _network(offer) not in joined,
                ipaddress.IPv4Address(offer["address"]).is_global,
                sharers[_network(offer)] < len(hosts),
                offer["interface"] != default,
                _network(offer),
            ),
        )
        host.address, host.interface = best["address"], best["interface"]


def _offers(host: AnyHost) -> list[Address]:
    """The host's addresses that its settings allow."""
    offers = host.survey["network"]["addresses"]
    address, interface, network = (
        host.settings["railup_cluster_address"],
        host.settings["railup_cluster_interface"],
        host.settings["railup_cluster_network"],
    )
    if address:
        return [offer for offer in offers if offer["address"] == address]
    if interface:
        offers = [offer for offer in offers if offer["interface"] == interface]
    if network:
        allowed = ipaddress.IPv4Network(network, strict=False)
        offers = [offer for offer in offers if ipaddress.IPv4Address(offer["address"]) in allowed]
    if interface or network:
        return offers
    return [offer for offer in offers if not HOST_LOCAL.match(offer["interface"]) and not _network(offer).is_link_local]


def _network(offer: Address) -> ipaddress.IPv4Network:
    return ipaddress.IPv4Network((offer["address"], offer["prefix"]), strict=False)


def _refuse(host: AnyHost, shared: list[Address]) -> None:
    listed = ", ".join(f"{offer['address']} on {offer['interface']}" for offer in host.survey["network"]["addresses"])
    if shared:
        evidence = f"Another host has the same address, {shared[0]['address']}."
    elif listed:
        evidence = f"No address of the host's suits the cluster or its settings. It has {listed}."
    else:
        evidence = "`ip address` shows no IPv4 address on the host, or iproute2 is not installed."
    host.fault("no-cluster-address", evidence, f"Give each host an IPv4 address of its own. {HOW_TO_SET}")
