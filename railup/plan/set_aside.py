"""The plan for `set-aside` and `release`: the members' record says who takes no part, and why."""

from dataclasses import replace

from railup.findings import Finding, Severity, error
from railup.inputs.ranges import folded
from railup.plan.host import Host
from railup.plan.members import identity, member_names, trust
from railup.plan.outline import Context, Plan, is_contended, may_know_more, read_cluster, unknown_members
from railup.settings import run_settings

UNTOLD = "It learns of the change at the next `provision`."


def plan(hosts: list[Host], context: Context) -> Plan:
    """No host's fault stands in the way, as the one to be set aside may be down. One member must take the record."""
    cluster = read_cluster(hosts, context, with_aside=True)
    members = {name: member or name for name, member in member_names.meant(hosts, cluster, context.known).items()}
    agreed = run_settings.of(hosts)
    reasons, released = agreed["railup_set_aside"], agreed["railup_release"]
    aside = cluster.aside | {members.get(name, name): reason for name, reason in reasons.items()}
    back = {members.get(name, name) for name in released}
    wanted = cluster.with_aside({name: reason for name, reason in aside.items() if name not in back})
    result = Plan(hosts, cluster, go=False)
    named = [host for host in hosts if host.name in {*reasons, *released}]
    member_names.refuse_mistaken(named, context.known)
    is_in_doubt = any(member_names.is_mistaken(host) for host in named) or any(
        identity.is_foreign(host) and host.name not in context.known for host in named
    )
    if is_in_doubt or is_contended(hosts) or not any(host.healthy for host in hosts):
        return result
    if not cluster.id or may_know_more(hosts, cluster, context):
        evidence = "No host in this run has the cluster's current record."
        fix = "Let a member that has it take part."
        if not cluster.id:
            fix += f" If none has, `teardown --hosts {folded([*reasons, *released])}` and provision anew."
        result.findings.append(error("record-behind", None, evidence, fix))
    elif strangers := sorted(aside.keys() - cluster.members.keys()):
        evidence = f"The cluster has no member {', '.join(strangers)}."
        result.findings.append(error("bad-input", None, evidence, "Only a provisioned host can be set aside."))
    elif cluster.members.keys() <= wanted.aside.keys():
        evidence = "That would leave no member in service."
        result.findings.append(error("bad-input", None, evidence, "Keep one, or `teardown` the cluster."))
    else:
        result = Plan(hosts, wanted, go=True, shared=trust.plan_update(hosts, wanted))
        result.warn_of_unfinished_removals(context)
        if unknown := unknown_members(hosts, cluster, context):
            evidence = f"The members also list and trust {folded(unknown)}, which this controller does not know."
            fix = f"`provision` looks for them. If they are gone, `teardown --hosts {folded(unknown)}`."
            result.findings.append(Finding("member-unknown", "warning", None, evidence, fix))
        member_names.skip_second_names(hosts)
        for host in (host for host in hosts if host.status != "ok"):
            severity: Severity = "info" if members[host.name] in wanted.aside else "warning"
            fix = host.findings[0].fix if identity.is_foreign(host) else UNTOLD
            host.findings = [replace(finding, severity=severity, fix=fix) for finding in host.findings]
            host.skipped = True
    return result
