"""Hosts that left as faulty: they were set aside, and then removed. None comes back in silence.

The members' record keeps the reason. So does a note on the host itself, which outlives the cluster.
"""

import json

from railup.findings import Finding
from railup.model.record import FaultNote
from railup.plan.host import Host, fault_note_of
from railup.plan.members import identity, member_names
from railup.plan.members.cluster import Cluster

LEFT_FAULTY = "left-faulty"


def screen(hosts: list[Host], cluster: Cluster, known: member_names.Known) -> None:
    """One that left this cluster joins only if it is named for that, and not because an old inventory lists it."""
    meant = member_names.meant(hosts, cluster, known)
    faulty = {name: was for name, was in cluster.left.items() if "reason" in was}
    by_address = {was.get("address"): name for name, was in faulty.items()}
    for host in (host for host in hosts if not identity.is_foreign(host)):
        note, addresses = _note_on(host), member_names.addresses_of(host)
        if meant[host.name] in cluster.members:
            if note and host.generation is None and not host.skipped:  # this record has not heard that it left
                _warn(host, f"It left a cluster of this name as faulty: {note['reason']}")
        elif meant[host.name] in faulty:
            _hold(host, f"It left the cluster as faulty: {faulty[meant[host.name]]['reason']}")
        elif note and note["id"] == cluster.id:
            _hold(host, f"It left the cluster as faulty: {note['reason']}")
        elif note:
            _warn(host, f"It left an earlier cluster of this name as faulty: {note['reason']}")
        elif former := next((by_address[address] for address in addresses if address in by_address), None):
            _warn(host, f"It has the address of {former}, which left as faulty: {faulty[former]['reason']}")


def plan_note(host: Host, cluster: Cluster) -> None:
    """For a host that leaves now, or that was out of reach when it did."""
    reason = cluster.aside.get(host.member) or cluster.left.get(host.member, {}).get("reason")
    note = {"id": cluster.id, "reason": reason}
    if reason and (host.changes or host.member in cluster.members) and _note_on(host) != note:
        path = fault_note_of(host.cluster)
        host.steps["ssh_trust"] = {"files": [{"path": path, "content": json.dumps(note) + "\n"}]}
        host.change("ssh_trust", f"Note in {path} that it leaves as faulty")


def plan_clearing_notes(members: list[Host]) -> None:
    for host in (host for host in members if host.survey["cluster"]["faulty"] is not None):
        host.steps["ssh_trust"]["files"].append({"path": fault_note_of(host.cluster), "absent": True})
        host.change("ssh_trust", "Remove the note that it left as faulty")


def _note_on(host: Host) -> FaultNote | None:
    if not host.was_read:
        return None
    try:
        note = json.loads(host.survey["cluster"]["faulty"] or "")
        return {"id": note["id"], "reason": str(note["reason"])}
    except (ValueError, KeyError, TypeError):
        return None


def _hold(host: Host, evidence: str) -> None:
    if host.name in host.settings["railup_readmit"] or "held_by" in host.contact:
        _warn(host, evidence)
    else:
        fix = f"It is left out. Once it is mended, `provision --hosts {host.name}` (railup_readmit) lets it join."
        host.skipped, host.findings = True, [Finding(LEFT_FAULTY, "warning", host.name, evidence, fix)]


def _warn(host: Host, evidence: str) -> None:
    host.warn(LEFT_FAULTY, evidence, f"It is to join all the same. If it is not mended, `set-aside` {host.name}.")
