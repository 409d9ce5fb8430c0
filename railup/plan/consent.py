"""Consent to ending people's work. It is judged on the survey, and again by each step through its guards."""

from ansible_collections.railup.cluster.plugins.module_utils.consent import work
from railup.model.steps.common import Harm, StepGuard
from railup.plan.host import Host

SYSTEMD = "Installing packages or services reloads systemd, which can take the GPUs from"


def guard(host: Host, harm: Harm, evidence: str) -> list[StepGuard]:
    """For the step alone. `evidence` goes on with the list of the work."""
    return (
        [] if host.settings["railup_allow_restart"] else [StepGuard(harm=harm, cluster=host.cluster, evidence=evidence)]
    )


def ask(host: Host, harm: Harm, evidence: str) -> list[StepGuard]:
    """As `guard`, and the host is blocked now if the survey shows such work."""
    if found := work.objection(host.survey, work.Guard(harm, host.cluster, evidence)):
        host.needs_restart_consent(found)
    return guard(host, harm, evidence)


def ask_before_restarting_docker(host: Host, doing: str, even_with_live_restore: bool = False) -> list[StepGuard]:
    harm: Harm = "docker-stop" if even_with_live_restore else "docker-restart"
    return ask(host, harm, f"{doing} would stop these containers:")


def ask_before_systemd_reloads(host: Host) -> list[StepGuard]:
    return ask(host, "systemd-reload", SYSTEMD)
