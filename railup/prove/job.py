"""What a benchmark is asked to do, and where."""

from dataclasses import dataclass, field, replace
from typing import Any

from railup.errors import InputError
from railup.stacks.base import NicStack, Rail

ELEMENT_BYTES = 4
MOST_BYTES = ELEMENT_BYTES * (2**31 - 1)  # MPI counts elements in an int
FACTOR = 2

# The result's keys before, or without, a run.
NOTHING_MEASURED: dict[str, Any] = {
    "verdict": "fail",
    "status": "done",
    "engine": "mpi",
    "transport": "unknown",
    "hosts": [],
    "ranks": 0,
    "rows": [],
    "avg_busbw": None,
    "peak_busbw": None,
    "ceiling_busbw": None,
    "evidence": [],
    "log": None,
}


@dataclass(frozen=True)
class Job:
    min_bytes: int = 8
    max_bytes: int = 32 << 20
    iterations: int = 10
    ranks_per_host: int = 1
    seconds: float = 600
    sizes_given: bool = False

    def __post_init__(self) -> None:
        if min(self.min_bytes, self.max_bytes) < ELEMENT_BYTES or self.max_bytes > MOST_BYTES:
            raise InputError(
                "The mpi engine takes sizes from 4 bytes to under 8G.", "Change --min-bytes or --max-bytes."
            )
        if self.min_bytes > self.max_bytes:
            cause = f"--min-bytes ({self.min_bytes}) is above --max-bytes ({self.max_bytes})."
            raise InputError(cause, "Swap them, or give just one.")

    def suited_to(self, places: list["Place"]) -> "Job":
        limits = [place.nic.default_max_bytes for place in places if place.nic and place.nic.default_max_bytes]
        return self if self.sizes_given or not limits else replace(self, max_bytes=max(self.min_bytes, min(limits)))

    @property
    def sizes(self) -> list[int]:
        """The rows that a whole run prints."""
        sizes = [self.min_bytes]
        while sizes[-1] < self.max_bytes:
            sizes.append(min(sizes[-1] * FACTOR, self.max_bytes))
        return [size - size % ELEMENT_BYTES for size in sizes]


@dataclass(frozen=True)
class Place:
    name: str  # as the user knows the host
    hostname: str  # its container's
    address: str
    interface: str
    shared_interface: bool = False  # the interface has other addresses too
    has_rdma: bool = False
    nic: NicStack | None = None
    rails: list[Rail] = field(default_factory=list)


def over_rdma(places: list[Place]) -> bool:
    return len(places) > 1 and all(place.rails for place in places)
