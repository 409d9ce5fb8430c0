"""What is wrong with a host even if all the others are the same."""

from collections.abc import Iterator

from railup.hardware import boards, pcie
from railup.hardware.rails import rail_health
from railup.hardware.rails.rail_choice import Choice
from railup.model.hardware import PciDevice
from railup.stacks.base import GpuStack, NicStack, Note, Rail, Reasoned
from railup.stacks.facts import HardwareFacts

ACS_REDIRECTS = 0b1101  # source validation, and the redirection of requests and of completions
PCIE_1 = 2.5  # GT/s
MOVE_IT = "Have the machine moved to another physical host, or that host's card reseated."


def check(
    facts: HardwareFacts, gpu: GpuStack | None, nic: NicStack | None, choice: Choice, rails: list[Rail], env: Reasoned
) -> list[Note]:
    gpus = gpu.find(facts) if gpu else []
    cards = {port["device"]: port["pci"] for port in choice.meant if port["pci"]}
    is_hosted = bool(nic and (nic.advice or (facts.system["virtual"] and nic.pci_vendor)))
    return [
        *of_gpus(facts, gpu),
        *(gpu.check_gpudirect(facts, nic) if gpu else []),
        *(nic.check(facts, rails, env) if nic else []),
        *([] if is_hosted else _acs(facts, gpus, list(cards.values()))),
        *_links(gpus, cards, is_hosted or facts.system["virtual"]),
        *rail_health.check(facts, nic, choice, rails),
    ]


def of_gpus(facts: HardwareFacts, gpu: GpuStack | None) -> list[Note]:
    """What the GPUs themselves show, whatever the rails."""
    return [*gpu.check(facts), *_memory_errors(facts, gpu)] if gpu else []


def _memory_errors(facts: HardwareFacts, stack: GpuStack) -> Iterator[Note]:
    for address in (gpu["address"] for gpu in stack.find(facts)):
        said = facts.survey["gpu"]["devices"].get(address, {})
        if count := said.get("uncorrected_errors"):
            evidence = f"The GPU at {address} has had uncorrected memory errors since its driver was loaded: {count}."
            fix = "Reset the GPU or reboot the host, so that the bad memory is retired. Replace it if more follow."
            yield Note("gpu-memory-errors", "error", evidence, fix).about(address)
        if said.get("remap_failed"):
            evidence = f"The GPU at {address} has failed to retire bad memory."
            fix = stack.remap_fix
            yield Note("gpu-memory-errors", "error", evidence, fix).about(address)


def redirecting(devices: list[PciDevice]) -> list[str]:
    """The ports above them that have ACS on. Root ports do not count: traffic there is at the processor already."""
    ports = (bridge for device in devices for bridge in device["bridges"][1:])
    return sorted({bridge["address"] for bridge in ports if (bridge["acs"] or 0) & ACS_REDIRECTS})


def _acs(facts: HardwareFacts, gpus: list[PciDevice], cards: list[PciDevice]) -> Iterator[Note]:
    ports = redirecting(gpus + cards)
    if gpus and ports and not facts.system["virtual"]:
        yield Note(
            "acs-enabled",
            "warning",
            f"ACS is on at the PCIe switch ports {', '.join(ports)}, which sends GPUDirect traffic through the"
            " processor: a job runs slowly, hangs, or fails with a local protection error.",
            "Unless the host runs virtual machines, turn ACS off in its firmware, with railup_disable_acs, or until"
            " the next boot with `setpci -s ADDRESS ECAP_ACS+0x6.w=0000`. That weakens the isolation between devices.",
        ).about(*ports)


def _links(gpus: list[PciDevice], cards: dict[str, PciDevice], is_hosted: bool) -> Iterator[Note]:
    """An idle GPU lowers its link's speed to save power, so only the width counts there."""
    degraded: dict[pcie.Link, dict[str, str]] = {}  # the devices behind each link, and their names in words
    for name, card in cards.items():
        for link in pcie.links(card):
            if link.current.bandwidth < link.capable.bandwidth:
                degraded.setdefault(link, {})[name] = name
    for gpu in (gpu for gpu in gpus if not boards.is_on_chip(gpu["vendor"], gpu["device"])):
        for link in pcie.links(gpu):
            if link.current.width < link.capable.width and not _is_placeholder(gpu, link):
                degraded.setdefault(link, {})[gpu["address"]] = f"the GPU at {gpu['address']}"
    for link, users in degraded.items():
        evidence = (
            f"The PCIe link of {link.address} runs at {link.current}, and is capable of {link.capable}."
            f" It serves {', '.join(users.values())}."
        )
        fix = "Power the host off, and reseat the card and its riser."
        yield Note("pcie-degraded", "warning", evidence, MOVE_IT if is_hosted else fix).about(*users)


def _is_placeholder(gpu: PciDevice, link: pcie.Link) -> bool:
    """No GPU on a real link has PCIe 1 for its best."""
    return bool(link.address == gpu["address"] and gpu["link"]["max_speed"] == PCIE_1)
