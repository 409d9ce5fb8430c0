"""A cluster is its id. Two clusters may have one name, and a task acts only on the one that is meant."""

import json
import re
from collections.abc import Sequence
from typing import Final

from railup.errors import RailupError
from railup.findings import Finding, error
from railup.model.settings import GivenSettings
from railup.plan.host import AnyHost, Host
from railup.plan.members.cluster import NOT_MADE_YET, Cluster

SETTING: Final = "railup_cluster_id"
OTHER_CLUSTER = "other-cluster"
_ID_LINE = re.compile(r'\n  "id": "(\w+)",\n', re.ASCII)


def id_in(record: str | None) -> str:
    """Even a damaged record may still say whose it is."""
    if found := _ID_LINE.search(record or ""):
        return found[1]
    try:
        id = json.loads(record or "")["id"]
    except (ValueError, KeyError, TypeError, RecursionError):
        return ""
    return id if isinstance(id, str) else ""


def mismatch(host: str, given: GivenSettings, record: str | None) -> Finding | None:
    """An error if the host's record is of another cluster than the one that its settings mean."""
    found, meant, name = id_in(record), given.get(SETTING), given.get("railup_cluster") or "default"
    if not found or not meant or meant == found or meant == _drafted_id(record):
        return None
    evidence = f"It belongs to another cluster named {name}: its id is {found}, and this run is for {meant}."
    fix = (
        f"Leave the host out. If its cluster is the one that you mean, give `--cluster-id {found} --hosts {host}` to "
        f"`provision` or `teardown`, or {SETTING} to a playbook. `forget --cluster {name}` drops what this "
        "controller knows by that name."
    )
    return error(OTHER_CLUSTER, host, evidence, fix)


def _drafted_id(record: str | None) -> str:
    """An earlier release's playbook left the controller with the id that a cluster had before its keys were made."""
    unmade = {"client_key": NOT_MADE_YET, "host_key": NOT_MADE_YET}
    try:
        members = json.loads(record or "")["members"]
        return Cluster().with_members({name: entry | unmade for name, entry in members.items()}).id
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return ""


def require(host: str, given: GivenSettings, record: str | None) -> None:
    if found := mismatch(host, given, record):
        raise RailupError(found.id, found.evidence, found.fix, host)


def mismatches(hosts: Sequence[AnyHost]) -> list[Finding]:
    """Of the hosts that were read. Where nothing says which of several clusters is meant, none is."""
    records = {host.name: host.survey["cluster"]["record"] for host in hosts if host.was_read}
    found = {host.name: wrong for host in hosts if (wrong := mismatch(host.name, host.given, records.get(host.name)))}
    ids = {name: id for name, record in records.items() if name not in found and (id := id_in(record))}
    examples = {id: name for name, id in ids.items()}
    for name, id in ids.items() if len(examples) > 1 else []:
        other = next(example for other_id, example in examples.items() if other_id != id)
        evidence = (
            f"It and {other} belong to two clusters named {hosts[0].cluster}, with the ids {id} and {ids[other]}."
        )
        fix = "Name the hosts of only one of them. To move a host, `teardown` it from its own cluster first."
        found[name] = error(OTHER_CLUSTER, name, evidence, fix)
    return list(found.values())


def is_foreign(host: AnyHost) -> bool:
    return any(finding.id == OTHER_CLUSTER for finding in host.findings)


def other_names(host: Host) -> list[str]:
    """The clusters that a host belongs to, if the run's is not among them."""
    own = host.survey["cluster"] if host.was_read else None
    return own["others"] if own and own["record"] is None else []


def belongs_to(others: Sequence[str]) -> tuple[str, str]:
    """The evidence and the fix, for a host that has these clusters and not the one that was named."""
    return (
        f"It belongs to {' and '.join(others)}.",
        f"Give --cluster {others[0]} (railup_cluster) if you mean that one.",
    )
