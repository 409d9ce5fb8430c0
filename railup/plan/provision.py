"""The plan for `provision`. It is made again as the run learns more: who reaches what, new drivers, new keys."""

from dataclasses import replace

from railup import settings
from railup.findings import Finding
from railup.inputs.ranges import folded, grouped
from railup.model.scope import ScopedRole
from railup.plan import checks, container, hardware, prefetch, proof, rotate_keys, scope
from railup.plan.host import Host
from railup.plan.image import distribution, names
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
from railup.plan.rails import places
from railup.plan.rails import proof as rail_proof
from railup.plan.rails import setup as rail_setup
from railup.settings import run_settings

# The roles that make hosts a cluster. Only they are concerned with how the hosts suit and reach each other.
JOINING: tuple[ScopedRole, ...] = ("ssh_trust", "container", "proof")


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
    if run_settings.of(hosts)["railup_rotate_keys"] and any(host.takes("ssh_trust") for host in hosts):
        checks.judge(usable, context.stage)
        result = rotate_keys.plan(hosts, cluster, context)
        result.warn_of_unfinished_removals(context)
        return result
    with scope.planning([host for host in usable if not _shares_image(host)], *JOINING):
        addresses.choose(usable, cluster.members, {one for host in usable for one in places.applied_addresses(host)})
    supported = [host for host in usable if systems.is_supported(host)]
    for host in supported:
        hardware.detect(host)
        second_round = context.stage == "after drivers" and not host.awaits_drivers
        drivers.plan(host, context.controller_boot_id, second_round)
    _plan_images(supported)
    for_switches = rail_setup.plan(supported, cluster.members, context.stage)
    for host in supported:
        _plan_host(host, cluster, context)
    layers = space.layers_seen(usable)
    for host in usable:
        space.check(host, layers, is_ahead=context.stage == "preflight")
        with scope.planning([host], "ssh_trust", "container"):
            readiness.check_port(host)
            _point_to_its_cluster(host)
    hardware.refuse_mixed_gpus([host for host in usable if host.takes(*JOINING)])

    if context.stage == "preflight":
        addressed = [host for host in usable if host.address and host.takes(*JOINING)]
        addressed = [] if is_contended(hosts) else addressed
        reach.plan_listeners(addressed)
        reach.plan_attempts(addressed)
        reach.judge(addressed)

    checks.judge(usable, context.stage)
    healthy = [host for host in hosts if host.healthy]
    if context.stage == "preflight" and all(host.scope is None for host in hosts):
        prefetch.plan(healthy)
    trusting = [host for host in healthy if host.takes("ssh_trust")]
    wanted = cluster.with_members(
        cluster.members | {host.member: trust.entry_for(host) for host in trusting}, context.new_id
    )
    members = [host for host in healthy if host.takes(*JOINING) and host.member in wanted.members]
    shared = trust.plan_files([host for host in members if host.takes("ssh_trust", "container")], wanted)
    departures.plan_clearing_notes(trusting)
    for host in members if context.stage == "proof" else []:
        if host.takes("proof"):
            proof.judge(host)
    if context.stage == "proof":
        rail_proof.judge(supported)
    rail_proof.plan(healthy)
    trust.plan_logins(members, wanted)
    result = Plan(hosts, wanted, bool(healthy) and may_go(hosts, context), shared=shared)
    result.warn_of_absent_members(cluster)
    result.warn_of_unfinished_removals(context)
    result.findings += _taken_addresses(wanted, healthy) + _kept_settings(healthy) + for_switches
    return result


def _refuse_partial_view(usable: list[Host], hosts: list[Host], cluster: Cluster, context: Context) -> None:
    """Hosts that were reinstalled, or that missed a change, would split the cluster if they were believed."""
    unread = may_know_more(hosts, cluster, context)
    evidence = f"No host in this run has the cluster's current record; {folded(unread)} may."
    for host in usable if unread else []:
        host.fault("record-behind", evidence, "Let one of them take part. If they are gone, `teardown --hosts` them.")


def _plan_host(host: Host, cluster: Cluster, context: Context) -> None:
    with scope.planning([host], "docker"):
        docker.plan(host)
    if host.scope is not None:
        _leave_out_steps(host)
    with scope.planning([host], "ssh_trust"):
        trust.plan_keys(host, cluster)
    with scope.planning([host], "container"):
        container.plan(host)
    with scope.planning([host], "container", "proof"):
        proof.plan(host, foresee=context.stage == "preflight")
    if host.scope is not None:
        _note_lacks(host, cluster)
        scope.check_needs(host)
        _warn_of_unstored(host)
    if not host.takes("ssh_trust"):
        _leave_keys(host)
    sources.plan(host)


def _shares_image(host: Host) -> bool:
    return host.takes("image") and host.settings["railup_image_sharing"] == "hosts"


def _plan_images(hosts: list[Host]) -> None:
    """A host that does not take the role neither builds for the others nor gets theirs."""
    for group in ([host for host in hosts if host.takes("image") == takes] for takes in (True, False)):
        with scope.foreseeing(group, "image"):
            distribution.plan(group)
    for host in hosts:
        if (step := host.steps["image"])["pull"] or names.is_replaced(host):
            host.lacks["image"] = f"The host has yet to get {step['tag']}."


def _leave_out_steps(host: Host) -> None:
    """What is not to be done takes no disk space, and gives the container no new image."""
    if not host.takes("docker"):
        host.steps["docker"] |= {"job": None, "repositories": [], "config": None}
    if not host.takes("image"):
        tag, vet = host.steps["image"]["tag"], host.steps["image"]["vet"]
        host.steps["image"] = distribution.blank(tag)
        if vet and vet["whole"] and host.takes("container"):  # no container runs a ready-made image unchecked
            host.steps["image"]["vet"] = vet
            host.change("image", f"Check that {tag} suits the host")


def _leave_keys(host: Host) -> None:
    """`container` stores the settings through that role's tasks, which must then make no key."""
    host.steps["keygen"] |= {"folders": [], "keys": [], "reload": None}
    if host.settings["railup_rotate_keys"]:
        evidence = "railup_rotate_keys is set, and the role ssh_trust is not to run."
        host.fault("bad-input", evidence, "Let railup.cluster.ssh_trust run, or leave the setting out.")


def _warn_of_unstored(host: Host) -> None:
    """Only those two roles write the host's record, whose values a later run would go back to."""
    if host.takes("ssh_trust", "container"):
        return
    stored, wanted = dict(host.stored), dict(settings.storable(host.stored, host.given))
    own = {name for role in host.scope or {} for name in settings.role_specs()[role].options}
    if names := [name for name in stored if name in own and wanted.get(name) != stored[name]]:
        evidence = f"The host stores another value of {', '.join(names)}, and these roles do not store the new one."
        fix = "Let railup.cluster.ssh_trust run too, or give the new value to every later run."
        host.warn("setting-not-stored", evidence, fix)


def _note_lacks(host: Host, cluster: Cluster) -> None:
    if not host.survey["docker"]["running"]:
        host.lacks["docker"] = "Docker is not running."
    if not trust.is_trusted(host, cluster):
        host.lacks["ssh_trust"] = "The members do not know the host with its present keys, address and port."
    if not (own := container.own(host)) or own["state"] != "running":
        host.lacks["container"] = f"{container.name_of(host.cluster)} is not running."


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


def _kept_settings(hosts: list[Host]) -> list[Finding]:
    """A line that was deleted from a file changes nothing, which is easily taken for a fault."""
    kept = grouped(
        (host.name, ", ".join(sorted(host.stored.keys() - host.given.keys() - {"railup_required_stacks"})))
        for host in hosts
        if host.scope is None and host.generation is not None
    )
    return [
        Finding(
            "setting-kept",
            "info",
            None,
            f"No file or flag gives {names}, so the stored value stays on {folded(group)}. Set it to null to drop it.",
            "`settings` shows the values in force.",
        )
        for names, group in kept.items()
        if names
    ]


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
