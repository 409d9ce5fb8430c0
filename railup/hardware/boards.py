"""What a GPU's PCI id tells of the machine around it."""

from collections import Counter, defaultdict

from railup import stacks
from railup.model.hardware import PciDevice
from railup.stacks.base import GpuStack
from railup.stacks.facts import HardwareFacts

ON_A_WHOLE_BOARD = 8
SWITCH_DEPTH = 3  # the root complex, a root port, and a switch's upstream port


def modules(facts: HardwareFacts) -> list[PciDevice]:
    """With those that are passed to virtual machines."""
    known = {(stack.pci_vendor, id) for stack in stacks.gpus().values() for id in stack.boards.modules}
    return [device for device in facts.survey["pci"] if (device["vendor"], device["device"]) in known]


def with_switches(facts: HardwareFacts) -> GpuStack | None:
    """The vendor whose switches between GPUs are on the bus."""
    having = (stack for stack in stacks.gpus().values() if stack.boards.switch_class)
    return next((stack for stack in having if facts.pci(stack.pci_vendor, stack.boards.switch_class)), None)


def modules_missing(facts: HardwareFacts) -> int:
    """A GPU that has left the bus shows only in the number of the rest, and in what it leaves behind."""
    count, is_guest = len(modules(facts)), facts.system["virtual"]
    switched = None if is_guest else with_switches(facts)
    if not count:
        if not switched:
            return 0
        own = (device for device in facts.survey["pci"] if device["vendor"] == switched.pci_vendor)
        return 0 if any(device["class"].startswith(switched.pci_classes) for device in own) else ON_A_WHOLE_BOARD
    # A guest with no fabric may have been given any share of a board.
    if is_guest and not facts.survey["rdma"]["ports"]:
        return 0
    is_whole_board = switched or (not is_guest and places(facts, modules(facts)) == ON_A_WHOLE_BOARD)
    return max(ON_A_WHOLE_BOARD if is_whole_board else 1, 1 << (count - 1).bit_length()) - count


def switch_of(card: PciDevice | None) -> str | None:
    """The topmost switch above the card."""
    return str(card["path"][SWITCH_DEPTH - 1]) if card and len(card["path"]) > SWITCH_DEPTH else None


def deserted(facts: HardwareFacts, gpus: list[PciDevice]) -> list[str]:
    """The switches that have the same NICs as a GPU's switch has, and no GPU, not even a guest's."""
    nics: dict[str, list[tuple[str, int]]] = defaultdict(list)
    for card in (port["pci"] for port in facts.survey["rdma"]["ports"]):
        if card and (switch := switch_of(card)):
            nics[switch].append((card["device"], len(card["path"])))
    models = {(gpu["vendor"], gpu["device"]) for gpu in gpus}
    manned = {switch_of(device) for device in facts.survey["pci"] if (device["vendor"], device["device"]) in models}
    beside_gpus = [sorted(nics[switch]) for switch in nics if switch in manned]
    return [switch for switch in nics if switch not in manned and sorted(nics[switch]) in beside_gpus]


def places(facts: HardwareFacts, gpus: list[PciDevice]) -> int:
    """How many GPUs there would be with those switches filled; 0 if there is no such switch."""
    shares, empty = Counter(map(switch_of, gpus)), deserted(facts, gpus)
    return max(shares.values()) * (len(shares) + len(empty)) if empty else 0


def is_on_chip(vendor: str, gpu_id: str) -> bool:
    """Such a GPU shares the processor's memory, and its PCIe link is a placeholder."""
    return any(stack.pci_vendor == vendor and gpu_id in stack.boards.on_chip for stack in stacks.gpus().values())


def has_gpu_on_chip(facts: HardwareFacts) -> bool:
    return any(gpu["device"] in stack.boards.on_chip for stack in stacks.gpus().values() for gpu in stack.find(facts))


def has_data_direct(facts: HardwareFacts, card: PciDevice) -> bool:
    """Whether the GPUs' traffic bypasses the card's link to the processor, or should."""
    return any(
        stack.has_data_direct(facts, card) for stack in stacks.nics().values() if stack.pci_vendor == card["vendor"]
    )
