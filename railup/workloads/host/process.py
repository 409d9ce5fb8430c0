"""Processes as the host sees them. Ending those of a container needs no answer from Docker."""

import contextlib
import os
from typing import List, Optional

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import processes

MACHINE = Machine()


def runs_slurmd() -> bool:
    return bool(processes.named(MACHINE, "slurmd"))


def runs_benchmark() -> bool:
    """Its launchers and ranks run under `timeout`, with a run's mark. So do a job's, which belong to a workload."""
    marked = [pid for pid in processes.named(MACHINE, "timeout") if processes.run_mark(MACHINE, pid) is not None]
    return any("RAILUP_WORKLOAD" not in processes.environment(MACHINE, pid) for pid in marked)


def signal_all(init: int, number: int) -> None:
    """Signal a container's first process, and all that share its process namespace."""
    for pid in {init, *_neighbours(init)}:
        with contextlib.suppress(OSError):
            os.kill(pid, number)


def _neighbours(init: int) -> List[int]:
    namespace = _namespace(str(init))
    if namespace in (None, _namespace("self")):
        return []
    return [int(pid) for pid in MACHINE.names("/proc") if pid.isdigit() and _namespace(pid) == namespace]


def _namespace(pid: str) -> Optional[str]:
    try:
        return os.readlink(f"/proc/{pid}/ns/pid")
    except OSError:
        return None
