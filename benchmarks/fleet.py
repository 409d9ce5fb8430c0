"""How planning, progress and the summary grow with the fleet, on constructed hosts.

    python benchmarks/fleet.py

For each size it prints processor seconds, which a busy machine changes little. No host is contacted.
The exit status is 1 if a host costs more than twice as much in the largest fleet as in the smallest.
"""

import io
import json
import sys
import time
import timeit
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from support.surveys import again, fleet, provisioned

from railup.cli.progress import Lines
from railup.cli.show import cluster, text
from railup.flows.result import Result
from railup.plan import provision
from railup.plan.host import Host
from railup.plan.outline import Context

SIZES, STEPS = (128, 256, 512, 1024), 20


def processor_seconds(work: Callable[[], Any]) -> float:
    """The best of three."""
    return round(min(timeit.repeat(work, timer=time.process_time, repeat=3, number=1)), 3)


def plan_in_full(hosts: list[Host], **settings: Any) -> str:
    return json.dumps(provision.plan([again(host, **settings) for host in hosts], Context()).as_json())


def show(hosts: list[Host]) -> None:
    lines = Lines(as_json=False)
    for step in range(STEPS):
        for state in ("started", "changed"):
            for host in hosts:
                lines.step(host.name, f"Step {step}", state)
    lines.catch_up()
    entry = {
        "status": "ok",
        "ready": True,
        "changed": STEPS,
        "changes": [],
        "container": "railup-default",
        "image": "i",
    }
    described = {host.name: entry | {"address": host.address} for host in hosts}
    result = Result({"cluster": "default", "check": False, "members": len(hosts), "hosts": described})
    cluster.provision(result)
    text.findings(result)


def measure(size: int) -> dict[str, float]:
    fresh, members, shown = fleet(size), provisioned(*fleet(size)), io.StringIO()
    figures = {"plan_fresh": processor_seconds(lambda: plan_in_full(fresh))}
    figures["plan_unchanged"] = processor_seconds(lambda: plan_in_full(members))
    assert json.loads(plan_in_full(members))["rounds"] == []
    figures["plan_new_keys"] = processor_seconds(lambda: plan_in_full(members, rotate_keys=["all"]))
    with redirect_stdout(shown), redirect_stderr(shown):
        figures["progress_and_summary"] = processor_seconds(lambda: show(members))
    return figures | {"lines": len(shown.getvalue().splitlines()) // 3}


def main() -> int:
    measure(32)  # imports and caches
    results = {size: measure(size) for size in SIZES}
    first, last = SIZES[0], SIZES[-1]
    growth = {name: round(results[last][name] / last / (cost / first), 2) for name, cost in results[first].items()}
    print(json.dumps({"hosts": results, "cost_of_a_host_largest_over_smallest": growth}, indent=2))
    return int(max(growth.values()) > 2)


if __name__ == "__main__":
    sys.exit(main())
