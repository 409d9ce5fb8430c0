"""The plan for `provision`. It is made again as the run learns more: who reaches what, new drivers, new keys."""

from dataclasses import replace

from railup.findings import Finding
from railup.inputs.ranges import folded
from railup.plan import checks, container, hardware, prefetch, proof, rotate_keys
from railup.plan.host import Host
from railup.plan.image import distribution
from railup.plan.install import docker, drivers
from railup.plan.members import addresses, departures, identity, member_names, trust
from railup.plan.members.cluster import Cluster
from railup.plan.outline import (
    Context,
    Plan,
    is_contended,
    may_go,
    may_know_more,
    read_cluster,
    refuse_absent_id,
    unknown_members,
)
from railup.plan.preflight import reach, readiness, sources, space, systems
from railup.settings import run_settings


def plan(hosts: list[Host], context: Context) -> Plan:
    cluster = read_cluster(hosts, context)
    refuse_absent_id(hosts, cluster, context)
    departures.screen(hosts, cluster, context.known)
    usable = [host for host in hosts if host.was_read and host.status == "ok" and not host.skipped]
    _refuse_partial_view(usable, hosts, cluster, context)
    unknown = (
        unknown_members(hosts, cluster, context) if context.stop_for_unknown and context.stage == "preflight" else []
    )
    if unknown and any(host.healthy for host in usable) and not any(map(identity.is_foreign, hosts)):
        return Plan(hosts, cluster, go=False, unknown=unknown)
    _check_names(usable, hosts, cluster, context)
    if run_settings.of(hosts)["railup_rotate_keys"]:
        checks.judge(usable, context.stage)
        result = rotate_keys.plan(hosts, cluster, context)
        result.warn_of_unfinished_removals(context)
        return result
    addresses.choose(usable, cluster.members)
    supported = [host for host in usable if systems.is_supported(host)]
    for host in supported:
        hardware.detect(host)
        second_round = context.stage == "after drivers" and not host.awaits_drivers
        drivers.plan(host, context.controller_boot_id, second_round)
    distribution.plan(supported)
    for host in supported:
        _plan_host(host, cluster, context)
    layers = space.layers_seen(usable)
    for host in usable:
        space.check(host, layers, is_ahead=context.stage == "preflight")
        readiness.check_port(host)
        _point_to_its_cluster(host)
    hardware.refuse_mixed_gpus(usable)

    if context.stage == "preflight":
        addressed = [] if is_contended(hosts) else [host for host in usable if host.address]
        reach.plan_listeners(addressed)
        reach.plan_attempts(addressed)
        reach.judge(addressed)

    checks.judge(usable, context.stage)
    healthy = [host for host in hosts if host.healthy]
    if context.stage == "preflight":
        prefetch.plan(healthy)
    wanted = cluster.with_members(
        cluster.members | {host.member: trust.entry_for(host) for host in healthy}, context.new_id
    )
    shared = trust.plan_files(healthy, wanted)
    departures.plan_clearing_notes(healthy)
    for host in healthy if context.stage == "proof" else []:
        proof.judge(host)
    trust.plan_logins(healthy, wanted)
    result = Plan(hosts, wanted, bool(healthy) and may_go(hosts, context), shared=shared)
    result.warn_of_absent_members(cluster)
    result.warn_of_unfinished_removals(context)
    result.findings += _taken_addresses(wanted, healthy)
    return result


def _refuse_partial_view(usable: list[Host], hosts: list[Host], cluster: Cluster, context: Context) -> None:
    """Hosts that were reinstalled, or that missed a change, would split the cluster if they were believed."""
    unread = may_know_more(hosts, cluster, context)
    evidence = f"No host in this run has the cluster's current record; {folded(unread)} may."
    for host in usable if unread else []:
        host.fault("record-behind", evidence, "Let one of them take part. If they are gone, `teardown --hosts` them.")


def _plan_host(host: Host, cluster: Cluster, context: Context) -> None:
    docker.plan(host)
    trust.plan_keys(host, cluster)
    container.plan(host)
    proof.plan(host, foresee=context.stage == "preflight")
    sources.plan(host)


def _check_names(usable: list[Host], hosts: list[Host], cluster: Cluster, context: Context) -> None:
    """Members whose names have changed places are learnt anew, but only together: else one would be left nameless."""
    read = {host.member for host in hosts if host.was_read}
    known = context.known

    def has_rejoined(host: Host) -> bool:
        """It left, and another controller has added it again under another name."""
        return known.get(host.name) not in cluster.members and host.member not in known.values()

    member_names.refuse_mistaken(
        [one for one in usable if known.get(one.name) not in read and not has_rejoined(one)], known
    )
    for host in (host for host in usable if host.is_member_by_address):
        evidence = f"It has no record, and the address of the member {host.member}, so it takes that member's place."
        host.warn("member-replaced", evidence, f"If {host.member} is another machine, provision that one again too.")


def _point_to_its_cluster(host: Host) -> None:
    """A host that joins a second cluster was more often meant to be provisioned in its first."""
    if others := identity.other_names(host):
        evidence, fix = identity.belongs_to(others)
        if clashes := [finding for finding in host.findings if finding.id == "port-in-use"]:
            both = replace(clashes[0], evidence=f"{clashes[0].evidence} {evidence}", fix=f"{fix} {clashes[0].fix}")
            host.findings[host.findings.index(clashes[0])] = both
        else:
            evidence += f" It is to join {host.cluster} as well."
            host.findings.append(Finding("second-cluster", "info", host.name, evidence, fix))


def _taken_addresses(cluster: Cluster, hosts: list[Host]) -> list[Finding]:
    """A member that takes no part stays as it is, even if its address has gone to another."""
    holders = {host.address: host for host in hosts}
    return [
        Finding(
            "address-taken",
            "warning",
            None,
            f"{holder.name} now has {entry['address']}, which was the address of {name}. {name} stays a member.",
            f"Run `provision` on all members, so that they learn where {name} is. If it is gone, `teardown` it.",
        )
        for name, entry in cluster.members.items()
        if (holder := holders.get(entry["address"])) and holder.member != name
    ]
