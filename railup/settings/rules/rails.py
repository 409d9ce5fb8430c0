"""Rules for the settings that set the rails up."""

from railup.inputs.rails import parse_address, parse_qos, parse_subnet
from railup.inputs.rules import Rule, between

RULES: dict[str, Rule] = {
    "railup_rail_subnets": (
        lambda texts: all(map(parse_subnet, texts)),
        "a list of IPv4 subnets like 10.101.0.0/24, each with its prefix and no host's number",
    ),
    "railup_rail_addresses": (
        lambda texts: all(map(parse_address, texts)),
        "a list of IPv4 addresses like 10.101.0.5/24, or with a gateway in the same subnet like 10.101.0.1/31 via"
        " 10.101.0.0",
    ),
    "railup_rail_mtu": between(1280, 65535),
    "railup_rail_qos": (
        lambda given: not given or parse_qos(given),
        "a mapping like {dscp: 26, priority: 3, cnp_dscp: 48, cnp_priority: 6, pfc: true, ecn: true}, with all six"
        " keys, two DSCPs up to 63, two priorities up to 7, and PFC or ECN on",
    ),
    "railup_rail_rollback_seconds": between(10, 150),
}
