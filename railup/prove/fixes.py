"""What to do about a bad run, in the words of the hosts' own GPUs and fabric."""

from railup import stacks
from railup.launch.job import Place

UNKNOWN_TOPOLOGY = "site-topology-unknown"  # the survey's finding, whose fix names the file
DATA_DIRECT = (
    "These NICs need Data Direct to fill their wires: look for `Data Direct DMA Interface is detected` in the ranks'"
    " logs, and else check the NICs' firmware setting, the driver, and the image's rdma-core."
)
BONDS = "On bonds, check that both members carry traffic, and raise NCCL_IB_QPS_PER_CONNECTION if one idles."
FOR_A_WRONG_CEILING = {
    "rails": "Set railup_rail_gbps to a rail's true rate, and list any rail that `survey` left out in railup_rails.",
    "pcie": "Compare the PCIe links in `survey` with the machine's design. --min-busbw sets a minimum of your own.",
    "single-host": "A host was slow when measured alone. Run it again on idle hosts, or set railup_single_host_busbw.",
}


def for_no_gpudirect(places: list[Place]) -> str:
    return " ".join([*_topology(places), stacks.gpus()[places[0].node.gpu_vendor or ""].gpudirect_fix])


def for_low_bandwidth(places: list[Place], on_gpus: bool) -> str:
    causes = known_causes(places) if on_gpus else []
    return " ".join([*causes, "`check-fabric` names a slow host or rail.", places[0].node.advice.host])


def for_slow_gpu_traffic(places: list[Place]) -> str:
    return " ".join([*known_causes(places), places[0].node.advice.host])


def known_causes(places: list[Place]) -> list[str]:
    """What most often slows the GPUs' traffic on hosts like these, though each rail is sound."""
    rails = [rail for place in places for rail in place.rails]
    kinds = {DATA_DIRECT: any(rail.data_direct for rail in rails), BONDS: any(rail.bond_members > 1 for rail in rails)}
    return _topology(places) + [cause for cause, applies in kinds.items() if applies]


def _topology(places: list[Place]) -> list[str]:
    fixes = [finding.fix for place in places for finding in place.node.findings if finding.id == UNKNOWN_TOPOLOGY]
    return [f"A virtual machine like this most likely needs a topology file. {fix}" for fix in fixes[:1]]


def gpu_links(place: Place) -> str:
    return (place.node.gpu or stacks.usual_gpu()).links


def gpu_selectors(place: Place) -> str:
    return (place.node.gpu or stacks.usual_gpu()).selectors
