"""A step's last look at the host before it does what could end someone's work."""

import functools
from typing import TYPE_CHECKING, Any, Callable, Dict, List, Optional, Sequence

from ..machine import Machine
from ..probes import docker as docker_probe
from ..probes import gpu as gpu_probe
from . import claims, work

if TYPE_CHECKING:
    from railup.model.steps.common import StepGuard
    from railup.model.survey import HostWork

Guards = Sequence["StepGuard"]  # the plan gives none where it has consent
Result = Dict[str, Any]

RESTART = (
    "restart-needs-consent",
    "Wait until that work has ended, or give --allow-restart (railup_allow_restart) to go ahead.",
)
REBOOT = (
    "reboot-needs-consent",
    "--allow-reboot covers only the work that ran when the run started. Run the command again when that suits, or add"
    " --allow-restart (railup_allow_restart), which covers later work too.",
)


class Blocked(Exception):
    def __init__(self, id: str, fix: str, evidence: str) -> None:
        super().__init__(f"{evidence} Fix: {fix}")
        self.finding = {"id": id, "severity": "error", "host": None, "evidence": evidence, "fix": fix}


def stop_if_busy(guards: Guards, covered: Optional[List[str]] = None) -> None:
    """Raise `Blocked` if work is in the way. `covered` has the ids of the work that a reboot may end.

    From here to the end of the run, no workload starts on the host.
    """
    claims.close_host()
    wanted = [work.Guard(**guard) for guard in guards]
    if not wanted:
        return
    machine = Machine()
    users = gpu_probe.probe(machine)["users"] if any(guard.harm in work.ON_GPUS for guard in wanted) else []
    found: HostWork = {"gpu": {"users": users}, "docker": docker_probe.running(machine)}
    for guard in wanted:
        is_reboot = guard.harm == "reboot"
        evidence = work.objection(found, guard, (covered or []) if is_reboot else [])
        if evidence:
            id, fix = REBOOT if is_reboot else RESTART
            raise Blocked(id, fix, f"Work has begun since the survey. {evidence}")


def reporting(run: Callable[..., Result]) -> Callable[..., Result]:
    """For a step's `run`. A host that does not say what it runs is not taken for an idle one."""

    @functools.wraps(run)
    def step(*arguments: Any, **named: Any) -> Result:
        try:
            return run(*arguments, **named)
        except Blocked as block:
            return {"failed": True, "blocked": True, "msg": str(block), "finding": block.finding}
        except docker_probe.Unreadable as error:
            return {"failed": True, "msg": f"Docker does not say which containers it runs: {error}"}

    return step
