"""What a process says of itself in /proc."""

from typing import Dict, List, Optional

from ..machine import Machine


def named(machine: Machine, program: str) -> List[str]:
    return [pid for pid in map(str, machine.numbered("/proc")) if machine.value(f"/proc/{pid}/comm") == program]


def environment(machine: Machine, pid: str) -> Dict[str, str]:
    entries = (machine.text(f"/proc/{pid}/environ") or "").split("\0")
    return dict(entry.split("=", 1) for entry in entries if "=" in entry)


def run_mark(machine: Machine, pid: str) -> Optional[str]:
    """Every launcher and rank of a benchmark or a job has the mark of its run. Other processes have none."""
    return environment(machine, pid).get("RAILUP_RUN")
