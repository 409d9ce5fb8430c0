"""Which of a host's RDMA ports are meant to carry the collective, whether or not they work, and why."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from railup.hardware import overrides, pcie
from railup.hardware.rails import kinds, sets, wires
from railup.hardware.rails.ports import (
    address_of,
    card_of,
    has_address,
    has_link,
    is_front,
    is_infiniband,
    model_of,
    name_of,
    needs_gid,
    rate_of,
    works,
)
from railup.hardware.rails.sets import fits, usual
from railup.hardware.rails.wires import WiredPort
from railup.stacks.base import NicStack
from railup.stacks.facts import HardwareFacts

FRONT = "it carries the default route"


@dataclass
class Choice:
    ports: list[WiredPort]  # all of the host's, with the rates of their wires
    meant: list[WiredPort]
    reasons: dict[str, str] = field(default_factory=dict)  # for every port of the host's, by name
    doubtful: list[WiredPort] = field(default_factory=list)  # taken for unused, though they may be rails that broke
    twins: list[WiredPort] = field(default_factory=list)  # SR-IOV functions whose wire another stands for
    is_given: bool = False  # by the user

    def drop(self, test: Callable[[WiredPort], object], reason: str) -> None:
        self.drop_these(list(filter(test, self.meant)), reason)

    def drop_these(self, ports: list[WiredPort], reason: str) -> None:
        dropped = {name_of(port) for port in self.meant if port in ports}
        self.reasons |= dict.fromkeys(dropped, reason)
        self.meant = [port for port in self.meant if name_of(port) not in dropped]

    def take_back(self, ports: list[WiredPort], reason: str) -> None:
        self.meant = _in_bus_order(self.meant + ports)
        self.doubtful = [port for port in self.doubtful if port not in ports]
        self.reasons |= dict.fromkeys(map(name_of, ports), reason)

    def explain(self, reason: str) -> None:
        self.reasons |= {name_of(port): reason for port in self.meant}


def choose(facts: HardwareFacts, stack: NicStack | None) -> Choice:
    ports = wires.ports(facts, stack)
    choice = Choice(ports, _in_bus_order(ports))
    choice.drop(lambda port: port["manages_nvlink"], "it manages NVLink")
    if not stack:
        is_off = facts.settings["railup_nic"] == "none"
        choice.drop(lambda _: True, "railup_nic is none" if is_off else "railup does not know its vendor")
        return choice
    choice.drop(lambda port: not stack.owns(port), f"the rails are {stack.name}'s, and it is not")
    if named := facts.settings["railup_rails"]:
        choice.drop(lambda port: not {port["device"], name_of(port)} & set(named), "it is not in railup_rails")
        choice.explain("it is in railup_rails")
        choice.is_given = True
    elif listed := overrides.given(facts).get("NCCL_IB_HCA"):
        setting = "NCCL_IB_HCA in railup_env"
        choice.drop(lambda port: not overrides.selects(listed, port["device"], port["port"]), f"{setting} omits it")
        _drop_unplugged(facts, choice)
        choice.explain(f"{setting} selects it")
        choice.is_given = True
    elif stack.transport:
        choice.explain("its NCCL plugin uses every device")
    elif choice.meant:
        _infer(facts, stack, choice)
    return choice


def _in_bus_order(ports: list[WiredPort]) -> list[WiredPort]:
    return sorted(ports, key=lambda port: (address_of(port), name_of(port)))


def _infer(facts: HardwareFacts, stack: NicStack, choice: Choice) -> None:
    _drop_virtual_twins(facts, stack, choice)
    functions = choice.meant
    _drop_unplugged(facts, choice)
    _choose_among(facts, stack, choice)
    _complete_wires(facts, stack, choice, functions)


def _choose_among(facts: HardwareFacts, stack: NicStack, choice: Choice) -> None:
    front_wires = {port["wire"] for port in choice.meant if is_front(facts, port)}
    front = [port for port in choice.meant if port["wire"] in front_wires]
    others = [port for port in choice.meant if port not in front]
    if front and kinds.are_side_ports(facts, others, front):
        choice.drop_these(list(filter(has_link, others)), "it is far slower than the port with the default route")
        choice.drop_these(others, "it is down, and no GPU is beside it")
        choice.doubtful += [port for port in others if not has_link(port) and len(others) == 1]
        choice.explain(f"{FRONT}, but the host has no other")
        return
    choice.drop_these(front, FRONT)
    is_near = _keep_near(facts, choice)
    _keep_best_kind(facts, choice, front)
    if not is_near:
        _drop_unaddressed(facts, stack, choice)
    _drop_spares(facts, stack, choice, is_near)
    anywhere = "it is off the default route, and of the kind with the most bandwidth"
    choice.explain("it shares a PCIe switch with a GPU" if is_near else anywhere)
    _take_back_front(facts, choice, front, is_near)


def _drop_virtual_twins(facts: HardwareFacts, stack: NicStack, choice: Choice) -> None:
    """A physical function and its virtual ones have one wire between them."""
    for physical in {port["pci"]["physical_function"] for port in choice.meant if port["pci"]} - {None}:
        twins = [
            port
            for port in choice.meant
            if port["pci"] and physical in (address_of(port), port["pci"]["physical_function"])
        ]
        kept = min(twins, key=lambda port: not works(facts, stack, port))["device"]
        spare = [port for port in twins if port["device"] != kept]
        choice.twins += spare
        choice.drop_these(spare, f"it shares its wire with {kept} by SR-IOV")


def _complete_wires(facts: HardwareFacts, stack: NicStack, choice: Choice, functions: list[WiredPort]) -> None:
    """A wire that hangs on two PCIe links needs both, unless those in use can carry all of it."""
    for wire in dict.fromkeys(port["wire"] for port in choice.meant):
        halves = [port for port in functions if port["wire"] == wire]
        sound = [port for port in halves if works(facts, stack, port)]
        carried = sum({card_of(port): pcie.capable(port["pci"]) or 0 for port in sound}.values())
        if sound and 8 * carried >= rate_of(sound[0]):
            spare = [port for port in halves if port not in sound]
            choice.drop_these(spare, f"it shares its wire with {sound[0]['device']}, which can carry all of it")
            choice.doubtful += [port for port in spare if port not in choice.doubtful]
            halves = sound
        choice.take_back([port for port in halves if port not in choice.meant], "it is the other half of a rail's wire")


def _drop_unplugged(facts: HardwareFacts, choice: Choice) -> None:
    """A card's dark port is a fault only if it has an address, or most cards like it have more ports lit."""
    lit = Counter(card_of(port) for port in choice.meant if has_link(port))
    sizes = Counter(map(card_of, choice.meant))

    def is_unplugged(port: WiredPort) -> bool:
        card = card_of(port)
        alike = [lit[other] for other in lit if sizes[other] == sizes[card]]
        return not has_link(port) and not has_address(facts, port) and lit[card] > 0 and lit[card] >= usual(alike)

    choice.drop(is_unplugged, "it is the unplugged port of a card that is in use")


def _keep_near(facts: HardwareFacts, choice: Choice) -> bool:
    near = [port for port in choice.meant if pcie.is_near_gpu(facts, port["pci"])]
    far = [port for port in choice.meant if port not in near]
    is_outclassed = all(map(has_link, near)) and 2 * sum(map(rate_of, near)) < sum(map(rate_of, far))
    if not near or (is_outclassed and max(map(rate_of, near)) < max(map(rate_of, far))):
        return False
    if pcie.gpus_due(facts) > len(pcie.gpus_of(facts)):  # a rail is still one when its GPU has left the bus
        places = {(model_of(port), len(port["pci"]["path"])) for port in near if port["pci"]}
        far = [port for port in far if not port["pci"] or (model_of(port), len(port["pci"]["path"])) not in places]
    choice.drop_these(far, "it shares no PCIe switch with a GPU, and the rails do")
    return True


def _keep_best_kind(facts: HardwareFacts, choice: Choice, front: list[WiredPort]) -> None:
    """Another model is a replacement if it is as fast, and has no other job."""
    best, gpus = kinds.best(facts, choice.meant), pcie.gpus_due(facts)
    layer, served = best[0]["link_layer"], {pcie.switch_of(port["pci"]) for port in best}
    choice.drop(lambda port: port["link_layer"] != layer, f"the rails are {layer}, and it is not")
    others = [port for port in choice.meant if port not in best]
    employed = {model_of(port) for port in front + [port for port in others if pcie.switch_of(port["pci"]) in served]}
    rate = max(map(rate_of, best)) or kinds.FABRIC_GBPS
    choice.drop_these(
        [port for port in others if model_of(port) in employed or 0 < rate_of(port) < rate or fits(len(best), gpus)],
        "the rails are of another model",
    )


def _drop_unaddressed(facts: HardwareFacts, stack: NicStack, choice: Choice) -> None:
    """With no tree to go by, the RoCE ports that have addresses are the rails, if they make a set."""
    addressed = [port for port in choice.meant if has_address(facts, port)]
    rate, gpus = max(map(rate_of, addressed), default=0), pcie.gpus_due(facts)
    rails = [port for port in addressed if rate_of(port) in (0, rate)]
    idle = [port for port in choice.meant if port not in addressed and needs_gid(stack, port)]
    idle = [port for port in idle if not rate or rate_of(port) < rate]
    if rails and fits(len(rails), gpus) and not sets.is_fabric(idle, gpus):
        choice.doubtful += [port for port in idle if len(rails) < gpus and not has_link(port)]
        choice.drop_these(idle, "it has no address, and the rails do")


def _drop_spares(facts: HardwareFacts, stack: NicStack, choice: Choice, is_near: bool) -> None:
    """A port that has another rate than the rest, or does not work, is a faulty rail only where one is lacking."""
    rates, gpus = list(map(rate_of, choice.meant)), pcie.gpus_due(facts)
    normal = max(rates, key=lambda rate: (rate * rates.count(rate), rate))
    alike = [port for port in choice.meant if rate_of(port) == normal]
    good = [port for port in alike if works(facts, stack, port)] or alike
    # The likeliest rails first: a storage network works, at a fraction of the rails' rate.
    suspects = sorted(
        (port for port in choice.meant if port not in good), key=lambda port: -(rate_of(port) or normal / 3)
    )
    if not gpus:
        far_slower = [port for port in suspects if 0 < 4 * rate_of(port) < normal]
        choice.doubtful += far_slower
        choice.drop_these(far_slower, f"the rails run at {normal:g} Gb/s")
        return
    failed = [port for port in suspects if not has_link(port) and has_address(facts, port)]
    if fits(len(good) + len(failed), gpus) or (len(good) % gpus and not fits(len(good), gpus)):
        good, suspects = good + failed, [port for port in suspects if port not in failed]
    wanted = _lacking(facts, stack, choice, good, suspects, is_near)
    if fits(len(good), gpus):
        if not is_near or not fits(len(good) + len(wanted), gpus):
            wanted = [port for port in wanted if rate_of(port) in (0, normal)]  # the others are another network's
        if not fits(len(good) + len(wanted), gpus):
            wanted = []
    spares = [port for port in suspects if port not in wanted]
    # Two ports that work at one far slower rate are a network. One may be a rail that trained badly.
    slow = [port for port in spares if 2 * rate_of(port) >= normal or rates.count(rate_of(port)) == 1]
    is_short = len(good) + len(wanted) < gpus
    bereft = {pcie.switch_of(port["pci"]) for port in wanted if is_near and not has_link(port)}
    slow = [port for port in slow if is_short or pcie.switch_of(port["pci"]) in bereft]
    choice.doubtful += [port for port in spares if port in failed + slow]
    choice.drop_these([port for port in spares if works(facts, stack, port)], f"the rails run at {normal:g} Gb/s")
    choice.drop_these(spares, "it is not in use, and the GPUs have their rails without it")


def _lacking(
    facts: HardwareFacts,
    stack: NicStack,
    choice: Choice,
    good: list[WiredPort],
    suspects: list[WiredPort],
    is_near: bool,
) -> list[WiredPort]:
    """The suspects that the set of rails lacks. A port that works for another network is never one."""
    front_cards = {card_of(port) for port in choice.ports if is_front(facts, port)} - set(map(card_of, good))
    working = [port for port in suspects if works(facts, stack, port)]
    suspects = [port for port in suspects if port not in working or card_of(port) not in front_cards]
    while True:
        if is_near:
            wanted = sets.beside_lone_gpus(good, suspects)
        else:
            wanted = sets.completing(len(good), suspects, pcie.gpus_due(facts))
        # Slower ports that work are another network's, if more of them are left over.
        other_rates = {rate_of(port) for port in working if port not in wanted}
        if not any(rate_of(port) in other_rates for port in wanted):
            return wanted
        if not is_near:
            return [port for port in wanted if rate_of(port) not in other_rates]
        taken = other_rates & set(map(rate_of, wanted))
        suspects = [port for port in suspects if rate_of(port) not in taken]


def _take_back_front(facts: HardwareFacts, choice: Choice, front: list[WiredPort], is_near: bool) -> None:
    """The default route may run over a rail, which then completes the set and, in a tree, its switch's share."""
    served, gpus = Counter(pcie.switch_of(port["pci"]) for port in choice.meant), pcie.gpus_due(facts)
    like = (choice.meant[0]["link_layer"], max(map(rate_of, choice.meant)))
    rails = [port for port in front if (port["link_layer"], rate_of(port)) == like]
    rails = [port for port in rails if model_of(port) in map(model_of, choice.meant)]
    if is_near:
        rails = [port for port in rails if pcie.is_near_gpu(facts, port["pci"])]
        rails = [port for port in rails if served[pcie.switch_of(port["pci"])] < usual(list(served.values()))]
    # Where the others make a set already, an Ethernet port is more likely the front end.
    is_wanted = is_near or is_infiniband(choice.meant[0]) or not fits(len(choice.meant), gpus)
    if is_wanted and fits(len(choice.meant) + len(rails), gpus):
        choice.take_back(rails, f"{FRONT}, but is like the rails and completes their set")
