"""`provision`: hosts in any state become members of a cluster whose trust is proven."""

from dataclasses import replace

from railup import state
from railup.flows.result import Progress, Result
from railup.flows.run import memory
from railup.flows.run.cluster_run import ClusterRun
from railup.flows.run.discover import discover
from railup.flows.run.selection import Flags, HostSelection, resolve
from railup.inputs.hosts import parse_hosts
from railup.model.results import ProvisionedHost, ProvisionResult
from railup.plan.image import context
from railup.state import KnownCluster


def provision(flags: Flags, progress: Progress, check: bool = False) -> Result[ProvisionResult]:
    selection = resolve(flags, "provision")
    context.compile_templates()  # while Ansible loads
    is_selecting = flags.hosts is not None or bool(flags.inventory)
    if flags.hosts is not None:  # by their own names: a group is as old as its inventory
        typed = {spec.name for spec in parse_hosts(flags.hosts)}
        selection.settings["railup_readmit"] = [
            host for host in selection.named if {host, selection.cluster.hosts[host].address} & typed
        ]
    cluster_run = _cluster_run(selection, state.Run("provision"), progress, check, stop_for_unknown=True)
    if not cluster_run.plan["go"] and _drop_second_names(cluster_run):
        cluster_run = _cluster_run(selection, cluster_run.run, progress, check, stop_for_unknown=True)
    if flags.hosts is not None and any(finding.id == "record-behind" for finding in cluster_run.findings):
        everyone = [host for host in selection.members if host not in selection.excluded]
        if set(everyone) - set(selection.hosts):
            progress.note("These hosts lack the cluster's current record, so all members take part")
            selection.hosts = list(dict.fromkeys(everyone + selection.hosts))
            cluster_run = _cluster_run(selection, cluster_run.run, progress, check, stop_for_unknown=True)
    if _wants_discovery(cluster_run):
        found = discover(cluster_run)
        if not is_selecting or _has_newcomers(cluster_run):  # the members must learn to trust the newcomers
            selection.hosts = list(dict.fromkeys(found + selection.hosts))
        cluster_run = _cluster_run(selection, cluster_run.run, progress, check)
    return _result(cluster_run, check)


def rotate_keys(flags: Flags, progress: Progress, check: bool = False) -> Result[ProvisionResult]:
    """The hosts that --hosts names get new keys, or else all; every member takes part, to learn them."""
    selection = resolve(flags, "use")
    selection.settings["railup_rotate_keys"] = selection.hosts
    selection.hosts = list(
        dict.fromkeys([host for host in selection.members if host not in selection.excluded] + selection.hosts)
    )
    cluster_run = _cluster_run(selection, state.Run("rotate-keys"), progress, check, stop_for_unknown=True)
    if _wants_discovery(cluster_run):
        selection.hosts = list(dict.fromkeys(selection.hosts + discover(cluster_run)))
        if flags.hosts is None and not flags.inventory:
            selection.settings["railup_rotate_keys"] = selection.hosts
        cluster_run = _cluster_run(selection, cluster_run.run, progress, check)
    return _result(cluster_run, check)


def _cluster_run(
    selection: HostSelection, run: state.Run, progress: Progress, check: bool, stop_for_unknown: bool = False
) -> ClusterRun:
    cluster_run = ClusterRun(selection, run, progress, stop_for_unknown=stop_for_unknown)
    if not check:
        cluster_run.on_plan = lambda: _remember(
            cluster_run
        )  # so that a run which is killed can be taken up with no flags
    cluster_run.execute("provision", selection.unnamed, check)
    if not check:
        with cluster_run.noting_errors():
            _remember(cluster_run)
    return cluster_run


def _drop_second_names(cluster_run: ClusterRun) -> bool:
    """A host that never finished joining may have done so under another name. Its first would stop every run."""
    selection = cluster_run.selection
    twice = [finding.host for finding in cluster_run.findings if finding.id == "duplicate-host" and finding.host]
    stale = [
        name for name in twice if name not in selection.named and selection.cluster.hosts[name].standing == "joining"
    ]
    for name in stale:
        selection.hosts.remove(name)
        del selection.cluster.hosts[name]
    return bool(stale)


def _wants_discovery(cluster_run: ClusterRun) -> bool:
    return bool(cluster_run.plan["unknown"]) and not cluster_run.interrupted


def _has_newcomers(cluster_run: ClusterRun) -> bool:
    read = [host for host in map(cluster_run.planned, cluster_run.hosts) if host["status"] == "ok"]
    return any(host["generation"] is None or host["member"] not in cluster_run.cluster["members"] for host in read)


def _result(cluster_run: ClusterRun, check: bool) -> Result[ProvisionResult]:
    hosts = {host: _describe(cluster_run, host, check) for host in cluster_run.hosts}
    members = set(cluster_run.cluster["members"]) if cluster_run.plan["go"] else set()
    took_part = sum(host["ready"] or (check and host["status"] == "ok") for host in hosts.values())
    return cluster_run.result(
        {"check": check, "hosts": hosts, "members": len(members), "took_part": took_part * bool(members)}
    )


def _is_ready(cluster_run: ClusterRun, host: str) -> bool:
    judged = "proof" in cluster_run.plans or not cluster_run.plan["has_hardware"]
    return host in cluster_run.proven and judged and cluster_run.status_of(host) == "ok"


def _describe(cluster_run: ClusterRun, host: str, check: bool) -> ProvisionedHost:
    planned, ready, status = cluster_run.planned(host), _is_ready(cluster_run, host), cluster_run.status_of(host)
    if status == "ok" and cluster_run.plan["go"] and not (ready or check or host in cluster_run.held_back):
        status = "failed"  # the run ended before this host was proven
    changes = [change["what"] for change in planned["changes"]]
    shown = ready or (check and status == "ok")
    described: ProvisionedHost = {
        "status": status,
        "ready": ready,
        "changed": len(changes) if check else cluster_run.changed[host],
        "changes": changes,
        "address": planned["address"],
        "container": planned["container"]["name"] if shown else None,
        "image": planned["image"]["tag"] if shown else None,
    }
    if check and "rails" in planned and planned["rails"]["diff"]:
        described["diff"] = planned["rails"]["diff"]
    hardware = cluster_run.last_planned(host).get("hardware")
    return {**described, **hardware} if hardware else described


def _remember(cluster_run: ClusterRun) -> None:
    if not cluster_run.plan["go"]:
        return
    selection = cluster_run.selection
    before = selection.known or KnownCluster(selection.cluster.name)
    before = replace(
        before, hosts=before.hosts | {name: selection.cluster.hosts[name] for name in selection.discovered}
    )
    cluster, findings = memory.after_provision(
        before, selection.cluster, cluster_run.plan, cluster_run.cluster, cluster_run.proven
    )
    state.save_cluster(cluster)
    findings += [memory.replaced(selection.displaced)] if selection.displaced else []
    selection.findings += [finding for finding in findings if finding not in selection.findings]
