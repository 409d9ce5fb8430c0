"""What is searched, one after another: each rail across the hosts, then the GPUs' all-reduce."""

import ipaddress
import statistics
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from railup.launch.job import Job, JobNode
from railup.prove import ceiling, expected, gpus
from railup.prove.ceiling import Bottleneck, Ceiling
from railup.prove.expected import Expected
from railup.prove.request import BenchRequest
from railup.stacks.base import Rail

GPU_BYTES, GPU_TCP_BYTES = 4 << 30, 256 << 20
GPU_SECONDS = 300


@dataclass(frozen=True)
class FabricPath:
    name: str
    test: str  # perftest, or an engine
    nodes: dict[str, JobNode]
    rails: dict[str, Rail] = field(default_factory=dict)  # each host's own; none for the GPUs' all-reduce
    expected: float | None = None  # GB/s
    job: Job | None = None  # the GPUs' all-reduce
    in_pairs: bool = True
    ceiling: Ceiling | None = None  # that no sound test goes well above

    def name_on(self, host: str) -> str:
        if host not in self.rails:
            return self.name
        rail = self.rails[host]
        return rail.device if rail.port <= 1 else f"{rail.device}:{rail.port}"


def of_network(nodes: list[JobNode], due: Mapping[str, Expected]) -> list[FabricPath]:
    """The rails that most hosts have; with none, the interfaces of the cluster addresses."""
    count = max((number, size) for size, number in Counter(len(node.rails) for node in nodes).items())[1]
    if not count:
        return [_over_tcp(nodes)]
    model = Counter(tuple(map(_subnet, node.rails)) for node in nodes if len(node.rails) == count).most_common(1)
    template = next(node.rails for node in nodes if tuple(map(_subnet, node.rails)) == model[0][0])
    seats = {node.name: match(_unwaived(node, due[node.name]), template) for node in nodes}
    paths: list[FabricPath] = []
    for position in range(count):
        rails = {host: seat[position] for host, seat in seats.items() if position in seat}
        if rails:
            path = FabricPath("", "perftest", {node.name: node for node in nodes if node.name in rails}, rails)
            name = Counter(map(path.name_on, rails)).most_common(1)[0][0]
            name = f"{name} ({position + 1})" if any(other.name == name for other in paths) else name
            paths.append(replace(path, name=name, expected=_rate(path, due), ceiling=_wire(path, due)))
    return paths


def match(rails: list[Rail], template: list[Rail]) -> dict[int, Rail]:
    """Seat a host's rails at the template's positions. Names differ between hosts, and a lost rail shifts the rest."""
    keys: list[Callable[[Rail], object]] = [_subnet]
    if len(rails) != len(template):
        keys += [lambda rail: (rail.pci_address, rail.port), lambda rail: (rail.device, rail.port)]
    for key in keys:
        positions = {key(rail): position for position, rail in enumerate(template)}
        seats = {positions[key(rail)]: rail for rail in rails if key(rail) in positions}
        if len(positions) == len(template) and len(seats) == min(len(rails), len(template)):
            return seats
    return dict(enumerate(rails[: len(template)]))


def _subnet(rail: Rail) -> str | None:
    return str(ipaddress.ip_interface((rail.address, rail.prefix)).network) if rail.address and rail.prefix else None


def _unwaived(node: JobNode, due: Expected) -> list[Rail]:
    """A rail whose low rate is waived would only be found slow again."""
    rates = expected.rates_due(node, due)
    return [rail for rail, rate in zip(node.rails, rates, strict=False) if rate * rail.sharers >= due.rate_gbps[0]]


def _rate(path: FabricPath, due: Mapping[str, Expected]) -> float | None:
    """The rate that the rail should have, or what its PCIe link is capable of. A software device's is made up."""
    rates = [_reach(path.rails[host], due[host].rate_gbps[0] / 8) for host in _with_true_rates(path)]
    return (statistics.median_low(rates) or None) if rates else None


def _reach(rail: Rail, wire: float) -> float:
    """perftest has the whole wire to itself, and its data is in the host's memory."""
    link = rail.pcie_to_host or rail.pcie_capable
    return min(wire, link * gpus.PCIE_PAYLOAD) if link else wire / rail.sharers


def _wire(path: FabricPath, due: Mapping[str, Expected]) -> Ceiling | None:
    rates = {host: max(due[host].rate_gbps[0], path.rails[host].wire_gbps) / 8 for host in _with_true_rates(path)}
    fastest = max(rates, key=rates.__getitem__, default=None)
    return Ceiling([Bottleneck("rails", rates[fastest], fastest)]) if fastest and rates[fastest] else None


def _with_true_rates(path: FabricPath) -> list[str]:
    return [host for host in path.rails if (nic := path.nodes[host].nic) and nic.pci_vendor]


def _over_tcp(nodes: list[JobNode]) -> FabricPath:
    """The few hosts that do have rails must not use them with each other, or the figures would not compare."""
    bare = {node.name: replace(node, hardware=replace(node.hardware, rails=[], nic_stack=None)) for node in nodes}
    links = {p.name: Rail(p.interface, 1, "Ethernet", None, None, p.interface, p.address) for p in nodes}
    return FabricPath(Counter(node.interface for node in nodes).most_common(1)[0][0], "mpi", bare, links)


def kinds_of_gpu_host(nodes: list[JobNode]) -> list[list[JobNode]]:
    """Only hosts with the same GPUs can be held to each other's figures."""
    kinds: dict[tuple[str, int], list[JobNode]] = {}
    for node in nodes:
        if node.gpus:
            kinds.setdefault((node.hardware.gpus[0].device_id, node.gpus), []).append(node)
    return list(kinds.values())


def of_each_host(nodes: list[JobNode], suffix: str) -> FabricPath:
    job, usual = _gpu_job(nodes, GPU_BYTES), gpus.board_busbw(nodes[0], nodes[0].gpus)
    return FabricPath(f"all-reduce (host{suffix})", job.engine, _by_name(nodes), {}, usual, job, in_pairs=False)


def of_gpu_pairs(nodes: list[JobNode], suffix: str, due: Mapping[str, Expected], inside: float | None) -> FabricPath:
    """`inside` is what a host's GPUs reach among themselves."""
    job = _gpu_job(nodes, GPU_BYTES if all(node.rails for node in nodes) else GPU_TCP_BYTES)
    links = ceiling.of_links(job, nodes, due)
    top = links and links.with_single_hosts({nodes[0].name: inside} if inside else {}, nodes[0].gpus)
    return FabricPath(
        f"all-reduce (pair{suffix})", job.engine, _by_name(nodes), {}, top.busbw if top else None, job, ceiling=top
    )


def _gpu_job(nodes: list[JobNode], size: int) -> Job:
    job = BenchRequest(iterations=10, warmups=2, seconds=GPU_SECONDS, algorithm="Ring").job_for(nodes)
    return job.at(min(size, job.max_bytes))


def _by_name(nodes: list[JobNode]) -> dict[str, JobNode]:
    return {node.name: node for node in nodes}
