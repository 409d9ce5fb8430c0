"""Which kind of port a host's rails are. A kind is a link layer and a model."""

from collections import defaultdict
from collections.abc import Sequence

from railup.hardware import pcie
from railup.hardware.rails.ports import card_of, has_address, has_link, is_infiniband, model_of, rate_of
from railup.hardware.rails.sets import is_fabric
from railup.model.hardware import PciDevice, RdmaPort
from railup.stacks.facts import HardwareFacts

FABRIC_GBPS = 100  # slower Ethernet beside GPUs is seldom meant for them
SIDE_SHARE = 4  # a side network has at most one part in so many of the default route's rate


def kind_of(port: RdmaPort) -> tuple[str, str]:
    return port["link_layer"], model_of(port)


def is_infiniband_card(card: PciDevice) -> bool:
    """Its PCI class tells, with or without a driver."""
    return bool(card["class"].startswith("0207"))


def was_meant(facts: HardwareFacts, port: RdmaPort) -> bool:
    """A sign of use that outlasts the link. InfiniBand on a GPU host is there for the GPUs."""
    return has_address(facts, port) or (is_infiniband(port) and bool(pcie.gpus_of(facts)))


def dark_gbps(facts: HardwareFacts, ports: Sequence[RdmaPort]) -> float:
    """What dead cards count for, so that a side network does not stand in for them."""
    cards = {card_of(port) for port in ports if was_meant(facts, port)}
    cards -= {card_of(port) for port in ports if has_link(port)}
    return FABRIC_GBPS * len(cards) if pcie.gpus_of(facts) else 0


def is_idle(facts: HardwareFacts, ports: Sequence[RdmaPort]) -> bool:
    """One Ethernet card that nobody gave an address."""
    is_unused = all(port["link_layer"] == "Ethernet" and not has_address(facts, port) for port in ports)
    return is_unused and len(set(map(card_of, ports))) == 1


def are_side_ports(facts: HardwareFacts, others: Sequence[RdmaPort], front: Sequence[RdmaPort]) -> bool:
    """Whether all that is off the default route is one dark card, or slow Ethernet of another model."""
    if any(pcie.is_near_gpu(facts, port["pci"]) and not has_link(port) for port in others):
        return False
    dark, lit = [port for port in others if not has_link(port)], list(filter(has_link, others))
    if len(set(map(card_of, dark))) > 1 or any(was_meant(facts, port) for port in dark):
        return False
    fastest, models = max(map(rate_of, front)), set(map(model_of, front))
    return all(
        not is_infiniband(port)
        and model_of(port) not in models
        and 0 < rate_of(port) < FABRIC_GBPS
        and SIDE_SHARE * rate_of(port) <= fastest
        for port in lit
    )


def best(facts: HardwareFacts, ports: Sequence[RdmaPort]) -> list[RdmaPort]:
    """The ports of the kind with the most bandwidth, or that would have it if it worked."""
    kinds: dict[tuple[str, str], list[RdmaPort]] = defaultdict(list)
    for port in ports:
        kinds[kind_of(port)].append(port)
    fastest, gpus = max(map(rate_of, ports)), pcie.gpus_due(facts)
    has_infiniband = any(is_infiniband(port) and has_link(port) for port in ports)

    def weight(kind: Sequence[RdmaPort]) -> tuple[float, bool, bool, int]:
        """A port for every GPU, and all of them down, is a fabric that died rather than spares."""
        is_dead_fabric = is_fabric(kind, gpus) and gpus > 0 and not has_infiniband
        was_in_use = all(was_meant(facts, port) for port in kind)
        rate = max(map(rate_of, kind)) or is_dead_fabric * fastest / (1 if was_in_use else 2)
        gbps = rate * len(kind)  # a slow port, like a dead one, does not lower its kind
        if has_infiniband and is_idle(facts, kind):
            gbps = 0
        elif not has_infiniband and not any(map(has_link, kind)):
            gbps = max(gbps, dark_gbps(facts, kind))
        return gbps, any(map(has_link, kind)), is_infiniband(kind[0]), len(kind)

    found = max(kinds.values(), key=weight)
    if has_infiniband or any(port["link_layer"] != "Ethernet" or has_address(facts, port) for port in found):
        return found
    # Neither works, and InfiniBand is seldom built in for nothing.
    dead = [kind for kind in kinds.values() if is_infiniband(kind[0]) and len(kind) >= len(found)]
    return max(dead, key=len, default=found)
