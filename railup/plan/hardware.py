"""Which vendors' hardware a host has: found on the PCI bus, so drivers may be absent, unless a setting says."""

from collections import Counter

from railup import stacks
from railup.plan import rails
from railup.plan.host import Host
from railup.stacks.base import GpuStack, NicStack
from railup.stacks.facts import Facts, Unsupported


def detect(host: Host) -> None:
    facts = host.facts
    with host.noting_faults():
        host.gpu = _gpu(facts)
    with host.noting_faults():
        host.nic = _nic(facts)


def expected_gpus(host: Host) -> int:
    return (host.settings["railup_gpu_count"] or len(host.gpu.find(host.facts))) if host.gpu else 0


def refuse_mixed_gpus(hosts: list[Host]) -> None:
    """NCCL and RCCL do not talk to each other."""
    vendors = Counter(host.gpu.name for host in hosts if host.gpu)
    for host in hosts:
        if host.gpu and host.gpu.name != (usual := vendors.most_common(1)[0][0]):
            evidence = f"It has {host.gpu.name} GPUs, and other hosts have {usual}."
            host.fault("unsupported-mix", evidence, "Make a cluster for each vendor, with --cluster.")


def _gpu(facts: Facts) -> GpuStack | None:
    chosen = facts.setting("gpu")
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
    if not found and facts.setting("gpu_count"):
        raise Unsupported("railup_gpu_count is set, and the PCI bus has no GPU.", "Check `lspci`.", "no-gpu")
    return found[0] if found else None


def _nic(facts: Facts) -> NicStack | None:
    """The vendor of the rails, which need not be that of the front-end NIC."""
    chosen = facts.setting("nic")
    if chosen != "auto":
        return stacks.nics().get(chosen)

    def weight(stack: NicStack) -> tuple[int, int, int]:
        ports = [port for port in facts.survey["rdma"]["ports"] if stack.owns(port) and not port["manages_nvlink"]]
        cards = stack.find(facts) or [port["pci"] for port in ports if port["pci"]]
        return sum(rails.is_near_gpu(facts, card) for card in cards), len(cards), len(ports)

    best = max(stacks.nics().values(), key=weight)
    if facts.setting("rails") and not any(weight(best)):
        raise Unsupported("railup_rails is set, and the host has no RDMA NIC.", "Check `lspci`.", "no-rdma-device")
    return best if any(weight(best)) else None
