"""How many rails make a set, and which of the odd ports belong to it."""

from collections import Counter
from collections.abc import Sequence

from railup.hardware import pcie
from railup.hardware.rails.ports import has_link, rate_of
from railup.hardware.rails.wires import WiredPort
from railup.model.hardware import RdmaPort

LEAST_PORTS_OF_A_FABRIC = 4


def fits(rails: int, gpus: int) -> bool:
    """Hosts are built with so many GPUs to a rail, or so many rails to a GPU."""
    return gpus > 0 and (gpus % rails == 0 or rails % gpus == 0)


def usual(counts: list[int]) -> int:
    return max(counts, key=lambda count: (counts.count(count), count))


def is_fabric(ports: Sequence[RdmaPort], gpus: int) -> bool:
    """Nobody builds in so many for spares."""
    return len(ports) >= max(gpus, LEAST_PORTS_OF_A_FABRIC)


def beside_lone_gpus(good: list[WiredPort], suspects: list[WiredPort]) -> list[WiredPort]:
    """Those on a switch that has fewer rails than most. A slower port never stands in for a dark one."""
    served = Counter(pcie.switch_of(port["pci"]) for port in good)
    most, wanted = usual(list(served.values())), []
    fastest = max(map(rate_of, good))
    for port in sorted(suspects, key=lambda port: has_link(port) and rate_of(port) < fastest):
        served[pcie.switch_of(port["pci"])] += 1
        if served[pcie.switch_of(port["pci"])] <= most:
            wanted.append(port)
    return wanted


def completing(good: int, suspects: list[WiredPort], gpus: int) -> list[WiredPort]:
    """With no tree to go by: as many as make a number of rails that suits the GPUs."""
    counts = [count for count in range(len(suspects) + 1) if fits(good + count, gpus)]
    return suspects[: max((count for count in counts if good + count <= gpus), default=min(counts, default=None))]
