"""What the probe says of Pollara cards. Both lists are empty on a host without the driver."""

from typing import cast

from typing_extensions import TypedDict

from railup.stacks.facts import HardwareFacts


class AinicQos(TypedDict):
    address: str
    by_dscp: bool
    dscps: dict[str, list[int]]  # by priority
    lossless: list[int]
    strict: list[int]


class AinicState(TypedDict):
    bundles: list[str]
    qos: list[AinicQos]


def state_of(facts: HardwareFacts) -> AinicState:
    return cast(AinicState, facts.state("ainic"))
