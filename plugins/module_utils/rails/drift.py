"""How a host departs from its rails' set-up, and which parts a new set-up would touch."""

import os
from typing import TYPE_CHECKING, Dict, List, NamedTuple, Optional, Sequence

from ..errors import Failure
from ..machine import Machine
from . import kernel, store
from .tunings import kinds

if TYPE_CHECKING:
    from railup.model.rails import Drift, RailLink, RailSetup, Tuning


class Touched(NamedTuple):
    old_links: List["RailLink"]
    new_links: List["RailLink"]
    old_tunings: List["Tuning"]
    new_tunings: List["Tuning"]

    def interfaces(self, but_for: str = "") -> List[str]:
        """`but_for` is a kind of tuning that does not count."""
        tunings = [tuning for tuning in self.old_tunings + self.new_tunings if tuning["kind"] != but_for]
        names = {link["interface"] for link in self.old_links + self.new_links}
        return sorted(names | {name for tuning in tunings for name in tuning["interfaces"]})


def touched(old: "RailSetup", new: "RailSetup", drift: Sequence["Drift"]) -> Touched:
    adrift = {one["subject"] for one in drift}

    def links(these: "RailSetup", others: "RailSetup") -> List["RailLink"]:
        return [
            link
            for link in these["links"]
            if link not in others["links"]
            or link["interface"] in adrift
            or these["files"].get(link["file"] or "") != others["files"].get(link["file"] or "")
        ]

    def tunings(these: "RailSetup", others: "RailSetup") -> List["Tuning"]:
        return [tuning for tuning in these["tunings"] if tuning not in others["tunings"] or tuning["name"] in adrift]

    return Touched(links(old, new), links(new, old), tunings(old, new), tunings(new, old))


def objection(parts: Touched, users: Dict[str, List[str]]) -> Optional[str]:
    """A sentence that names the work in the way, if there is any."""
    busy = [name for name in parts.interfaces() if name in users]
    work = sorted({user for name in busy for user in users[name]})
    return f"Changing the rails on {', '.join(busy)} can break {', '.join(work)}." if busy else None


def of(machine: Machine, setup: "RailSetup", network: kernel.Network) -> List["Drift"]:
    found: List[Drift] = [
        {"subject": link["interface"], "said": said} for link in setup["links"] for said in kernel.lacks(network, link)
    ]
    for tuning in setup["tunings"]:
        try:
            wrong = kinds.departures(machine, tuning, kinds.wanted(machine, tuning))
        except Failure as failure:
            wrong = [f"{tuning['name']} cannot be read: {str(failure).rstrip('.')}"]
        found += [{"subject": tuning["name"], "said": said} for said in wrong]
    for path, text in setup["files"].items():
        if machine.text(path) != text:
            found.append({"subject": path, "said": f"{path} {'was edited' if machine.exists(path) else 'is gone'}"})
    needed = (store.AT_BOOT, store.ENABLED) if store.UNIT in setup["files"] else ()
    return found + [
        {"subject": path, "said": f"{path} is gone"} for path in needed if not os.path.lexists(machine.path(path))
    ]
