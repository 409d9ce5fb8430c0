"""`railup_env`: the user's last word on any variable. A null unsets it."""

from typing import Any

from railup.stacks.facts import HardwareFacts

Overrides = dict[str, str | None]


def given(facts: HardwareFacts) -> Overrides:
    return {name: _text(value) for name, value in facts.settings["railup_env"].items()}


def number(facts: HardwareFacts, name: str) -> int | None:
    text = given(facts).get(name) or ""
    return int(text) if text.isascii() and text.isdigit() else None


def apply(environment: dict[str, str], overrides: Overrides) -> dict[str, str]:
    return {name: value for name, value in (environment | overrides).items() if value is not None}


def selects(hca_list: str, device: str, port: int) -> bool:
    """Whether NCCL_IB_HCA takes in a port: `^` excludes, and without `=` a name is a prefix."""
    names = hca_list.removeprefix("^")
    is_exact, entries = names.startswith("="), [entry.split(":") for entry in names.removeprefix("=").split(",")]
    is_listed = any(
        (device == name if is_exact else device.startswith(name)) and rest[:1] in ([], [""], [str(port)])
        for name, *rest in entries
        if name
    )
    return is_listed != hca_list.startswith("^")


def _text(value: Any) -> str | None:
    """YAML reads `1`, `off` and `[a, b]` as values of its own."""
    if isinstance(value, list):
        return ",".join(map(str, value))
    return None if value is None else str(int(value) if isinstance(value, bool) else value)
