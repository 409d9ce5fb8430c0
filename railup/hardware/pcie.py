"""The PCIe tree: how close two devices are, and what the links between them can carry."""

from dataclasses import dataclass
from itertools import zip_longest

from railup import stacks
from railup.hardware import boards
from railup.model.hardware import PciDevice, PciLink
from railup.stacks.facts import HardwareFacts

SWITCH_DEPTH, switch_of = boards.SWITCH_DEPTH, boards.switch_of
CLOSENESS = ("PIX", "PXB", "PHB", "NODE", "SYS")  # NCCL's words, nearest first


@dataclass(frozen=True)
class Mode:
    speed: float  # GT/s
    width: int

    @property
    def bandwidth(self) -> float:
        """GB/s one way, less the line code."""
        code = 8 / 10 if self.speed < 8 else 128 / 130 if self.speed < 64 else 242 / 256
        return round(self.speed * code * self.width / 8, 2)

    def __str__(self) -> str:
        return f"{self.speed:g} GT/s x{self.width}"


@dataclass(frozen=True)
class Link:
    address: str  # of its lower end
    current: Mode
    capable: Mode  # the best that both ends offer


def gpus_of(facts: HardwareFacts) -> list[PciDevice]:
    """Those of any vendor, whatever `railup_gpu` says."""
    known = stacks.gpus().values()
    found = [gpu for stack in known for gpu in facts.pci(stack.pci_vendor, *stack.pci_classes)]
    return without_displays(
        found or [gpu for stack in known for gpu in facts.pci(stack.pci_vendor, *stack.display_classes)]
    )


def without_displays(gpus: list[PciDevice]) -> list[PciDevice]:
    """A VGA card beside compute GPUs of another model drives a screen."""
    models = {gpu["device"] for gpu in gpus if not gpu["class"].startswith("0300")}
    return [gpu for gpu in gpus if gpu["device"] in models] or gpus


def gpus_due(facts: HardwareFacts) -> int:
    """With those that have left the bus, so that their rails are still taken for rails."""
    count, stated = len(gpus_of(facts)), facts.settings["railup_gpu_count"]
    return count + (0 if stated and stated <= count else boards.modules_missing(facts))


def is_near_gpu(facts: HardwareFacts, card: PciDevice | None) -> bool:
    return switch_of(card) in {switch_of(gpu) for gpu in gpus_of(facts)} - {None}


def shared_depth(one: PciDevice, other: PciDevice) -> int:
    return len(set(one["path"]) & set(other["path"]))


def closeness(one: PciDevice, other: PciDevice) -> str:
    shared = shared_depth(one, other)
    if shared >= SWITCH_DEPTH:
        return "PIX" if max(len(one["path"]), len(other["path"])) <= shared + 2 else "PXB"
    if shared:
        return "PHB"
    return "NODE" if one.get("numa_node") is not None and one["numa_node"] == other.get("numa_node") else "SYS"


def nearest(card: PciDevice, gpus: list[PciDevice]) -> list[PciDevice]:
    """All the GPUs that are equally near."""
    ranks = [CLOSENESS.index(closeness(card, gpu)) for gpu in gpus]
    return [gpu for gpu, rank in zip(gpus, ranks, strict=True) if rank == min(ranks)]


def links(card: PciDevice, below: int = 0) -> list[Link]:
    """Those that the host describes, from the card upwards, as far as the first `below` parts of its path.

    Bridges come in pairs of a switch's upstream and downstream ports, and no link lies between those two.
    """
    ends: list[PciLink] = [*card["bridges"], card["link"]][max(below - 1, 0) :][::-1]
    return [link for lower, upper in zip_longest(ends[::2], ends[1::2]) if (link := _link(lower, upper))]


def capable(card: PciDevice | None) -> float | None:
    """GB/s, of the narrowest link between the card and the processor."""
    return min((link.capable.bandwidth for link in links(card)), default=None) if card else None


def _link(lower: PciLink, upper: PciLink | None) -> Link | None:
    now, most = (
        _mode(lower["current_speed"], lower["current_width"]),
        _mode(lower["max_speed"], lower["max_width"]),
    )
    if not now or not most:
        return None
    offered = _mode(upper["max_speed"], upper["max_width"]) if upper else None
    # A hypervisor's made-up port may claim less than the link is doing.
    if offered and offered.speed >= now.speed and offered.width >= now.width:
        most = Mode(min(most.speed, offered.speed), min(most.width, offered.width))
    return Link(lower["address"], now, most)


def _mode(speed: float | None, width: int | None) -> Mode | None:
    return Mode(speed, width) if speed and width else None
