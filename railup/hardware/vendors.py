"""Which vendors' hardware a host has: found on the PCI bus, so drivers may be absent, unless a setting says."""

from railup import stacks
from railup.hardware import overrides, pcie
from railup.hardware.rails import kinds
from railup.hardware.rails.ports import address_of, card_of, has_link, is_front, is_infiniband, name_of, rate_of
from railup.model.hardware import PciDevice, RdmaPort
from railup.stacks.base import GpuStack, NicStack
from railup.stacks.facts import HardwareFacts, Unsupported

NEAR_WEIGHT = 4  # how much more a NIC counts for if it shares a PCIe switch with a GPU
GPU_CLASSES, ACCELERATOR_CLASS = ("0302", "0380"), "12"
EMULATED = ("1234", "15ad", "1af4", "1b36")  # the vendors of QEMU's, VMware's, virtio's and QXL's screens


def gpus_on_bus(facts: HardwareFacts) -> int:
    """Of any vendor, with a driver or none, whatever railup_gpu says. Beside known GPUs an accelerator is an FPGA."""
    known = [gpu for stack in stacks.gpus().values() for gpu in stack.find(facts)]
    classes = GPU_CLASSES if known else (*GPU_CLASSES, ACCELERATOR_CLASS)
    vendors = {device["vendor"] for device in facts.survey["pci"]} - set(EMULATED)
    others = [card for vendor in vendors for card in facts.pci(vendor, *classes) if not _is_built_in(facts, card)]
    return len(pcie.without_displays(known + [card for card in others if card not in known]))


def _is_built_in(facts: HardwareFacts, card: PciDevice) -> bool:
    """Intel's processors have their own graphics on the first bus."""
    return card["vendor"] == "8086" and card["address"].startswith("0000:00:") and not facts.system["virtual"]


def gpu_of(facts: HardwareFacts) -> GpuStack | None:
    chosen = facts.settings["railup_gpu"]
    if chosen != "auto":
        stack = stacks.gpus().get(chosen)
        if stack and not stack.find(facts):
            raise Unsupported(f"railup_gpu is {chosen}, and the PCI bus has no such GPU.", "Check `lspci`.", "no-gpu")
        return stack
    found = [stack for stack in stacks.gpus().values() if stack.find(facts)]
    if len(found) > 1:
        raise Unsupported(
            f"The host has both {' and '.join(stack.name for stack in found)} GPUs.", "Set railup_gpu to one."
        )
    if not found and facts.settings["railup_gpu_count"]:
        raise Unsupported("railup_gpu_count is set, and the PCI bus has no GPU.", "Check `lspci`.", "no-gpu")
    return found[0] if found else None


def nic_of(facts: HardwareFacts) -> NicStack | None:
    """The vendor of the rails, which need not be that of the front-end NIC."""
    chosen = facts.settings["railup_nic"]
    if chosen != "auto":
        return stacks.nics().get(chosen)

    ports = facts.survey["rdma"]["ports"]
    weights = {stack: _weight(facts, stack, ports) for stack in stacks.nics().values()}
    best = max(weights, key=weights.__getitem__)
    if facts.settings["railup_rails"] and not any(weights[best]):
        raise Unsupported("railup_rails is set, and the host has no RDMA NIC.", "Check `lspci`.", "no-rdma-device")
    return best if any(weights[best]) else None


def _weight(facts: HardwareFacts, stack: NicStack, ports: list[RdmaPort]) -> tuple[bool, float, float, int, int]:
    """Whether the user names a port of its; its bandwidth; that on the default route; how many cards and ports it has.

    A card with no driver yet, and a dead port beside a GPU, are taken to be as fast as the host's best.
    """
    fastest = max(map(rate_of, ports), default=0) or 1
    own = [port for port in ports if stack.owns(port) and not port["manages_nvlink"]]
    bare = [card for card in stack.find(facts) if card["address"] not in map(address_of, ports)]
    usable = [port for port in ports if port["pci"] and not port["manages_nvlink"] and not is_front(facts, port)]
    off, rivals = [port for port in usable if port in own], [port for port in usable if port not in own]
    rivals = list(filter(has_link, rivals))
    if any(map(is_infiniband, rivals)):
        off, dark = [] if kinds.is_idle(facts, off) else off, 0.0
    else:
        # Several dark cards, where nothing else could be the rails, need no other sign.
        is_all_there_is = not rivals and len(set(map(card_of, off))) > 1
        dark = max(kinds.dark_gbps(facts, off), is_all_there_is * kinds.FABRIC_GBPS)
    offers = [(card, max(fastest, kinds.FABRIC_GBPS * kinds.is_infiniband_card(card))) for card in bare if not own]
    offers += [
        (card, rate_of(port) or fastest * pcie.is_near_gpu(facts, card)) for port in off if (card := port["pci"])
    ]
    bandwidth = sum(rate * (NEAR_WEIGHT if pcie.is_near_gpu(facts, card) else 1) for card, rate in offers)
    front = max((rate_of(port) for port in own if port["pci"] and is_front(facts, port)), default=0)
    over_side_ports = min(front / kinds.SIDE_SHARE, kinds.FABRIC_GBPS / 2)
    cards = len(bare) + sum(bool(port["pci"]) for port in own)
    return any(_is_named(facts, port) for port in own), max(bandwidth, dark, over_side_ports), front, cards, len(own)


def _is_named(facts: HardwareFacts, port: RdmaPort) -> bool:
    if named := facts.settings["railup_rails"]:
        return port["device"] in named or name_of(port) in named
    listed = overrides.given(facts).get("NCCL_IB_HCA")
    return bool(listed and overrides.selects(listed, port["device"], port["port"]))
