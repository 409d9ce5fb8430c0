"""The plan for `teardown`: some or all members leave, and those that stay stop trusting them."""

from dataclasses import replace

from ansible_collections.railup.cluster.plugins.module_utils.consent import work
from railup.errors import InputError
from railup.findings import Finding
from railup.inputs.ranges import folded
from railup.plan import container
from railup.plan.host import Host, folder_of
from railup.plan.members import departures, identity, member_names, trust
from railup.plan.members.cluster import Cluster
from railup.plan.outline import (
    Context,
    Plan,
    is_contended,
    may_know_more,
    read_cluster,
    refuse_absent_id,
    set_aside,
    unknown_members,
)
from railup.plan.rails import setup as rail_setup
from railup.settings import run_settings


def plan(hosts: list[Host], context: Context) -> Plan:
    removed = set(run_settings.of(hosts)["railup_remove"] or ())
    named = [host for host in hosts if not removed or host.name in removed]
    cluster = read_cluster(hosts, replace(context, remembered={}), with_aside=True)
    refuse_absent_id(hosts, cluster, context)
    intended = {context.known.get(host.name) for host in named}
    member_names.refuse_mistaken([host for host in named if host.member not in intended], context.known)
    meant = _members_meant(hosts, cluster, context)
    gone = {meant[host.name] for host in named} - {""}
    names = {host.name for host in named} | {host.contact.get("same_as") for host in named}
    for host in (host for host in hosts if host.name not in names and context.remembered.get(host.name) == ""):
        if meant[host.name] not in cluster.members and not is_contended([host]):  # it never got as far as the record
            host.skipped, host.findings = True, []
    is_in_doubt = _is_in_doubt(hosts, names - gone, cluster, context)
    member_names.skip_second_names(hosts)

    leaving = [host for host in hosts if host.name in names or meant[host.name] in gone]
    for host in leaving:
        host.steps["leaves_as"] = meant[host.name] if meant[host.name] in cluster.members else None
        host.findings = [finding for finding in host.findings if finding.id != "record-damaged"]
        if host.status == "ok" and not host.skipped:
            _plan_removal(host, purges=host.settings["railup_purge"] and host.name not in context.unlisted)
            if host.settings["railup_purge"] and host.name in context.unlisted:
                evidence = "It is not purged, as it did not answer when the files were listed."
                host.warn("not-purged", evidence, f"Run `teardown --purge --hosts {host.name}`.")
            departures.plan_note(host, cluster)
    _explain_idle(leaving, cluster, context)
    for host in (host for host in hosts if "leaves_as" not in host.steps and meant[host.name] in cluster.aside):
        if host.status != "ok" and not is_contended([host]):  # it is told if it answers
            host.skipped, host.findings = True, [set_aside(host.name, cluster.aside[meant[host.name]])]

    wanted = cluster.with_members({name: entry for name, entry in cluster.members.items() if name not in gone})
    go = not (is_in_doubt or is_contended(hosts)) and all(host.status != "blocked" for host in hosts)
    unknown = [name for name in unknown_members(hosts, cluster, context) if name not in gone]
    result = Plan(hosts, wanted, go, unknown=unknown, leaving=sorted(gone))
    if not is_in_doubt:
        result.shared = trust.plan_update([host for host in hosts if "leaves_as" not in host.steps], wanted)
        result.warn_of_absent_members(cluster, is_repeat=bool(gone & cluster.left.keys()))
        result.warn_of_unfinished_removals(context)
        result.findings += _outdated(hosts, cluster, context)
    return result


def _outdated(hosts: list[Host], cluster: Cluster, context: Context) -> list[Finding]:
    """A removal need not wait for the newest record, as the two are merged later."""
    staying = [host.name for host in hosts if host.generation is not None and "leaves_as" not in host.steps]
    if not staying or not (unread := may_know_more(hosts, cluster, context)):
        return []
    evidence = f"{folded(staying)} missed a change that {folded(unread)} may have, and may trust a key that it removed."
    return [Finding("record-behind", "warning", None, evidence, "Run `provision` on all members.")]


def _members_meant(hosts: list[Host], cluster: Cluster, context: Context) -> dict[str, str]:
    """A host that is out of reach loses its access all the same, but no member leaves on a guess."""
    meant = member_names.meant(hosts, cluster, context.known)
    held = {*context.known.values(), *(host.member for host in hosts if host.generation is not None)}
    for host in (host for host in hosts if host.generation is None and "same_as" not in host.contact):
        if was := context.leaving.get(host.name):
            meant[host.name] = "" if was in held else was
        elif identity.is_foreign(host) and host.name in cluster.members.keys() - held:
            meant[host.name] = meant[host.name] or host.name
        elif host.is_member_by_address and host.name not in member_names.addresses_of(host):
            meant[host.name] = ""
    return meant | {host.name: meant[first] for host in hosts if (first := host.contact.get("same_as")) in meant}


def _is_in_doubt(hosts: list[Host], named: set[str | None], cluster: Cluster, context: Context) -> bool:
    """A member that has since joined another cluster can still be struck from its own, whose record must be at hand."""
    foreign = {host.name for host in hosts if identity.is_foreign(host)}
    is_refused = any(finding.id == "bad-input" for host in hosts for finding in host.findings)
    is_mistaken = any(map(member_names.is_mistaken, hosts))
    strangers = (foreign & named) - {*context.known, *context.leaving}
    return is_refused or is_mistaken or bool(foreign and (not cluster.id or strangers))


def _explain_idle(leaving: list[Host], cluster: Cluster, context: Context) -> None:
    """A repeat finds nothing to remove, and is no fault. A wrong name for the cluster is."""
    idle = [host for host in leaving if "teardown" in host.steps and not host.changes and not host.steps["leaves_as"]]
    for host in idle:
        evidence, fix = f"It has no cluster named {host.cluster}.", "Nothing needs doing, if the names are right."
        if others := identity.other_names(host):
            belongs, fix = identity.belongs_to(others)
            evidence += f" {belongs}"
            if len(idle) == len(leaving) and not (cluster.id or context.id):
                raise InputError(evidence, fix, host.name)
        host.findings.append(
            Finding("nothing-to-remove", "info" if cluster.id else "warning", host.name, evidence, fix)
        )


def _plan_removal(host: Host, purges: bool) -> None:
    engine, own, has_folder = host.survey["docker"], container.own(host), bool(host.survey["cluster"]["entries"])
    if (has_folder or purges) and engine["installed"] and not engine["running"]:
        evidence = f"Docker does not answer, so the container cannot be removed: {engine['error']}"
        host.fault("docker-down", evidence, "Start Docker, then run this again.")
        return
    container.ask_before_stopping(host, "Removing")
    folder, workloads = folder_of(host.cluster), work.workloads(engine, host.cluster)
    host.steps["teardown"] = {
        "container": own["name"] if own else None,
        "folder": folder,
        "workloads": workloads,
        "purges": purges,
    }
    if workloads:
        host.change("teardown", f"End the workloads {', '.join(workloads)}")
    if own:
        host.change("teardown", f"Remove the container {own['name']}")
    if has_folder:
        host.change("teardown", f"Remove the keys and the record in {folder}")
    if purges and (rails := rail_setup.plan_purge(host)):
        host.steps["teardown"]["rails"] = rails
