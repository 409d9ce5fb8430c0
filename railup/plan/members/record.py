"""The cluster's record, which every member keeps: who belongs, and the host's own settings."""

import ipaddress
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from railup import settings, stacks
from railup.errors import InputError
from railup.model.record import ClusterRecord, MemberEntry, OwnRecord, SharedRecord
from railup.model.settings import GivenSettings
from railup.plan.host import AnyHost, Host, folder_of
from railup.plan.members import forks, identity, member_names
from railup.plan.members.cluster import FORMAT, Cluster
from railup.settings import of_stacks

_MEMBER_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9-]{0,62}")
_KEY = re.compile(r"[\w@.-]+ [\w+/=]+", re.ASCII)
_OWN_PART = '\n  "name": '


class _Shared(NamedTuple):
    format: int
    cluster: Cluster | None  # None if it is damaged, or too new


class _Stored(NamedTuple):
    """One host's record, once it is checked."""

    cluster: Cluster
    member: str
    settings: GivenSettings


def own_text(host: Host) -> str:
    kept = dict(_to_store(host))
    own: OwnRecord = {"name": host.cluster, "self": host.member, "settings": kept}
    return json.dumps(own, indent=2, sort_keys=True).removeprefix("{") + "\n"


def _to_store(host: Host) -> GivenSettings:
    """With the user's stacks that the host uses, so that a controller without them leaves it alone."""
    kept = settings.storable(host.stored, host.given)
    used = [stack.name for stack in stacks.added() if stack in (host.gpu, host.nic) or of_stacks.is_named(stack, kept)]
    required = sorted({*(kept.get("railup_required_stacks") or []), *used})
    return kept | {"railup_required_stacks": required} if required else kept


def adopt(hosts: Sequence[AnyHost], known: member_names.Known) -> Cluster:
    """Learn the cluster from the hosts' records, and give each host its stored settings and its member name.

    Nothing is learnt from a host of another cluster.
    """
    foreign = {finding.host: finding for finding in identity.mismatches(hosts)}
    for host in (host for host in hosts if host.name in foreign):
        host.findings.append(foreign[host.name])
    hosts = [host for host in hosts if host.name not in foreign]
    parsed: dict[str, _Shared] = {}
    records = {host.name: record for host in hosts if (record := _read(host, parsed))}
    versions = list({id(record.cluster): record.cluster for record in records.values()}.values())
    cluster = replace(forks.merged(versions), seen=max(one.generation for one in versions)) if versions else Cluster()
    inherited = _common_settings(list(records.values()))
    former = []
    for host in hosts:
        record = records.get(host.name)
        host.take_stored(record.settings if record else inherited)
        if record and _name_has_passed_on(host, record, cluster):
            former.append(host.name)
        elif record:
            host.member, host.generation = record.member, record.cluster.generation
        elif host.survey["cluster"]["record"] is not None and host.status == "ok":
            evidence = f"{folder_of(host.cluster)}/cluster.json is damaged."
            if records:
                host.warn("record-damaged", evidence, "`provision` writes it again from the other members' records.")
            else:
                fix = "Run this with an intact member too, or `teardown` and provision with the settings again."
                host.fault("record-damaged", evidence, fix)
    member_names.assign(hosts, cluster, known, former)
    return cluster


def clusters_in(records: Mapping[str, str | None]) -> dict[str, tuple[Cluster, str]]:
    """By host, for each record that is sound: the cluster, and the host's member name."""
    return {host: (own.cluster, own.member) for host, own in _sound(records).items()}


def settings_in(records: Mapping[str, str | None]) -> dict[str, GivenSettings]:
    """By host, for each record that is sound."""
    return {host: own.settings for host, own in _sound(records).items()}


def _sound(records: Mapping[str, str | None]) -> dict[str, _Stored]:
    parsed: dict[str, _Shared] = {}
    return {host: own for host, text in records.items() if isinstance(own := _stored_in(text, parsed), _Stored)}


def _name_has_passed_on(host: AnyHost, record: _Stored, cluster: Cluster) -> bool:
    """Whether the host was removed while it was away, and another has joined under its member name since."""
    name = record.member
    has_left = cluster.times_left(name) > record.cluster.times_left(name)
    key = cluster.members[name]["client_key"] if name in cluster.members else None
    return has_left and key not in (None, member_names.client_key_of(host))


def _read(host: AnyHost, parsed: dict[str, _Shared]) -> _Stored | None:
    found = _stored_in(host.survey["cluster"]["record"], parsed)
    if isinstance(found, int):
        evidence = f"Its record has format {found}, and this railup reads up to {FORMAT}."
        host.fault("record-too-new", evidence, "Upgrade railup on this controller.")
        return None
    return found


def _stored_in(text: str | None, parsed: dict[str, _Shared]) -> _Stored | int | None:
    """Its format, if that is too new, and None if it is damaged."""
    try:
        shared, own = _parse(text or "", parsed)
        if shared.format > FORMAT:
            return shared.format
        if not (shared.cluster and _MEMBER_NAME.fullmatch(own["self"]) and isinstance(own["settings"], dict)):
            return None
        return _Stored(shared.cluster, own["self"], settings.from_host(own["settings"]))
    except (ValueError, KeyError, TypeError, AttributeError, InputError, RecursionError):
        return None


def _parse(text: str, parsed: dict[str, _Shared]) -> tuple[_Shared, OwnRecord]:
    """The beginning that the members share is read and checked once, and kept in `parsed`: it grows with the fleet."""
    cut = text.rfind(_OWN_PART)
    if cut < 0 or '"members"' in text[cut:]:  # not as railup lays it out
        whole: ClusterRecord = json.loads(text)
        return _checked(whole), whole
    shared = next((known for known in parsed if len(known) == cut and text.startswith(known)), None) or text[:cut]
    if shared not in parsed:
        parsed[shared] = _checked(json.loads(shared.removesuffix(",") + "}"))
    return parsed[shared], json.loads("{" + text[cut:])


def _checked(record: SharedRecord) -> _Shared:
    return _Shared(record["format"], _cluster_in(record) if record["format"] <= FORMAT else None)


def _cluster_in(record: SharedRecord) -> Cluster | None:
    found = Cluster(
        record["id"],
        record["generation"],
        record["members"],
        aside=record.get("aside", {}),
        left=record.get("left", {}),
        changed=record.get("changed", {}),
        judged=record.get("judged", {}),
    )
    texts = [found.id, *found.aside.values(), *(was.get("reason", "") for was in found.left.values())]
    numbers = [found.generation, *found.changed.values(), *found.judged.values()]
    numbers += [was.get("judged", 0) for was in found.left.values()]
    is_sound = (
        all(_MEMBER_NAME.fullmatch(name) and _is_member(entry) for name, entry in found.members.items())
        and all(isinstance(text, str) for text in texts)
        and all(isinstance(number, int) for number in [*numbers, *(was["times"] for was in found.left.values())])
    )
    return found if is_sound else None


def _is_member(entry: MemberEntry) -> bool:
    """These values go into every other host's SSH files."""
    keys = (entry["client_key"], entry["host_key"])
    if not isinstance(entry["address"], str) or not isinstance(entry["port"], int):
        return False
    addresses = [ipaddress.IPv4Address(entry["address"]), *map(ipaddress.IPv4Interface, entry.get("rails", []))]
    return all(addresses) and all(map(_KEY.fullmatch, keys))


def _common_settings(records: list[_Stored]) -> GivenSettings:
    stored = [record.settings for record in records]
    offered = stored[0].items() if stored else ()
    common = {name: value for name, value in offered if all(own.get(name) == value for own in stored)}
    return settings.as_given({name: value for name, value in common.items() if name not in settings.HOST_ONLY})
