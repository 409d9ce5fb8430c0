"""One record from several. Runs that reached different members each leave changes that the other lacks."""

from dataclasses import replace
from typing import TypeVar

from railup.model.record import Departure
from railup.plan.members.cluster import Cluster

T = TypeVar("T")


def merged(records: list[Cluster]) -> Cluster:
    """The newest record, with whatever later word another has about a member."""
    newest = max(records, key=lambda record: (record.generation, record.dates_changes))
    result = newest
    # A record that dates nothing was written by a release that removed members without a trace.
    for other in records if newest.dates_changes else []:
        result = result if other is newest else _with_news(result, other)
    return newest if result == newest else replace(result, generation=newest.generation + 1)


def _with_news(base: Cluster, other: Cluster) -> Cluster:
    members, aside, left = dict(base.members), dict(base.aside), dict(base.left)
    changed, judged = dict(base.changed), dict(base.judged)
    for name in {*other.changed, *other.judged, *other.left}:
        ours, theirs = _stay(base, name), _stay(other, name)
        if theirs > ours:
            _take(name, left, other.left)
        if (theirs, other.changed.get(name, 0)) > (ours, base.changed.get(name, 0)):
            _take(name, members, other.members)
            _take(name, changed, other.changed)
        if (theirs, other.judged.get(name, 0)) > (ours, base.judged.get(name, 0)):
            _take(name, aside, other.aside)
            _take(name, judged, other.judged)
    left |= {name: _last_judged(name, left[name], base, other) for name in left.keys() - members.keys()}
    members = dict(sorted(members.items()))
    return replace(base, members=members, aside=aside, left=left, changed=changed, judged=judged)


def _last_judged(name: str, departure: Departure, *records: Cluster) -> Departure:
    """A host was set aside all the same if the run that removed it had not heard so."""
    views = [record.departure(name) if name in record.members else record.left.get(name, {}) for record in records]
    same_stay = [view for view in views if view.get("times") == departure["times"]]
    return max([departure, *same_stay], key=lambda view: view.get("judged", 0))


def _stay(record: Cluster, name: str) -> tuple[int, bool]:
    """Leaving outranks every change of the stay that it ends, and only joining again outranks leaving."""
    return record.times_left(name), name in record.members


def _take(name: str, ours: dict[str, T], theirs: dict[str, T]) -> None:
    ours.pop(name, None)
    ours |= {name: theirs[name]} if name in theirs else {}
