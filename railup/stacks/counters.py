"""The counters of a vendor's RDMA ports."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Counter:
    """A file under a port's folder in sysfs that counts what the port sent."""

    file: str
    unit_bytes: int | None  # None if it counts packets


@dataclass(frozen=True)
class Trouble:
    """A counter that stays still on a sound and idle fabric. A driver need not have it."""

    name: str  # a file under a port's folder in sysfs; or, without a slash, a line of `ethtool -S INTERFACE`
    kind: Literal["error", "pause", "congestion"]


def troubles(errors: str, pauses: str = "", congestion: str = "") -> tuple[Trouble, ...]:
    """From lists of names. Pauses are ethtool's, and the rest lie in `hw_counters` unless they name a folder."""

    def files(names: str) -> list[str]:
        return [name if "/" in name else f"hw_counters/{name}" for name in names.split()]

    return (
        *(Trouble(file, "error") for file in files(errors)),
        *(Trouble(name, "pause") for name in pauses.split()),
        *(Trouble(file, "congestion") for file in files(congestion)),
    )
