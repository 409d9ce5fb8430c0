"""A benchmark's result as JSON. docs/benchmark.md describes the keys."""

from typing import TYPE_CHECKING

from railup.launch.job import Job, JobNode
from railup.model.measurements import BenchResult, CeilingPart, InterfaceTraffic, RailTraffic
from railup.prove import counters

if TYPE_CHECKING:
    from railup.prove.ceiling import Ceiling
    from railup.prove.verdict import Measurement

# The result's keys before, or without, a run.
NOTHING_MEASURED: BenchResult = {
    "verdict": "fail",
    "status": "done",
    "engine": "mpi",
    "transport": "unknown",
    "ranks": 0,
    "avg_busbw": None,
    "peak_busbw": None,
    "judged_busbw": None,
    "ceiling_busbw": None,
    "ceiling_limit": None,
    "gpudirect": None,
    "log": None,
    "launcher": None,
    "collective": None,
    "algorithm": None,
    "command": None,
    "pass_share": None,
    "warn_share": None,
    "hosts": [],
    "rows": [],
    "evidence": [],
    "attempts": [],
    "ceiling_parts": [],
    "commands": {},
    "expected": {},
    "rails": {},
    "interfaces": {},
    "single_host_busbw": {},
    "versions": {},
}


def headline(result: BenchResult) -> float | None:
    """The figure that the terminal and the report lead with: the largest message's, in the slower half of its row."""
    last = result["rows"][-1:]
    figure = result.get("judged_busbw") or next((min(row["busbw"], row["in_place_busbw"]) for row in last), None)
    return None if figure is None else float(figure)


def of_job(job: Job, launcher: str) -> BenchResult:
    return {"engine": job.engine, "launcher": launcher, "collective": job.collective, "algorithm": job.algorithm}


def of_run(run: "Measurement", tools: dict[str, dict[str, str]]) -> BenchResult:
    table, names = run.table, {node.hostname: node.name for node in run.nodes}
    return {
        "transport": run.verdict.transport,
        "hosts": list(dict.fromkeys(names.get(host, host) for _, host in table.ranks)),
        "ranks": len(table.ranks),
        "rows": [row.as_json() for row in table.rows],
        "avg_busbw": table.avg_busbw,
        "peak_busbw": table.peak_busbw,
        "gpudirect": run.reading.whole.gpudirect,
        "rails": {node.name: _rails(node, run.observed.rises.get(node.name, {})) for node in run.nodes},
        "interfaces": {node.name: _interface(node, run.observed.rises.get(node.name, {})) for node in run.nodes},
        "versions": {node.name: _versions(run, node) | tools.get(node.name, {}) for node in run.nodes},
    }


def of_ceiling(ceiling: "Ceiling") -> BenchResult:
    parts: list[CeilingPart] = [
        {"name": part.name, "busbw": part.busbw, "host": part.host, "limits": part is ceiling.limit}
        for part in ceiling.parts
    ]
    return {"ceiling_busbw": ceiling.busbw, "ceiling_limit": str(ceiling.limit), "ceiling_parts": parts}


def _rails(node: JobNode, rises: counters.Counts) -> list[RailTraffic]:
    return [
        {
            "device": item.rail.device,
            "port": item.rail.port,
            "link_layer": item.rail.link_layer,
            "rate_gbps": item.rail.rate_gbps,
            "sent_bytes": item.sent_bytes,
            "counter": item.counter,
            "rise": item.rise if item.counter else None,
            "troubles": item.troubles,
        }
        for item in counters.traffic(node, rises)
    ]


def _interface(node: JobNode, rises: counters.Counts) -> InterfaceTraffic:
    return {"name": node.interface, "sent_bytes": rises.get(counters.sent_bytes_file(node))}


def _versions(run: "Measurement", node: JobNode) -> dict[str, str]:
    proof, engine = run.reading.hosts.get(node.hostname), run.job.engine
    found = {
        "gpu": ", ".join(sorted({gpu.model for gpu in node.hardware.gpus})),
        engine: ", ".join(sorted((proof and proof.versions) or run.reading.whole.versions)),
        f"{engine}-tests": run.table.version,
    }
    return node.hardware.versions | {name: text for name, text in found.items() if text}
