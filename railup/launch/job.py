"""One run of a benchmark's program, and the hosts that it runs on."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from railup import stacks
from railup.model.settings import Settings
from railup.settings import effective
from railup.stacks.base import NicStack, Rail

if TYPE_CHECKING:
    from railup.hardware.host_hardware import HostHardware

ELEMENT_BYTES = 4
FACTOR = 2
# In these every host sends alike, and over all of its rails.
EVEN_COLLECTIVES = ("all_reduce", "all_gather", "reduce_scatter")
COLLECTIVES = (*EVEN_COLLECTIVES, "broadcast", "reduce", "alltoall", "gather", "scatter", "sendrecv", "hypercube")


@dataclass(frozen=True)
class JobNode:
    name: str  # as the user knows the host
    hostname: str  # as its ranks print it
    address: str
    interface: str
    hardware: "HostHardware"
    settings: Settings = field(default_factory=lambda: effective({}, {}))
    shared_interface: bool = False  # the interface has other addresses too

    @property
    def nic(self) -> NicStack | None:
        return self.hardware.nic

    @property
    def rails(self) -> list[Rail]:
        return self.hardware.rails

    @property
    def gpus(self) -> int:
        found = len(self.hardware.gpus)
        return min(found, self.settings.get("railup_gpu_count") or found)

    def for_image(self, image: str) -> "JobNode":
        return replace(self, hardware=self.hardware.for_image(image))


@dataclass(frozen=True)
class Job:
    engine: str = "mpi"  # the library that moves the data: mpi, gloo, or a GPU stack's
    torch: bool = False  # PyTorch drives it
    collective: str = "all_reduce"
    min_bytes: int = 8
    max_bytes: int = 32 << 20
    iterations: int = 10
    warmups: int = 1
    ranks_per_host: int | None = None  # None is one a GPU, or one a host for the engines that use no GPU
    seconds: float = 600
    algorithm: str | None = None  # NCCL_ALGO; None leaves the choice to the library

    @property
    def on_gpus(self) -> bool:
        return self.engine in stacks.engines()

    @property
    def is_even(self) -> bool:
        return self.collective in EVEN_COLLECTIVES

    @property
    def is_ring(self) -> bool:
        return (self.algorithm or "").lower() == "ring"

    def ranks_on(self, node: JobNode) -> int:
        return self.ranks_per_host or (node.gpus if self.on_gpus else 1)

    def ranks(self, nodes: list[JobNode]) -> int:
        return sum(map(self.ranks_on, nodes))

    @property
    def sizes(self) -> list[int]:
        """The rows that a whole run prints. Only the mpi engine takes a last, shorter step."""
        sizes = [self.min_bytes]
        while sizes[-1] * FACTOR <= self.max_bytes or (self.engine == "mpi" and sizes[-1] < self.max_bytes):
            sizes.append(min(sizes[-1] * FACTOR, self.max_bytes))
        return [size - size % ELEMENT_BYTES for size in sizes]

    def at(self, size: int) -> "Job":
        return replace(self, min_bytes=size, max_bytes=size)

    @property
    def flags(self) -> list[str]:
        values = {"-b": self.min_bytes, "-e": self.max_bytes, "-f": FACTOR, "-n": self.iterations, "-w": self.warmups}
        return [word for flag, value in values.items() for word in (flag, str(value))]

    @property
    def program(self) -> list[str]:
        """What each rank runs under an MPI launcher."""
        if self.on_gpus:
            return [f"{self.collective}_perf", *self.flags, "-g", "1", "-c", "1"]
        return ["railup-allreduce", *self.flags]


def over_rdma(nodes: list[JobNode]) -> bool:
    return len(nodes) > 1 and all(node.rails for node in nodes)
