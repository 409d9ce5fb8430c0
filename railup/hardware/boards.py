"""What a GPU's PCI id tells of the machine around it."""

from collections import Counter, defaultdict

from railup.model.hardware import PciDevice
from railup.stacks.facts import HardwareFacts
from railup.stacks.nvidia.tables import ON_THE_CHIP

# SXM and OAM modules and superchips, which are built in fours and eights, and let out in halves of those.
MODULES = {
    "10de": ("20b0", "20b2", "20f3", "2324", "2329", "232c", "2330", "2335", "2901", "2941", "3182", "31c2", "31c3"),
    "1002": (
        *("7408", "740c", "74a0", "74a1", "74a2", "74a5", "74a8", "74a9", "74b5", "74b6", "74b9", "74bc", "74bd"),
        *("75a0", "75a3", "75b0", "75b3"),
    ),
}
ON_AN_NVSWITCH_BOARD = 8
SWITCH_DEPTH = 3  # the root complex, a root port, and a switch's upstream port
# Beside GB200 and GB300, a ConnectX-8 has a second PCIe link that leads straight to the GPU.
WITH_DATA_DIRECT, CONNECTX_8, DATA_DIRECT_FUNCTION = ("2941", "31c2", "31c3"), "1023", "2100"


def modules(facts: HardwareFacts) -> list[PciDevice]:
    """With those that are passed to virtual machines."""
    return [device for device in facts.survey["pci"] if device["device"] in MODULES.get(device["vendor"], ())]


def modules_missing(facts: HardwareFacts) -> int:
    """A GPU that has left the bus shows only in the number of the rest, and in what it leaves behind."""
    count, is_guest = len(modules(facts)), facts.system["virtual"]
    has_nvswitches = bool(facts.pci("10de", "0680")) and not is_guest
    if not count:
        has_gpus = any(device["vendor"] == "10de" and device["class"][:2] == "03" for device in facts.survey["pci"])
        return ON_AN_NVSWITCH_BOARD if has_nvswitches and not has_gpus else 0
    # A guest with no fabric may have been given any share of a board.
    if is_guest and not facts.survey["rdma"]["ports"]:
        return 0
    is_whole_board = has_nvswitches or (not is_guest and places(facts, modules(facts)) == ON_AN_NVSWITCH_BOARD)
    return max(ON_AN_NVSWITCH_BOARD if is_whole_board else 1, 1 << (count - 1).bit_length()) - count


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


def is_on_chip(gpu_id: str) -> bool:
    """Such a GPU shares the processor's memory, and its PCIe link is a placeholder."""
    return gpu_id in ON_THE_CHIP


def has_gpu_on_chip(facts: HardwareFacts) -> bool:
    return any(is_on_chip(gpu["device"]) for gpu in facts.pci("10de", "03"))


def has_data_direct(facts: HardwareFacts, card: PciDevice) -> bool:
    """Whether the GPUs' traffic bypasses the card's link to the processor, or should."""
    if card["vendor"] != "15b3":
        return False
    if any(device["device"] == DATA_DIRECT_FUNCTION for device in facts.pci("15b3", "")):
        return True
    return card["device"] == CONNECTX_8 and any(gpu["device"] in WITH_DATA_DIRECT for gpu in facts.pci("10de", "03"))
