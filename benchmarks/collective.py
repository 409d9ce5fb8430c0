"""What `bench-allreduce` adds to the bare mpirun that it runs, and how much of a 1 Gb/s link the mpi engine fills.

    python benchmarks/collective.py [--hosts N] [--runs N]

It starts and provisions a namespace lab, prints the figures as JSON, and removes the lab. The exit status is 1 if a
median misses its target. Run it on an idle machine.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.controller import Lab
from support.labs import running_lab
from support.shaping import shaped

MOST_EXTRA_SECONDS = 2
LINK_MEGABITS, LEAST_SHARE = 1000, 0.85


def overhead(lab: Lab, runs: int) -> dict[str, Any]:
    """The two take turns. The bare line is timed on its host, so that railup is charged for all of SSH."""
    flags = ("--hosts", ",".join(lab.hosts), "--max-bytes", "1M")
    line = lab.railup("bench-allreduce", *flags, "--check")["command"]
    timed = f"date +%s.%N; docker exec railup-default {line} >/dev/null; date +%s.%N"
    whole, bare = [], []
    for _ in range(runs):
        started = time.monotonic()
        lab.railup("bench-allreduce", *flags)
        whole.append(time.monotonic() - started)
        start, end = map(float, lab.sh(lab.hosts[0], timed).split())
        bare.append(end - start)
    extra = [ours - theirs for ours, theirs in zip(whole, bare, strict=True)]
    figures = {"railup_seconds": _spread(whole), "mpirun_seconds": _spread(bare), "extra_seconds": _spread(extra)}
    return figures | {"met": statistics.median(extra) <= MOST_EXTRA_SECONDS}


def link_share(lab: Lab, runs: int) -> dict[str, Any]:
    """The figure that railup itself judges: the slower half of the largest message's row."""
    flags = ("--hosts", ",".join(lab.hosts), "--min-bytes", "32M")
    with shaped(lab, **dict.fromkeys(lab.hosts, LINK_MEGABITS)):
        figures = [lab.railup("bench-allreduce", *flags)["judged_busbw"] for _ in range(runs)]
    shares = [figure * 8000 / LINK_MEGABITS for figure in figures]
    return {"busbw": _spread(figures), "share": _spread(shares), "met": statistics.median(shares) >= LEAST_SHARE}


def _spread(figures: list[float]) -> dict[str, float]:
    summary = {"median": statistics.median(figures), "least": min(figures), "most": max(figures)}
    return {name: round(figure, 3) for name, figure in summary.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--hosts", type=int, default=2)
    parser.add_argument("--runs", type=int, default=5)
    given = parser.parse_args()
    if given.hosts < 2 or given.runs < 1:
        parser.error("it takes two hosts or more, and one run or more")
    os.environ["RAILUP_REQUIRE_LAB"] = "1"
    with tempfile.TemporaryDirectory() as folder, running_lab(Path(folder), given.hosts, name="collective") as lab:
        lab.railup("provision", "--inventory", lab.inventory)
        results = {"overhead": overhead(lab, given.runs), "link": link_share(lab, given.runs)}
    print(json.dumps(results | {"load_average": round(os.getloadavg()[0], 1)}, indent=2))
    return int(not all(result["met"] for result in results.values()))


if __name__ == "__main__":
    sys.exit(main())
