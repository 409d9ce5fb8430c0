"""Rules for the settings that override what a survey finds."""

import ipaddress
from typing import Any

from railup.inputs.rules import Rule, between, matches


def _are_variables(variables: dict[Any, Any]) -> bool:
    def is_word(value: Any) -> bool:
        return isinstance(value, str | int | float) and str(value).isprintable()

    return all(
        isinstance(name, str)
        and matches(r"[A-Za-z_]\w*")(name)
        and (value is None or all(map(is_word, value if isinstance(value, list) else [value])))
        for name, value in variables.items()
    )


RULES: dict[str, Rule] = {
    "railup_env": (
        _are_variables,
        "a mapping like {NCCL_DEBUG: INFO}, with values of one line; null unsets a variable",
    ),
    "railup_rail_network": (lambda text: ipaddress.ip_network(text, strict=False), "a CIDR like 10.1.0.0/16"),
    "railup_traffic_class": between(0, 255),
    "railup_xid_hours": between(0, 1_000_000),
}
