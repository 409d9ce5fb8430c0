"""The GPU and NIC vendor of each host in a plan."""

from collections import Counter

from railup import stacks
from railup.hardware.vendors import gpu_of, nic_of
from railup.plan.host import Host


def detect(host: Host) -> None:
    facts = host.facts
    with host.noting_faults():
        stacks.require(host.settings["railup_required_stacks"])
    if stacks.lacking(host.settings["railup_required_stacks"]):
        return
    with host.noting_faults():
        host.gpu = gpu_of(facts)
    with host.noting_faults():
        host.nic = nic_of(facts)


def expected_gpus(host: Host) -> int:
    return (host.settings["railup_gpu_count"] or len(host.gpu.find(host.facts))) if host.gpu else 0


def refuse_mixed_gpus(hosts: list[Host]) -> None:
    """NCCL and RCCL do not talk to each other."""
    vendors = Counter(host.gpu.name for host in hosts if host.gpu)
    for host in hosts:
        if host.gpu and host.gpu.name != (usual := vendors.most_common(1)[0][0]):
            evidence = f"It has {host.gpu.name} GPUs, and other hosts have {usual}."
            host.fault("unsupported-mix", evidence, "Make a cluster for each vendor, with --cluster.")
