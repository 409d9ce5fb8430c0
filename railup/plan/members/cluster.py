"""A cluster as its members' record states it, and how each change alters that."""

import hashlib
import json
from dataclasses import dataclass, field, replace
from typing import TypeVar

from railup.model.record import Departure, MemberEntry

FORMAT = 1
NOT_MADE_YET = "ssh-ed25519 NotMadeYet"

T = TypeVar("T")
Members = dict[str, MemberEntry]


@dataclass(frozen=True)
class Cluster:
    """Every change of members raises the generation, so a host that missed one cannot undo it."""

    id: str = ""
    generation: int = 0
    members: Members = field(default_factory=dict)
    aside: dict[str, str] = field(default_factory=dict)  # the members that are set aside, each with its reason
    left: dict[str, Departure] = field(default_factory=dict)
    changed: dict[str, int] = field(default_factory=dict)  # the generation in which a member's entry last changed
    judged: dict[str, int] = field(default_factory=dict)  # and in which it was last set aside or released
    seen: int = 0  # the newest generation that a host of this run has stored

    @property
    def dates_changes(self) -> bool:
        return bool(self.left or self.changed or self.judged)

    def times_left(self, name: str) -> int:
        return self.left.get(name, {}).get("times", 0)

    def with_members(self, members: Members, new_id: str = "") -> "Cluster":
        """`new_id` is for a cluster that has none yet."""
        if members == self.members:
            return self
        generation = self.generation + 1
        left = {name: Departure(times=was["times"]) if name in members else was for name, was in self.left.items()}
        touched = [name for name, entry in members.items() if entry != self.members.get(name)]
        return replace(
            self,
            id=self.id or new_id or hashlib.sha256(json.dumps(members, sort_keys=True).encode()).hexdigest()[:16],
            generation=generation,
            members=dict(sorted(members.items())),
            aside=_only(self.aside, members),
            left=left | {name: self.departure(name) for name in self.members if name not in members},
            changed=_only(self.changed, members) | dict.fromkeys(touched, generation),
            judged=_only(self.judged, members),
        )

    def with_aside(self, aside: dict[str, str]) -> "Cluster":
        touched = {name: self.generation + 1 for name, _ in aside.items() ^ self.aside.items()}
        return (
            replace(self, generation=self.generation + 1, aside=aside, judged=self.judged | touched)
            if touched
            else self
        )

    def shared_text(self) -> str:
        """How the record begins on every member; `record.own_text` ends it."""
        shared = {"format": FORMAT, "id": self.id, "generation": self.generation, "members": self.members}
        optional = {"aside": self.aside, "left": self.left, "changed": self.changed, "judged": self.judged}
        shared |= {key: value for key, value in optional.items() if value}
        return json.dumps(shared, indent=2, sort_keys=True).removesuffix("\n}") + ","

    def departure(self, name: str) -> Departure:
        """What the record keeps of a member that leaves now."""
        departure = Departure(times=self.times_left(name) + 1)
        if name in self.judged:
            departure["judged"] = self.judged[name]
        if name in self.aside:
            departure["reason"], departure["address"] = self.aside[name], self.members[name]["address"]
        return departure


def _only(table: dict[str, T], members: Members) -> dict[str, T]:
    return {name: value for name, value in table.items() if name in members}
