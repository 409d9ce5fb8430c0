"""What the probe says of Amazon's software."""

from typing import cast

from typing_extensions import TypedDict

from railup.stacks.facts import HardwareFacts


class EfaState(TypedDict):
    installed: bool


def state_of(facts: HardwareFacts) -> EfaState:
    return cast(EfaState, facts.state("efa"))
