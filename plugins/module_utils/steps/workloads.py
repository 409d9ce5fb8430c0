"""End all of a cluster's workloads on the host, also those that began after the survey."""

from typing import Any, Dict

from .. import background
from ..consent import claims, work
from ..consent.guards import Guards, reporting, stop_if_busy
from ..errors import Failure
from ..machine import Machine
from ..probes import docker as docker_probe
from .container import remove


@background.busy()
@reporting
def run(cluster: str, guards: Guards, check: bool) -> Dict[str, Any]:
    if not check:
        stop_if_busy(guards)
        claims.cancel_pending(cluster, "Its host left the cluster.")
    names = work.workloads(docker_probe.running(Machine()), cluster)
    try:
        for name in [] if check else names:
            remove(name)
    except Failure as failure:
        return {"failed": True, "msg": str(failure)}
    return {"changed": bool(names)}
