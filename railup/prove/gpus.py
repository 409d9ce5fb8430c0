"""What GPUs of each kind can do."""

import math

from railup.launch.job import JobNode

PCIE_PAYLOAD = 0.9  # the share of a link that packets of 256 bytes leave for data
BOARD = 8  # the GPUs of a whole one


def link_busbw(node: JobNode) -> float | None:
    """What one GPU's own PCIe link can carry."""
    architecture = next((gpu.architecture for gpu in node.hardware.gpus), None) or ""
    links = node.hardware.gpu.pcie_links if node.hardware.gpu else {}
    return next((link * PCIE_PAYLOAD for start, link in links.items() if architecture.startswith(start)), None)


def share_host_memory(node: JobNode) -> bool:
    stack = node.hardware.gpu
    return bool(stack and any(gpu.device_id in stack.boards.on_chip for gpu in node.hardware.gpus))


def board_busbw(node: JobNode, ranks: int) -> float | None:
    given: float | None = node.settings.get("railup_single_host_busbw")
    stack = node.hardware.gpu
    return given or (stack.boards.busbw.get(node.hardware.gpus[0].device_id) if stack and ranks == BOARD else None)


def rails_in_reach(node: JobNode, ranks: int, rails: int | None = None) -> int:
    """How many rails this many ranks keep busy: their GPUs' share, and no more than those GPUs' links can feed."""
    rails = rails or len(node.rails)
    share = math.ceil(rails * ranks / max(node.gpus, ranks))
    link, rate = link_busbw(node), max((rail.rate_gbps or 0 for rail in node.rails), default=0)
    return min(share, ranks * max(1, int(link * 8 / rate))) if link and rate else share
