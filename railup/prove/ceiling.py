"""The most that a ring can carry: the least of the rails' rates, their PCIe paths and the inside of a host."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from railup.launch.job import Job, JobNode, over_rdma
from railup.prove import expected, gpus
from railup.prove.expected import Expected

WORDS = {"rails": "the rails' rates", "pcie": "the PCIe paths", "single-host": "the single-host bandwidth"}
WELL_ABOVE = 1.1  # times a part


@dataclass(frozen=True)
class Bottleneck:
    name: str
    busbw: float
    host: str  # the weakest
    leeway: float = 1  # how many times this a sound ring may reach

    def __str__(self) -> str:
        return f"{WORDS[self.name]} of {self.host}"


@dataclass(frozen=True)
class Ceiling:
    parts: list[Bottleneck]  # those that are known

    @property
    def limit(self) -> Bottleneck:
        return min(self.parts, key=lambda part: part.busbw)

    @property
    def busbw(self) -> float:
        return self.limit.busbw

    def with_single_hosts(self, figures: Mapping[str, float], ranks: int) -> "Ceiling":
        """Across hosts, one of a ring's hops in each host is the network's, which spares the links inside."""
        leeway = ranks / (ranks - 1) if ranks > 1 else 1
        return Ceiling(self.parts + [replace(part, leeway=leeway) for part in _weakest("single-host", figures)])

    def disproved_by(self, busbw: float) -> Bottleneck | None:
        """The lowest part that a ring with this figure cannot have been held to."""
        wrong = [part for part in self.parts if busbw > WELL_ABOVE * part.leeway * part.busbw]
        return min(wrong, key=lambda part: part.busbw, default=None)


def of_links(job: Job, nodes: list[JobNode], due: Mapping[str, Expected]) -> Ceiling | None:
    """None where no rail with a true rate carries the data. A software device's rate is made up."""
    if not over_rdma(nodes) or job.engine == "gloo" or any(_is_software(node) for node in nodes):
        return None
    rails, paths = {}, {}
    for node in nodes:
        rates = [rate / 8 for rate in expected.rates_due(node, due[node.name])]
        rates = rates if job.on_gpus else rates[:1]
        ranks = job.ranks_per_host or (expected.gpus_due(node, due[node.name]) if job.on_gpus else 1)
        if not all(rates):
            return None
        used = gpus.rails_in_reach(node, ranks, len(rates))
        rails[node.name] = sum(sorted(rates)[-used:])
        link = gpus.link_busbw(node) if job.on_gpus else None
        if limits := [limit for limit in (_paths(node, rates, used), link and link * ranks) if limit]:
            paths[node.name] = min(limits)
    return Ceiling(_weakest("rails", rails) + _weakest("pcie", paths))


def _is_software(node: JobNode) -> bool:
    return bool(node.nic and not node.nic.pci_vendor)


def _paths(node: JobNode, rates: list[float], used: int) -> float | None:
    """By what each link is capable of, not by what it has fallen to. The ports of a card share its link."""
    cards = [(rail.pci_address or rail.device).rpartition(".")[0] or rail.device for rail in node.rails[: len(rates)]]
    ports, capable = Counter(cards), [rail.pcie_capable for rail in node.rails[: len(rates)]]
    if not all(capable) or any(rail.data_direct for rail in node.rails):
        return None
    paths = [(link or 0) * gpus.PCIE_PAYLOAD / ports[card] for link, card in zip(capable, cards, strict=True)]
    paths += [max(paths)] * (len(rates) - len(paths))  # a missing rail's
    if any(path < rate for path, rate in zip(paths, rates, strict=True)):
        paths = list(map(min, paths, rates))  # one link's room to spare does not help another
    return sum(sorted(paths)[-used:])


def _weakest(name: str, figures: Mapping[str, float]) -> list[Bottleneck]:
    host = min(figures, key=figures.__getitem__, default=None)
    return [] if host is None else [Bottleneck(name, round(figures[host], 2), host)]
