"""A setting that a stack brings. It is checked, stored and shown like those of the roles' argument specs."""

from dataclasses import KW_ONLY, dataclass
from typing import Literal

from railup.inputs.rules import Rule

Kind = Literal["str", "int", "float", "bool", "list", "dict"]


@dataclass(frozen=True)
class Setting:
    name: str
    _: KW_ONLY
    description: str
    type: Kind = "str"
    default: object = None
    choices: tuple[str, ...] = ()
    rule: Rule | None = None  # a test of the value, and the words for what passes it
    role: str | None = None  # whose argument spec lists it; by default the role of the stack's driver


def mirror_setting(name: str, what: str, default: str, role: str | None = None) -> Setting:
    return Setting(f"railup_{name}_mirror", description=f"{what}, or a mirror of it.", default=default, role=role)


def fingerprint_setting(name: str, unset: str = "The vendor's by default.", role: str | None = None) -> Setting:
    description = f"The fingerprint that its signing key must have. {unset}"
    return Setting(f"railup_{name}_key_fingerprint", description=description, role=role)
