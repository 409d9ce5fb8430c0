"""Stored runs of constructed GPU hosts, judged by railup's own code, for the report's tests and its picture."""

import json
import shutil
from dataclasses import replace

from railup import paths
from railup.findings import error
from railup.prove.evidence import verdict_of
from railup.prove.fabric import record
from railup.prove.fabric.check import FabricCheck
from railup.prove.fabric.options import NOTHING_CHECKED, Options
from railup.prove.fabric.readings import Reading, failed
from railup.prove.fabric.verdict import Standards
from support import collectives

VERSIONS = {"os": "ubuntu 22.04", "gpu_driver": "570.124.06", "nic_firmware": "28.43.2026"}
DEAD = error("retry-exceeded", None, "Failed status 12.", "Check the cable.")


def fleet(count=4, odd=None):
    """Hosts with eight H100s and eight rails. `odd` has other versions, by host."""
    nodes = []
    for name in (f"gpu{number:02}" for number in range(1, count + 1)):
        node = collectives.host(name, pcie=collectives.GEN5)
        rails = [replace(rail, device=f"mlx5_{number}") for number, rail in enumerate(node.hardware.rails)]
        versions = VERSIONS | (odd or {}).get(name, {})
        nodes.append(replace(node, hardware=replace(node.hardware, rails=rails, versions=versions)))
    return nodes


def store(task, result, when, log=None, cluster="default"):
    """`when` is a day of March 2026 and a time, like 02T09:00."""
    folder = paths.home() / f"runs/202603{when.replace(':', '')}00Z-{task}-0000"
    folder.mkdir(parents=True)
    stored = {"format": 1, "task": task, "started": f"2026-03-{when}:00Z", "result": result | {"cluster": cluster}}
    (folder / "run.json").write_text(json.dumps(stored))
    if log:
        (folder / "log.txt").write_text(log)
    return folder


def bench(nodes, busbw, **options):
    """With the latency that bends a real curve."""
    result = collectives.bench(nodes, busbw, **options).data
    for file in list(paths.home().glob("runs/*/run.json")):
        if "cluster" not in json.loads(file.read_text())["result"]:
            shutil.rmtree(file.parent)
    for row in result["rows"][:-1]:
        row["busbw"] = round(busbw * row["bytes"] / (row["bytes"] + busbw * 90e3), 2)
        row["in_place_busbw"] = round(row["busbw"] * 0.99, 2)
    return result | {"members": len(nodes)}


def fabric(nodes, shares=None, gpus=False):
    """`shares` has a share of the healthy figure for a host's rail; at 0 its tests fail."""

    def read(path, group):
        share = min((shares or {}).get((name, path.name), 1) for name in group)
        noise = sum(map(ord, path.name + min(group))) % 4 / 200
        return Reading(group, share * (0.96 + noise) * path.expected) if share else failed(group, DEAD)

    check = FabricCheck([node.name for node in nodes], nodes, [], Options(gpus=gpus), Standards())
    check.run(lambda path: lambda groups, step: [read(path, group) for group in groups])
    findings = [finding.as_json() for finding in check.findings]
    versions = {node.name: node.hardware.versions for node in nodes}
    judged = {"verdict": verdict_of(check.findings), "findings": findings, "members": len(nodes), "versions": versions}
    return NOTHING_CHECKED | record.of(check) | judged


def a_rail_goes_bad(cluster="default"):
    """A healthy day, and then one on which a host has new firmware and a slow rail."""
    before, after = fleet(6), fleet(6, {"gpu04": {"nic_firmware": "28.44.1036"}})
    store("bench-allreduce", bench(before, 358), "02T09:00", cluster=cluster)
    store("check-fabric", fabric(before), "02T09:10", cluster=cluster)
    store("bench-allreduce", bench(after, 171), "09T09:00", cluster=cluster)
    store("check-fabric", fabric(after, {("gpu04", "mlx5_5"): 0.44}), "09T09:10", cluster=cluster)
