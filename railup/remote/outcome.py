"""How a command ended."""

from dataclasses import dataclass

LOST = -1


@dataclass(frozen=True)
class Outcome:
    status: int | None  # None if the time ran out; LOST if the connection was
    output: str
