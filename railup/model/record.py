"""The cluster's record, as each member stores it in cluster.json, and the note on a host that left as faulty."""

from typing_extensions import NotRequired, TypedDict


class MemberKeys(TypedDict):
    client_key: str
    host_key: str


class MemberEntry(MemberKeys):
    address: str
    port: int
    rails: NotRequired[list[str]]  # the addresses that railup has given its rails, with their prefixes


class Departure(TypedDict, total=False):
    times: int  # how often a member of this name has left
    reason: str  # why it was set aside when it last did, until it joins again
    address: str  # its cluster address then
    judged: int  # the generation in which it was last set aside or released before that


class SharedRecord(TypedDict):
    """The part that is the same on every member. `Cluster` explains it."""

    format: int
    id: str
    generation: int
    members: dict[str, MemberEntry]
    aside: NotRequired[dict[str, str]]
    left: NotRequired[dict[str, Departure]]
    changed: NotRequired[dict[str, int]]
    judged: NotRequired[dict[str, int]]


class OwnRecord(TypedDict):
    name: str  # the cluster's
    self: str  # the host's member name
    settings: dict[str, object]  # unchecked: another release may have stored them


class ClusterRecord(SharedRecord, OwnRecord):
    pass


class FaultNote(TypedDict):
    id: str  # the cluster's
    reason: str
