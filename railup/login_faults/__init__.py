"""What ssh and sudo say when a login fails, and what mends it."""

from typing import NamedTuple


class Fault(NamedTuple):
    id: str
    evidence: str
    fix: str
