"""The queues of any card whose driver has the kernel's DCB interface, for the vendors' tunings."""

import re
from typing import TYPE_CHECKING, List, Set

from ...machine import Machine
from ..programs import run

if TYPE_CHECKING:
    from railup.model.rails import Qos, Values

PFC, PAUSE = "PFC", "the pause of the whole link"
NO_PAUSE = "rx off tx off"


def wanted_pauses(machine: Machine, qos: "Qos") -> "Values":
    """PFC takes the place of the link's own pause. A driver may turn that off unasked, so it is noted too."""
    pause = {PAUSE: NO_PAUSE} if qos["pfc"] and machine.has("ethtool") else {}
    return {**pause, PFC: str(qos["priority"]) if qos["pfc"] else ""}


def read_pause(machine: Machine, interface: str) -> "Values":
    said = machine.output("ethtool", "--show-pause", interface)
    found = re.search(r"^RX:\s*(\w+)\nTX:\s*(\w+)", said, re.M)
    return {PAUSE: f"rx {found.group(1)} tx {found.group(2)}" if found else NO_PAUSE}


def write_pause(machine: Machine, interface: str, values: "Values", wrong: Set[str]) -> None:
    """Before PFC, which turning it on would clear."""
    if PAUSE in wrong:
        run(machine, "ethtool", "--pause", interface, *values[PAUSE].split())


def read_pfc(machine: Machine, interface: str) -> "Values":
    said = run(machine, "dcb", "pfc", "show", "dev", interface, "prio-pfc")
    return {PFC: " ".join(re.findall(r"(\d):on", said))}


def write_pfc(machine: Machine, interface: str, values: "Values") -> None:
    lossless = [f"{priority}:on" for priority in values[PFC].split()]
    run(machine, "dcb", "pfc", "set", "dev", interface, "prio-pfc", "all:off", *lossless)


def entries(machine: Machine, interface: str, selector: str) -> List[str]:
    """Of the table of applications, each as KEY:PRIORITY."""
    return sorted(re.findall(r"\b\d+:\d\b", run(machine, "dcb", "-N", "app", "show", "dev", interface, selector)))


def edit(machine: Machine, interface: str, verb: str, selector: str, listed: List[str]) -> None:
    """One at a time, as their order matters to some cards."""
    for entry in listed:
        run(machine, "dcb", "app", verb, "dev", interface, selector, entry)
