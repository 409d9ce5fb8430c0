"""The whole survey: the host, with all the state that railup manages."""

from typing import Any, Dict, Optional

from .. import background
from ..machine import Machine
from . import cluster, gpu, network, pci, rdma, site, stacks, system
from . import docker as docker_probe

PATIENCE_SECONDS = 180


def survey(folder: str, named: Optional[site.Named] = None) -> Dict[str, Any]:
    if not background.becomes_idle(PATIENCE_SECONDS):
        return {"failed": True, "busy": True, "msg": "An earlier run's install is still at work on the host."}
    machine = Machine()
    try:
        docker = docker_probe.probe(machine)
    except docker_probe.Unreadable as error:
        return {"failed": True, "msg": f"Docker does not say which containers it runs: {error}"}
    try:
        readings = stacks.read(machine)
    except stacks.ProbeFailed as error:
        return {"failed": True, "msg": str(error), "refusal": list(error.refusal.args)}
    found: Dict[str, Any] = {
        "system": system.probe(machine),
        "network": network.probe(machine),
        "docker": docker,
        "pci": pci.probe(machine),
        "gpu": dict(gpu.probe(machine, readings), holders=stacks.holders(machine)),
        "vendors": stacks.states(readings),
        "rdma": rdma.probe(machine),
        "cluster": cluster.probe(machine, folder),
    }
    return {"survey": dict(found, site=site.probe(machine, found["cluster"]["record"], named))}
