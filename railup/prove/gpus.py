"""What GPUs of each kind can do."""

import math

from railup.launch.job import Place

PCIE_PAYLOAD = 0.9  # the share of a link that packets of 256 bytes leave for data
BOARD = 8  # the GPUs of a whole one


def link_busbw(place: Place) -> float | None:
    """What one GPU's own PCIe link can carry."""
    architecture = next((gpu.architecture for gpu in place.node.gpus), None) or ""
    links = place.node.gpu.pcie_links if place.node.gpu else {}
    return next((link * PCIE_PAYLOAD for start, link in links.items() if architecture.startswith(start)), None)


def share_host_memory(place: Place) -> bool:
    stack = place.node.gpu
    return bool(stack and any(gpu.device_id in stack.boards.on_chip for gpu in place.node.gpus))


def board_busbw(place: Place, ranks: int) -> float | None:
    given: float | None = place.settings.get("railup_single_host_busbw")
    stack = place.node.gpu
    return given or (stack.boards.busbw.get(place.node.gpus[0].device_id) if stack and ranks == BOARD else None)


def rails_in_reach(place: Place, ranks: int, rails: int | None = None) -> int:
    """How many rails this many ranks keep busy: their GPUs' share, and no more than those GPUs' links can feed."""
    rails = rails or len(place.rails)
    share = math.ceil(rails * ranks / max(place.gpus, ranks))
    link, rate = link_busbw(place), max((rail.rate_gbps or 0 for rail in place.rails), default=0)
    return min(share, ranks * max(1, int(link * 8 / rate))) if link and rate else share
