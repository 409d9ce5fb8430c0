"""What GPUs of each kind can do."""

import math

from railup.launch.job import Place

PCIE_PAYLOAD = 0.9  # the share of a link that packets of 256 bytes leave for data
_GEN3, _GEN4, _GEN5 = 15.75, 31.51, 63.02  # GB/s over 16 lanes
# By the start of the architecture's name. Newer GPUs are taken to keep up with their hosts' NICs.
LINKS = {"7.": _GEN3, "8.": _GEN4, "9.": _GEN5, "gfx90": _GEN4, "gfx94": _GEN5}

# The all-reduce of a whole board under Ring, in GB/s, by PCI id. docs/benchmark.md gives the sources.
BOARD = 8
BOARD_BUSBW = {
    **dict.fromkeys(("20b0", "20b2"), 235),  # A100
    "20f3": 157,  # A800
    "2324": 164,  # H800
    **dict.fromkeys(("2330", "2335", "2329", "232c"), 370),  # H100, H200 and H20
    "2901": 647,  # B200
    **dict.fromkeys(("74a1", "74b5", "74a5", "74b9"), 314),  # MI300X and MI325X, each with its virtual function
    **dict.fromkeys(("75a0", "75b0", "75a3", "75b3"), 304),  # MI350X and MI355X, likewise
}


def link_busbw(place: Place) -> float | None:
    """What one GPU's own PCIe link can carry."""
    architecture = next((gpu.architecture for gpu in place.node.gpus), None) or ""
    return next((link * PCIE_PAYLOAD for start, link in LINKS.items() if architecture.startswith(start)), None)


def share_host_memory(place: Place) -> bool:
    stack = place.node.gpu
    return bool(stack and any(gpu.device_id in stack.boards.on_chip for gpu in place.node.gpus))


def board_busbw(place: Place, ranks: int) -> float | None:
    given: float | None = place.settings.get("railup_single_host_busbw")
    return given or (BOARD_BUSBW.get(place.node.gpus[0].device_id) if ranks == BOARD else None)


def rails_in_reach(place: Place, ranks: int, rails: int | None = None) -> int:
    """How many rails this many ranks keep busy: their GPUs' share, and no more than those GPUs' links can feed."""
    rails = rails or len(place.rails)
    share = math.ceil(rails * ranks / max(place.gpus, ranks))
    link, rate = link_busbw(place), max((rail.rate_gbps or 0 for rail in place.rails), default=0)
    return min(share, ranks * max(1, int(link * 8 / rate))) if link and rate else share
