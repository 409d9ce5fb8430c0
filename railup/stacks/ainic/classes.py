"""Pollara's two traffic classes. Data belongs in the lossless priority, and RCCL's control messages in the strict one.

A class is four times a DSCP that the card maps to the priority. No default suits every fabric.
"""

from collections.abc import Iterator
from typing import NamedTuple

from railup.stacks.ainic.state import AinicQos, state_of
from railup.stacks.base import Note, Rail, Reasoned
from railup.stacks.facts import HardwareFacts

FIX = (
    "Set railup_traffic_class to four times the DSCP of the fabric's lossless priority, often 104, and NCCL_IB_FIFO_TC"
    " in railup_env to four times that of its strict one, often 192. On a fabric without PFC, set the class to 0."
)


class Classes(NamedTuple):
    data: int | None  # None on a card with no lossless priority
    control: int | None


def environment(facts: HardwareFacts, rails: list[Rail]) -> Reasoned:
    classes = _of_rails(facts, rails)
    if isinstance(classes, str) or classes.data is None:
        return {}
    found = {"NCCL_IB_TC": (str(classes.data), "nicctl shows that its DSCP has the lossless priority")}
    if classes.control is not None:
        return found | {"NCCL_IB_FIFO_TC": (str(classes.control), "nicctl shows that its DSCP has the strict priority")}
    chosen = facts.settings["railup_traffic_class"]
    data = facts.settings["railup_env"].get("NCCL_IB_TC", classes.data if chosen is None else chosen)
    reason = "the cards have no strict priority, so control messages go with the data"
    return found if data is None else found | {"NCCL_IB_FIFO_TC": (str(data), reason)}


def check(facts: HardwareFacts, rails: list[Rail], env: Reasoned) -> Iterator[Note]:
    is_settled = "NCCL_IB_TC" in env or "NCCL_IB_TC" in facts.settings["railup_env"]
    if rails and not is_settled and isinstance(why := _of_rails(facts, rails), str):
        evidence = f"No traffic class is set for Pollara, and {why}. On a fabric with PFC, RCCL's data may be dropped."
        yield Note("traffic-class-unset", "warning", evidence, FIX).about(*(rail.device for rail in rails))


def _of_rails(facts: HardwareFacts, rails: list[Rail]) -> Classes | str:
    """Or else why they are not known."""
    state = state_of(facts)
    cards = state["qos"] if state else []
    if not cards:
        return "`nicctl show qos` gave no answer: it must be installed, and needs root and a physical function"
    devices = {rail.device for rail in rails}
    ways = [port["pci"]["path"] for port in facts.survey["rdma"]["ports"] if port["pci"] and port["device"] in devices]
    cards = [card for card in cards if any(card["address"] in way for way in ways)] or cards
    found = {_of_card(card) for card in cards}
    if len(found) > 1:
        return "the cards differ in their priorities, as `nicctl show qos` shows"
    classes = found.pop()
    if classes.data is None and any(card["lossless"] for card in cards):
        return "no DSCP leads to the cards' lossless priority"
    return classes


def _of_card(card: AinicQos) -> Classes:
    def class_of(priorities: list[int]) -> int | None:
        """The priority with the fewest DSCPs is the one that was set aside for the purpose."""
        mapped = [dscps for priority in priorities if (dscps := card["dscps"].get(str(priority)))]
        return 4 * int(min(mapped, key=len)[0]) if mapped and card["by_dscp"] else None

    shared_out = [priority for priority in card["lossless"] if priority not in card["strict"]]
    return Classes(class_of(shared_out or card["lossless"]), class_of(card["strict"]))
