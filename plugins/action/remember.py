"""After a playbook that was run directly, note how to reach the cluster, so that the tasks need no flags."""

import os
from dataclasses import replace
from typing import Any

from railup import state
from railup.errors import RailupError
from railup.flows.run import memory
from railup.model.plan import PlannedCluster, WholePlan
from railup.plan.members import identity
from railup.remote.ansible.plugin import Action, plain
from railup.remote.ansible.request import PlaybookRequest
from railup.state import KnownCluster, KnownHost


class ActionModule(Action):
    def act(self, args: dict[str, Any], variables: Any, request: PlaybookRequest) -> dict[str, Any]:
        sources = [os.path.abspath(source) for source in plain(variables["ansible_inventory_sources"])]
        if request.folder:
            return {}
        sources = sources if all(map(os.path.exists, sources)) else []
        plan: WholePlan = plain(variables["__railup_planned"])
        # A new cluster's id follows from its first keys, which the first plan does not have.
        record: PlannedCluster = plain((variables["__railup_trusted"] or plan)["cluster"])
        told = plain(variables["__railup_resolved"]["settings"]).get(identity.SETTING)
        try:
            known = state.load_cluster(record["name"]) or KnownCluster(record["name"])
            is_other = bool(known.id and told not in (None, known.id))
            if any("leaves_as" in host for host in plan["hosts"].values()):
                if not is_other and (record["seen"] or known.hosts.keys() & plan["hosts"].keys()):
                    removal = memory.Removal(known, plan, plain(variables["__railup_outcome"]))
                    memory.store(memory.after_teardown(removal))
                return {}
            if is_other or (known.generation and not record["seen"] and not _was_wiped(known, sources, plan)):
                return {"warnings": [_not_remembered(record)]}
            if not sources:
                return {}
            cluster, findings = memory.after_provision(
                known, _with_inventory(known, sources, plan), plan, record, plain(variables["ansible_play_hosts"])
            )
            memory.store(cluster)
        except RailupError as error:
            return {"warnings": [str(error)]}
        return {"warnings": [finding.evidence for finding in findings if finding.severity == "warning"]}


def _was_wiped(known: KnownCluster, sources: list[str], plan: WholePlan) -> bool:
    """Whether a play that found no record has read the very hosts of the known cluster."""
    read = {name for name, host in plan["hosts"].items() if host["status"] == "ok"}
    return known.inventory == sources and known.hosts.keys() <= read


def _with_inventory(known: KnownCluster, sources: list[str], plan: WholePlan) -> KnownCluster:
    listed = {name: known.hosts.get(name, KnownHost()) for name in plan["hosts"]}
    hosts = {name: KnownHost(host.standing, host.member, in_inventory=True) for name, host in listed.items()}
    return replace(known, inventory=sources, hosts=known.hosts | hosts)


def _not_remembered(record: PlannedCluster) -> str:
    return (
        f"railup knows another cluster as {record['name']}, and goes on meaning that one. "
        f"To work on this one, set {identity.SETTING} to {record['id']}."
    )
