"""The plan for the role `rails`, and for taking its work back. A host with none of its settings gets no plan."""

from collections.abc import Mapping, Sequence
from typing import Final

from ansible_collections.railup.cluster.plugins.module_utils.rails import drift, store
from railup.findings import Finding, errors_in
from railup.hardware.rails.ports import is_infiniband
from railup.model.plan import PlanStage
from railup.model.rails import RailChange, RailLink, RailSetup
from railup.model.record import MemberEntry
from railup.model.steps.rails import RailsStep
from railup.plan import scope
from railup.plan.host import Host
from railup.plan.install import recipes
from railup.plan.preflight import systems
from railup.plan.rails import addresses, boot_files, changes, lifelines, links, places, proof, tunings
from railup.plan.rails.addresses import RailHost
from railup.settings import run_settings
from railup.stacks.recipe import Recipe

FOR_ROCE: Final = ("railup_rail_subnets", "railup_rail_addresses", "railup_rail_mtu", "railup_rail_qos")
ON_REQUEST: Final = ("railup_disable_acs", "railup_subnet_manager")
NOT_A_RAIL = (
    "If it is no rail, list those that are in railup_rails. If the cluster address is on it by chance, choose another"
    " with railup_cluster_interface. Else configure it yourself."
)
# Debian's package would start a manager on every port, which could displace the site's own on another fabric.
MASKED = "/etc/systemd/system/opensm.service"


def plan(hosts: Sequence[Host], members: Mapping[str, MemberEntry], stage: PlanStage) -> list[Finding]:
    """Returns what concerns no single host."""
    asking = [host for host in hosts if _is_asked(host)]
    with scope.planning(asking, "rails"):
        known = [one for host in asking if (one := _with_places(host))]
        addresses.assign(known, members, hosts)
        for one in known:
            _plan_host(one, known, members, stage)
    with_qos, with_mtu = (
        [host for host in asking if host.settings[name]] for name in ("railup_rail_qos", "railup_rail_mtu")
    )
    qos = tunings.qos_of(with_qos[0]) if with_qos and run_settings.of(with_qos)["railup_rail_qos"] else None
    mtu = run_settings.of(with_mtu)["railup_rail_mtu"] if with_mtu else None
    return [tunings.for_switches(qos, mtu)] if (qos or mtu) and any(host.takes("rails") for host in asking) else []


def _is_asked(host: Host) -> bool:
    """False asks for something only of a host on which there is something to take back."""
    may_undo = host.survey["rails"]["applied"] and any(host.settings[name] is False for name in ON_REQUEST)
    return bool(may_undo or any(host.settings[name] for name in (*FOR_ROCE, *ON_REQUEST)))


def _with_places(host: Host) -> RailHost | None:
    if obstacle := host.survey["rails"]["obstacle"]:
        host.fault("rails-unreadable", obstacle[0], obstacle[1])
        return None
    if "nic_driver" in host.lacks:
        return RailHost(host, None)
    found, named = places.of(host), [name for name in FOR_ROCE if host.settings[name]]
    unsuited = [place for place in found if not place.interface]
    if named and (unsuited or not found):
        kind = "InfiniBand" if unsuited and is_infiniband(unsuited[0].port) else "no RoCE port with an interface"
        has = f"{unsuited[0]} is {kind}" if unsuited else "the host has no rail"
        fix = "`survey` shows the ports, and railup_rails names the rails. Else set it to null for this host."
        host.fault("rails-unsuited", f"{named[0]} is for RoCE rails, and {has}.", fix)
        return None
    return RailHost(host, found)


def _plan_host(one: RailHost, hosts: Sequence[RailHost], members: Mapping[str, MemberEntry], stage: PlanStage) -> None:
    host, applied = one.host, one.host.survey["rails"]["applied"]
    rails = None if one.places is None else [place.interface for place in one.places]
    for overlap in lifelines.overlaps(host, addresses.subnets_of(host), rails, members):
        host.fault("rail-overlap", overlap, "Give the rails subnets that are in use nowhere else.")
    setup, change = None, None
    if one.places is None:
        host.change("rails", "Set the rails up, once the NIC's driver has brought them")
    elif not any(finding.id in ("rail-count", "rail-subnet-full") for finding in errors_in(host.findings)):
        setup = _setup(one, hosts)
        change = _change(host, setup, NOT_A_RAIL)
    if change and stage == "after rails" and not host.dropped_out:
        evidence = (
            f"The rails were set up, and are no longer as they should be: {'; '.join(changes.in_words(host, change))}."
        )
        host.fault("rails-not-kept", evidence, "Look for a program on the host that changes them too.")
    for what in changes.in_words(host, change) if change else []:
        host.change("rails", what)
    in_force = setup if host.takes("rails") else applied
    step = host.steps["rails"] = _step(host, change, in_force["links"] if in_force else [], one)
    proven = {end["rail"] for end in step["ends"]}
    for place in one.places or [] if setup else []:
        if place.interface and place.number not in proven:
            evidence = f"Its {place} has no IPv4 address, so `provision` does not prove that it reaches its peers."
            host.warn("rails-unproven", evidence, "`check-fabric` does.", place.port["device"])


def _setup(one: RailHost, hosts: Sequence[RailHost]) -> RailSetup:
    host, applied = one.host, one.host.survey["rails"]["applied"]
    own = links.plan(one)
    tuned = tunings.plan(one, own, hosts)
    python = (
        host.contact.get("python", "/usr/bin/python3") if host.facts.system["service_manager"] == "systemd" else None
    )
    if not python and any(tuning["kind"] != "sysctl" for tuning in tuned):
        evidence = "The host has no systemd, so the cards' settings are lost at the next boot."
        host.warn("rails-not-lasting", evidence, "Run `provision` after each boot.")
    setup = RailSetup(cluster=host.cluster, links=own, tunings=tuned, files=boot_files.of(own, tuned, python))
    if applied and applied["cluster"] in host.survey["cluster"]["others"] and applied["cluster"] != host.cluster:
        setup["cluster"] = applied["cluster"]
        if setup != applied:
            evidence = f"The cluster {applied['cluster']} has set this host's rails up, and otherwise."
            host.fault("rail-configured", evidence, "Give both clusters the same settings, or this one none.")
    return setup


def _change(host: Host, setup: RailSetup, lifeline_fix: str) -> RailChange | None:
    state = host.survey["rails"]
    old = state["applied"] or store.nothing(host.cluster)
    if setup == old and not state["drift"]:
        return None
    touched = drift.touched(old, setup, state["drift"])
    lifelines.refuse(host, touched.interfaces(but_for="acs"), lifeline_fix)
    if objection := drift.objection(touched, state["users"]):
        host.needs_restart_consent(objection)
    reloads = any(link["backend"] == "networkd" for link in touched.old_links + touched.new_links)
    if reloads and (unloaded := state["managers"]["unloaded"]):
        evidence = f"systemd-networkd has not applied the last change to {', '.join(unloaded)}, and would do so now."
        fix = "Look at that change, and apply it with `netplan apply` or `networkctl reload`."
        host.fault("network-edit-pending", evidence, fix)
    if reloads and (rules := state["managers"]["endangered_rules"]):
        evidence = f"Once it configures a rail, systemd-networkd deletes these rules: {'; '.join(rules[:4])}."
        fix = "Set ManageForeignRoutingPolicyRules=no under [Network] in /etc/systemd/networkd.conf, and restart it."
        host.fault("routing-rules-at-risk", evidence, fix)
    return {
        "setup": setup,
        "surveyed": state["applied"],
        "seconds": host.settings["railup_rail_rollback_seconds"],
        "has_consent": host.settings["railup_allow_restart"],
        "probes": "addresses" not in host.settings["railup_skip_checks"],
    }


def _step(host: Host, change: RailChange | None, in_force: list[RailLink], one: RailHost) -> RailsStep:
    kinds = [tuning["kind"] for tuning in change["setup"]["tunings"]] if change and host.takes("rails") else []
    installs = "opensm" in kinds and not host.survey["rails"]["has_opensm"]
    recipe = systems.admit(host, Recipe("opensm", base=["opensm"]) if installs else Recipe())
    install = recipes.step_for(host, "rails", recipe, defer=False)
    install["files"] = [{"path": MASKED, "target": "/dev/null"}] if install["job"] else []
    diff = (
        changes.diff(host.survey["rails"]["files"], change["setup"]["files"]) if change and host.takes("rails") else ""
    )
    return {**install, "change": change, "diff": diff, "ends": proof.ends(host, one.places or [], in_force)}


def plan_purge(host: Host) -> RailChange | None:
    """`steps/purge.py` says why a set-up stays, by the same rule."""
    state = host.survey["rails"]
    if not state["applied"] or state["applied"]["cluster"] != host.cluster or host.survey["cluster"]["others"]:
        return None
    if state["obstacle"]:
        host.fault("rails-unreadable", state["obstacle"][0], state["obstacle"][1])
    change = _change(host, store.nothing(host.cluster), "Move that off the rail, or leave out --purge.")
    for what in changes.in_words(host, change) if change else []:
        host.change("teardown", what)
    return change
