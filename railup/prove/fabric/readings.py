"""What was measured on one rail, and what it shows."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from railup.findings import Finding
from railup.prove.fabric.pairing import Group


@dataclass(frozen=True)
class Reading:
    hosts: Group
    bandwidth: float  # GB/s in the slower direction; 0 if the test failed
    detail: str = ""
    fault: Finding | None = None  # why it failed


def failed(hosts: Group, fault: Finding) -> Reading:
    return Reading(hosts, 0.0, fault.evidence, fault)


class Readings:
    """A test is as slow as its slowest part, and noise slows it further. So only a host's best figure counts."""

    def __init__(self) -> None:
        self.all: list[Reading] = []
        self.of_host: dict[str, list[Reading]] = defaultdict(list)
        self.best_of_group: dict[frozenset[str], Reading] = {}

    def add(self, readings: Iterable[Reading]) -> None:
        for reading in readings:
            self.all.append(reading)
            for host in reading.hosts:
                self.of_host[host].append(reading)
            if reading.bandwidth >= self.best(*reading.hosts):
                self.best_of_group[frozenset(reading.hosts)] = reading

    def best(self, *group: str) -> float:
        reading = self.best_of_group.get(frozenset(group))
        return reading.bandwidth if reading else 0.0

    def best_with(self, host: str) -> float:
        return max((reading.bandwidth for reading in self.of_host[host]), default=0.0)

    def have_met(self, one: str, other: str) -> bool:
        return frozenset((one, other)) in self.best_of_group

    def fastest(self) -> Reading:
        return max(self.all, key=lambda reading: reading.bandwidth)

    def typical(self) -> float:
        """The upper quartile of the hosts that work. The median is a slow one once a quarter drag their partners."""
        figures = sorted(self.of_working_hosts(), reverse=True)
        return figures[(len(figures) - 1) // 4] if figures else 0.0

    def of_working_hosts(self) -> list[float]:
        return list(filter(None, map(self.best_with, self.of_host)))


@dataclass
class SearchResult:
    readings: Readings = field(default_factory=Readings)
    rounds: int = 0
    typical: float = 0.0  # a healthy test's figure
    good: list[str] = field(default_factory=list)
    suspects: list[str] = field(default_factory=list)
    unproven: list[str] = field(default_factory=list)  # never fast, and not to be blamed either
    widespread: bool = False  # most hosts are slow, so none is a suspect
    links: list[Reading] = field(default_factory=list)  # good hosts that are slow together
    recovered: list[Reading] = field(default_factory=list)  # slow in a round, and well when repeated
    alone: float | None = None  # the fastest pair on a quiet fabric, where the typical one fell short
    repeated: float | None = None  # the fastest pair's figure, where it could not repeat its first
