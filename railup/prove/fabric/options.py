"""What the user asks of the check, and its result's keys."""

from dataclasses import dataclass
from pathlib import Path

from railup.model.measurements import FabricResult

# Before, or without, a test.
NOTHING_CHECKED: FabricResult = {
    "verdict": "fail",
    "status": "done",
    "transport": "unknown",
    "suspects": [],
    "rounds": 0,
    "good_hosts": [],
    "good_hosts_file": None,
    "rails": [],
    "hosts": {},
    "links": [],
    "versions": {},
    "log": None,
}


@dataclass(frozen=True)
class Options:
    all_pairs: bool = False
    gpus: bool = True
    share: float = 0.8  # of the typical figure, below which a host is slow
    least: float = 0.0  # GB/s on each rail
    perftest_seconds: int = 4
    seconds: float = 3600
    good_hosts: Path | None = None
