"""Find a tuning's module, and read or write through it.

The module has `wanted(machine, options)` and `read(machine, options)`, which give values by name, and
`write(machine, options, values, wrong)`, where `wrong` names those of the values that are not yet in force.
A value that `read` leaves out is empty. The values that it gave before a change must be fit to be written back.
"""

import importlib
from typing import TYPE_CHECKING, Any, Iterable, List

from railup.stacks import on_host

from ...errors import Failure
from ...machine import Machine
from . import acs, opensm, sysctl

if TYPE_CHECKING:
    from railup.model.rails import Tuning, Values

OWN = {"acs": acs, "opensm": opensm, "sysctl": sysctl}


def wanted(machine: Machine, tuning: "Tuning") -> "Values":
    return dict(_module(tuning).wanted(machine, tuning["options"]))


def read(machine: Machine, tuning: "Tuning", names: Iterable[str]) -> "Values":
    found = _module(tuning).read(machine, tuning["options"])
    return {name: found.get(name, "") for name in names}


def departures(machine: Machine, tuning: "Tuning", values: "Values") -> List[str]:
    now = read(machine, tuning, values)
    return [
        f"{tuning['name']}: {name} is {now[name] or 'unset'}, not {value or 'unset'}"
        for name, value in values.items()
        if now[name] != value
    ]


def write(machine: Machine, tuning: "Tuning", values: "Values") -> None:
    """And read back, as vendors' tools may say nothing of a value that the card refuses."""
    left = departures(machine, tuning, values) if _write(machine, tuning, values) else []
    if left:
        raise Failure(f"It was set, and reads back otherwise. {'; '.join(left)}.")


def undo(machine: Machine, tuning: "Tuning", values: "Values") -> None:
    """A port stays active for a while after its subnet manager has stopped, so that one is not read back."""
    (_write if tuning["kind"] == "opensm" else write)(machine, tuning, values)


def _write(machine: Machine, tuning: "Tuning", values: "Values") -> bool:
    now = read(machine, tuning, values)
    wrong = {name for name in values if now[name] != values[name]}
    if wrong:
        _module(tuning).write(machine, tuning["options"], values, wrong)
    return bool(wrong)


def _module(tuning: "Tuning") -> Any:
    of_stacks = {kind: name for stack in on_host.described() for kind, name in stack["tunings"].items()}
    if tuning["kind"] in of_stacks:
        return importlib.import_module(of_stacks[tuning["kind"]])
    if tuning["kind"] not in OWN:
        raise Failure(f"This railup does not know {tuning['kind']}, which another release has set.")
    return OWN[tuning["kind"]]
