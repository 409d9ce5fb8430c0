"""Constructed GPU hosts, and what nccl-tests would leave behind on them, for the verdict's tests."""

from dataclasses import replace

from railup.flows.bench.proving import TASK, prove
from railup.flows.bench.runner import BenchmarkRunner
from railup.flows.result import Progress
from railup.hardware.host_hardware import HostHardware
from railup.launch import mpirun
from railup.launch.job import JobNode
from railup.launch.launcher import ConnectedNode
from railup.prove import counters
from railup.prove.evidence import Observed
from railup.prove.request import BenchRequest
from railup.prove.verdict import judge
from railup.settings import checked, effective
from railup.stacks.base import Gpu, Rail
from railup.state import Run
from support.controller import Answer

GEN3, GEN4, GEN5 = 15.75, 31.51, 63.02
# The vendor, the PCI id, the architecture, and what eight of them reach under Ring.
MODELS = {
    "A100": ("nvidia", "20b2", "8.0", 235),
    "H100": ("nvidia", "2330", "9.0", 370),
    "H200": ("nvidia", "2335", "9.0", 370),
    "B200": ("nvidia", "2901", "10.0", 680),
    "GB200": ("nvidia", "2941", "10.0", 680),
    "MI300X": ("amd", "74a1", "gfx942", 314),
}


def host(name, model="H100", gpus=8, rails=8, rate=400, nic="mellanox", link="Ethernet", pcie=None, **settings):
    """`rate` and `pcie` are one figure for all rails, or a list."""
    vendor, id, architecture, _ = MODELS[model]
    rates, links = (value if isinstance(value, list) else [value] * rails for value in (rate, pcie))
    given = checked({f"railup_{key}": value for key, value in settings.items()}, "in the test")
    overrides = given.get("railup_env", {})
    found = [
        Rail(f"{name}_{n}", 1, link, rates[n], 3, f"rail{n}", pci_address=f"0000:{n:02x}:00.0", pcie_capable=links[n])
        for n in range(rails)
    ]
    node = HostHardware(
        name,
        gpu_vendor=vendor if gpus else None,
        gpus=[Gpu(n, f"0000:8{n}:00.0", id, model, architecture) for n in range(gpus)],
        nic_stack=nic if rails else None,
        rails=found,
        env={"NCCL_IB_HCA": "=" + ",".join(f"{rail.device}:1" for rail in found)} | overrides,
        overrides=overrides,
    )
    return JobNode(name, name, f"10.0.0.{ord(name[-1])}", "eth0", node, effective({}, given))


def hosts(count=2, **hardware):
    return [host(chr(ord("a") + number), **hardware) for number in range(count)]


def observe(job, nodes, busbw):
    """A healthy run."""
    ranks = [(node, gpu) for node in nodes for gpu in range(job.ranks_on(node))]
    output = [
        f"#  Rank {rank:2} Group  0 Pid {100 + rank:6} on {node.hostname:>10} device {gpu:2} [0000:8{gpu}:00] GPU"
        for rank, (node, gpu) in enumerate(ranks)
    ]
    for size in job.sizes:
        size -= size % (16 * len(ranks)) if job.collective in ("all_gather", "reduce_scatter", "alltoall") else 0
        half = f" {size / busbw / 500 + 30:8.1f} {busbw / 2:7.2f} {busbw:7.2f}      0"
        output.append(f"{size:12} {size // 4:13}     float     sum      -1{half}{half}")
    output += ["# Out of bounds values : 0 OK", f"# Avg bus bandwidth    : {busbw / 3:.4f}"]
    logs = [line for rank in range(len(ranks)) for line in _log(rank, ranks)] if job.on_gpus else []
    sent = 2 * job.iterations * sum(job.sizes) * 2 * (len(ranks) - 1) // len(ranks) * (len(nodes) > 1)
    rises = {node.name: _rises(node, sent, job) for node in nodes}
    return Observed(0, "\n".join(output) + "\n", "\n".join(logs) + "\n", rises)


def _log(rank, ranks):
    node, gpu = ranks[rank]
    network = "Socket" if not node.rails else "AWS Libfabric" if node.nic.name == "efa" else "IB"
    link = {"Ethernet": "RoCE", "InfiniBand": "IB"}
    listing = " ".join(f"[{n}]{rail.device}:1/{link.get(rail.link_layer)}" for n, rail in enumerate(node.rails))
    said = ["NCCL version 2.27.5+cuda12.9"]
    said += {"IB": [f"NET/IB : Using {listing} [RO]; OOB eth0:{node.address}<0>"]}.get(network, [])
    said += {"AWS Libfabric": ["NET/OFI Selected provider is efa (found 32 nics)"]}.get(network, [])
    said += [f"Using network {network}", f"Channel 00/0 : {rank}[{gpu}] -> {rank ^ 1}[{gpu ^ 1}] via P2P/CUMEM"]
    if (peer := (rank + len(ranks) // 2) % len(ranks)) != rank and ranks[peer][0] is not node:
        via = f"via NET/{network}/{gpu % len(node.rails)}/GDRDMA" if node.rails else "via NET/Socket/0"
        said += [f"Channel 01/0 : {rank}[{gpu}] -> {peer}[{gpu}] [send] {via}"]
        said += [f"Channel 01/0 : {peer}[{gpu}] -> {rank}[{gpu}] [receive] {via}"]
    said += [f"ncclCommInitRank comm 0x1 rank {rank} nranks {len(ranks)} cudaDev {gpu} busId 8000 - Init COMPLETE"]
    return [f"{node.hostname}:{100 + rank}:{200 + rank} [{gpu}] NCCL INFO {line}" for line in said]


def _rises(node, sent, job):
    if not node.rails or job.engine == "gloo":
        return {counters.sent_bytes_file(node): sent}
    counter, rails = node.nic.counters[0], node.rails if job.on_gpus else node.rails[:1]
    each = sent // len(rails) // (counter.unit_bytes or 1024)
    return {counters.key_of(rail, counter.file): each * (rail in rails) for rail in node.rails}


def edit(old, new, where="logs"):
    def spoil(observed):
        assert old in getattr(observed, where)
        return replace(observed, **{where: getattr(observed, where).replace(old, new)})

    return spoil


def recount(change):
    """`change` takes a counter's file and rise, and gives another rise, or None for no such counter."""

    def spoil(observed):
        rises = {
            name: {key: new for key, count in counts.items() if (new := change(key, count)) is not None}
            for name, counts in observed.rises.items()
        }
        return replace(observed, rises=rises)

    return spoil


class Replay(BenchmarkRunner):
    """Runs on several hosts give the figures in turn, and then the last one; `alone` has such a list for any host."""

    def __init__(self, nodes, figures, alone, spoil):
        super().__init__([ConnectedNode(node, None, None) for node in nodes], mpirun.LAUNCHER, Run(TASK), Progress())
        self.figures = {None: list(figures)} | {name: list(values) for name, values in alone.items()}
        self.spoil, self.jobs = spoil, []

    def lacks(self, job):
        return []

    def measure(self, job, nodes, on_line=None):
        self.jobs.append((job, [node.name for node in nodes]))
        if len(nodes) < len(self.connected_nodes):
            figures = self.figures.get(nodes[0].name) or [MODELS[nodes[0].hardware.gpus[0].model][3]]
        else:
            figures = self.figures[None]
        busbw = figures.pop(0) if figures[1:] else figures[0]
        busbw, spoil = busbw if isinstance(busbw, tuple) else (busbw, self.spoil if on_line else None)
        observed = observe(job, nodes, busbw)
        return judge(job, nodes, spoil(observed) if spoil else observed)


def bench(nodes, *figures, alone=None, spoil=None, cluster="id", **request):
    """A whole benchmark, saved as a run. `spoil` changes the first run, and a figure may be a pair with its own."""
    runner = Replay(nodes, figures, alone or {}, spoil)
    data, findings = prove(runner, BenchRequest(**request), cluster)
    data["findings"] = [finding.as_json() for finding in findings]
    runner.run.save(data)
    answer = Answer(0, data, "")
    answer.jobs = runner.jobs
    return answer
