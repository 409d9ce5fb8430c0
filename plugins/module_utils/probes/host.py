"""The whole survey: the host, with all the state that railup manages."""

from typing import TYPE_CHECKING, Optional

from .. import background
from ..machine import Machine
from . import cluster, gpu, network, pci, rails, rdma, site, stacks, system
from . import docker as docker_probe

if TYPE_CHECKING:
    from railup.model.survey import Survey, SurveyResult

PATIENCE_SECONDS = 180


def survey(folder: str, named: Optional[site.Named] = None) -> "SurveyResult[Survey]":
    if not background.becomes_idle(PATIENCE_SECONDS):
        return {"failed": True, "busy": True, "msg": "An earlier run's install is still at work on the host."}
    return read(folder, named)


def read(folder: str, named: Optional[site.Named] = None) -> "SurveyResult[Survey]":
    """At once, even while an install is at work."""
    machine = Machine()
    try:
        docker = docker_probe.probe(machine)
    except docker_probe.Unreadable as error:
        return {"failed": True, "msg": f"Docker does not say which containers it runs: {error}"}
    try:
        readings = stacks.read(machine)
    except stacks.ProbeFailed as error:
        return {"failed": True, "msg": str(error), "refusal": list(error.refusal.args)}
    stored, verbs = cluster.probe(machine, folder), rdma.probe(machine)
    found: Survey = {
        "system": system.probe(machine),
        "network": network.probe(machine),
        "docker": docker,
        "pci": pci.probe(machine),
        "gpu": {**gpu.probe(machine, readings), "holders": stacks.holders(machine)},
        "vendors": stacks.states(readings),
        "rdma": verbs,
        "rails": rails.probe(machine, verbs["ports"]),
        "cluster": stored,
        "site": site.probe(machine, stored["record"], named),
    }
    return {"survey": found}
