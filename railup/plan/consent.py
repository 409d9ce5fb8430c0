"""Consent to ending people's work. It is judged on the survey, and again by each step through its guards."""

from ansible_collections.railup.cluster.plugins.module_utils.consent import work
from railup.plan.host import Host

Guards = list[dict[str, str]]  # each a `work.Guard`, as a role passes it to its step

SYSTEMD = "Installing packages or services reloads systemd, which can take the GPUs from"


def guard(host: Host, harm: str, evidence: str) -> Guards:
    """For the step alone. `harm` is a key of `work.HARMS`, and `evidence` goes on with the list of the work."""
    return [] if host.settings["railup_allow_restart"] else [work.Guard(harm, host.cluster, evidence)._asdict()]


def ask(host: Host, harm: str, evidence: str) -> Guards:
    """As `guard`, and the host is blocked now if the survey shows such work."""
    found = work.objection(host.survey, work.Guard(harm, host.cluster, evidence))
    if found and all(finding.evidence != found for finding in host.findings):
        host.needs_restart_consent(found)
    return guard(host, harm, evidence)


def ask_before_restarting_docker(host: Host, doing: str, even_with_live_restore: bool = False) -> Guards:
    harm = "docker-stop" if even_with_live_restore else "docker-restart"
    return ask(host, harm, f"{doing} would stop these containers:")


def ask_before_systemd_reloads(host: Host) -> Guards:
    return ask(host, "systemd-reload", SYSTEMD)
