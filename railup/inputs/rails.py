"""The rails' subnets, addresses and QoS, as people write them. Each function raises ValueError for anything else."""

import re
from collections.abc import Mapping
from ipaddress import IPv4Address, IPv4Interface, IPv4Network
from typing import NamedTuple

from railup.inputs.values import as_type
from railup.model.rails import Qos

MOST_DSCP, MOST_PRIORITY = 63, 7


class RailAddress(NamedTuple):
    own: IPv4Interface
    gateway: IPv4Address | None = None


def parse_subnet(text: str) -> IPv4Network:
    subnet = IPv4Network(text)
    first = subnet.network_address
    if not 8 <= subnet.prefixlen <= 31 or first.is_loopback or first.is_multicast or first.is_link_local:
        raise ValueError(text)
    if first.is_reserved or first.packed[0] == 0:
        raise ValueError(text)
    return subnet


def parse_address(text: str) -> RailAddress:
    """Like `10.1.0.5/24`, or `10.1.0.1/31 via 10.1.0.0`."""
    if not (found := re.fullmatch(r"(\S+)(?:\s+via\s+(\S+))?", text.strip())):
        raise ValueError(text)
    own, gateway = IPv4Interface(found[1]), IPv4Address(found[2]) if found[2] else None
    subnet = parse_subnet(str(own.network))
    if gateway == own.ip or not all(is_for_hosts(address, subnet) for address in (own.ip, gateway or own.ip)):
        raise ValueError(text)
    return RailAddress(own, gateway)


def is_for_hosts(address: IPv4Address, subnet: IPv4Network) -> bool:
    is_edge = address in (subnet.network_address, subnet.broadcast_address)
    return address in subnet and (subnet.prefixlen == 31 or not is_edge)


def parse_qos(given: Mapping[str, object]) -> Qos:
    if given.keys() != Qos.__required_keys__:
        raise ValueError("keys")
    qos = Qos(
        dscp=as_type("int", "dscp", given["dscp"]),
        priority=as_type("int", "priority", given["priority"]),
        cnp_dscp=as_type("int", "cnp_dscp", given["cnp_dscp"]),
        cnp_priority=as_type("int", "cnp_priority", given["cnp_priority"]),
        pfc=as_type("bool", "pfc", given["pfc"]),
        ecn=as_type("bool", "ecn", given["ecn"]),
    )
    pairs = (({qos["dscp"], qos["cnp_dscp"]}, MOST_DSCP), ({qos["priority"], qos["cnp_priority"]}, MOST_PRIORITY))
    if not (qos["pfc"] or qos["ecn"]) or not all(len(two & set(range(most + 1))) == 2 for two, most in pairs):
        raise ValueError("values")
    return qos


def traffic_class(qos: Qos) -> int:
    """The IP header's byte: the DSCP, and then the two bits that say whether the packet may be marked."""
    return 4 * qos["dscp"] + 2 * qos["ecn"]
