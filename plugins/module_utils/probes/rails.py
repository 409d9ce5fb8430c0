"""All that the set-up of the rails depends on, and how the host departs from the one that it has."""

from typing import TYPE_CHECKING, List

from ..errors import Failure, Refusal
from ..machine import Machine
from ..rails import drift, kernel, owners, store, users

if TYPE_CHECKING:
    from railup.model.hardware import RdmaPort
    from railup.model.rails import RailState

UNFINISHED = [
    "A change of the rails was neither confirmed nor taken back.",
    f"Wait for its timer. If that is gone, `python3 {store.TIMER}` on the host takes the change back.",
]


def probe(machine: Machine, ports: List["RdmaPort"]) -> "RailState":
    """What cannot be read is an obstacle only to a run that would set the rails up."""
    network, record = kernel.Network({}, [], []), None
    obstacle = UNFINISHED if machine.exists(store.PENDING) else []
    try:
        record = store.load(machine)
        network = kernel.read(machine)
    except Refusal as refusal:
        obstacle = list(refusal.args[1:])
    except Failure as failure:
        obstacle = [str(failure), "Install iproute2, in version 5.2 or later."]
    setup = record["setup"] if record and not store.is_empty(record["setup"]) else None
    return {
        "links": network.links,
        "routes": network.routes,
        "rules": network.rules,
        "login": kernel.login(machine, network.links),
        "managers": owners.probe(machine, network.links, setup["links"] if setup else []),
        "users": users.probe(machine, ports, network.links),
        "has_opensm": machine.has("opensm"),
        "applied": setup,
        "files": {path: machine.text(path) or "" for path in setup["files"]} if setup else {},
        "drift": drift.of(machine, setup, network) if setup and not obstacle else [],
        "obstacle": obstacle,
    }
