"""The check's result as JSON. docs/fabric.md describes the keys."""

from railup.model.measurements import FabricFigure, FabricRail, FabricResult
from railup.prove.fabric.check import FabricCheck
from railup.prove.fabric.verdict import Judged
from railup.prove.transport import kind_of_rdma


def of(check: FabricCheck) -> FabricResult:
    return {
        "transport": _transport(check),
        "suspects": [{"host": host, "rail": rail} for host, rail in check.suspects],
        "rounds": max((item.found.rounds for item in check.judged), default=0),
        "good_hosts": check.good_hosts(),
        "rails": [_column(item) for item in check.judged],
        "hosts": {
            host: {"status": status, "rails": {item.path.name: _cell(item, host) for item in check.judged}}
            for host, status in check.status().items()
        },
        "links": [
            {"hosts": list(link.hosts), "rail": item.path.name, "bandwidth": _figure(link.bandwidth)}
            for item in check.judged
            for link in item.found.links
        ],
    }


def _transport(check: FabricCheck) -> str:
    path = next((item.path for item in check.judged if item.path.rails and item.found.typical), None)
    return "unknown" if not path else "socket" if path.test == "mpi" else kind_of_rdma(list(path.nodes.values()))


def _column(item: Judged) -> FabricRail:
    path, found = item.path, item.found
    return {
        "name": path.name,
        "test": path.test,
        "tests": len(found.readings.all),
        "typical": _figure(found.typical),
        "expected": path.expected and _figure(path.expected),
    }


def _cell(item: Judged, host: str) -> FabricFigure:
    readings = item.found.readings
    return {
        "device": item.path.name_on(host) if host in item.path.rails else None,
        "bandwidth": _figure(readings.best_with(host)) if readings.of_host.get(host) else None,
        "status": item.status.get(host, "unproven"),
    }


def _figure(bandwidth: float) -> float:
    return float(f"{bandwidth:.4g}")
