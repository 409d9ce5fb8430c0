"""The checks that hosts run before a change and after it. Tasks and playbooks both take them from `CHECKS`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from railup.model.plan import PlanStage, PlanVerb
from railup.plan.host import Host
from railup.plan.rails import proof as rail_proof

HOST_CODE = "ansible_collections.railup.cluster.plugins.module_utils"
SURVEY = f"{HOST_CODE}.probes.host:survey"  # it comes before all checks, and before any plan
LOG_IN = "trust_check"  # a host that passes this check is a working member

CheckRole = Literal["preflight", "proof"]
Arguments = dict[str, Any]  # of the function on the host
Answer = dict[str, Any]  # what that function returns; or `failed` or `unreachable`, with a `msg`


@dataclass(frozen=True)
class Check:
    name: str  # a plan gets each host's answer under this name
    title: str  # the task's name, as operators see it
    role: CheckRole  # `preflight` runs before any change, in check mode too; `proof` runs once the containers are up
    function: str  # `MODULE:FUNCTION` of the host code
    arguments: Callable[[Host], Arguments | None]  # None leaves the host out
    # Turns an answer that did not fail into findings. With none, a part of the plan reads the answer itself.
    judge: Callable[[Host, Answer], None] | None = None
    after: str | None = None  # an earlier check; `arguments` is asked only on a plan that has its answers
    for_images: bool = False  # the image playbooks run it too


def _sources(host: Host) -> Arguments | None:
    if "sources" not in host.steps:
        return None
    wanted = host.steps["sources"]
    registries = [image["registry"] for image in wanted["sources"]["pull"]]
    return {**wanted, "proxy": host.steps["proxy"], "logins": registries}


def _listen(host: Host) -> Arguments | None:
    return {**host.steps["listen"]} if "listen" in host.steps else None


def _try_peers(host: Host) -> Arguments | None:
    return {"peers": host.steps["attempts"]} if "attempts" in host.steps else None


def _stop_listening(host: Host) -> Arguments | None:
    """A listener that has only a high port is in nobody's way, and ends with the lock."""
    is_in_the_way = "attempts" in host.steps and host.steps["listen"]["ports"]
    return {"listener": host.listened["listener"]} if is_in_the_way else None


def _log_in(host: Host) -> Arguments | None:
    if not host.takes("proof"):
        return None
    return {"container": host.steps["container"]["name"], "members": host.steps["logins"]}


def _ask_container(host: Host) -> Arguments | None:
    commands = host.steps["proof"]["commands"]
    inside = {"container": host.steps["container"]["name"], "address": host.address}
    return {**inside, "commands": commands} if commands and host.takes("proof") else None


def _try_rails(host: Host) -> Arguments | None:
    rails = [rail for rail in host.steps.get("rails_to_try", []) if rail["peers"]]
    return {"rails": rails} if rails else None


# In the order in which they run.
CHECKS = [
    Check(
        name="fetched",
        title="Try the sources that the host will need",
        role="preflight",
        function=f"{HOST_CODE}.checks.source_check:try_all",
        arguments=_sources,
        for_images=True,
    ),
    Check(
        name="listened",
        title="Open test ports",
        role="preflight",
        function=f"{HOST_CODE}.checks.ports:listen",
        arguments=_listen,
    ),
    Check(
        name="tried",
        title="Try the other hosts' ports",
        role="preflight",
        function=f"{HOST_CODE}.checks.ports:try_peers",
        arguments=_try_peers,
        after="listened",
    ),
    Check(
        name="closed",
        title="Close test ports",
        role="preflight",
        function=f"{HOST_CODE}.checks.ports:stop",
        arguments=_stop_listening,
        after="listened",
    ),
    Check(
        name=LOG_IN,
        title="Log in to the members' containers",
        role="proof",
        function=f"{HOST_CODE}.checks.logins:log_in",
        arguments=_log_in,
    ),
    Check(
        name="probed",
        title="Look at the GPUs and the rails from inside the container",
        role="proof",
        function=f"{HOST_CODE}.checks.logins:ask",
        arguments=_ask_container,
    ),
    Check(
        name=rail_proof.CHECK,
        title="Reach the peers on each rail",
        role="proof",
        function=f"{HOST_CODE}.checks.rail_reach:try_all",
        arguments=_try_rails,
    ),
]


def named(name: str) -> Check:
    return next(check for check in CHECKS if check.name == name)


def calls(role: CheckRole, verb: PlanVerb, hosts: list[Host]) -> dict[str, dict[str, Arguments]]:
    """The arguments of each of the role's checks, by its name and by host."""
    return {check.name: _calls(check, hosts) for check in _of(role, verb)}


def _calls(check: Check, hosts: list[Host]) -> dict[str, Arguments]:
    """In preflight, hosts with other faults take part too, so that one run reports everything."""
    if check.after and not any(check.after in host.answers for host in hosts):
        return {}
    read = [host for host in hosts if host.was_read and not host.skipped and not host.dropped_out]
    asked = {host.name: check.arguments(host) for host in read if check.role == "preflight" or host.healthy}
    return {name: arguments for name, arguments in asked.items() if arguments is not None}


def schedule(role: CheckRole, verb: PlanVerb, hosts: list[Host]) -> list[Check | Literal["plan"]]:
    """The role's checks that have work to do, with `plan` wherever the next one needs a newer plan."""
    steps: list[Check | Literal["plan"]] = []
    planned: set[str] = set()  # the checks whose answers the newest plan has
    for check in _of(role, verb):
        earlier = {step.name for step in steps if step != "plan"}
        if check.after in earlier - planned:
            steps.append("plan")
            planned = earlier
        if check.after in earlier or _calls(check, hosts):
            steps.append(check)
    return steps


def _of(role: CheckRole, verb: PlanVerb) -> list[Check]:
    return [check for check in CHECKS if check.role == role and (verb == "provision" or check.for_images)]


def with_logins(arguments: Arguments, logins: Mapping[str, object]) -> Arguments:
    """A login is never part of a plan. The argument `logins` names registries, and the host gets only their logins."""
    if "logins" not in arguments:
        return arguments
    return arguments | {"logins": {name: logins[name] for name in arguments["logins"] if name in logins}}


def has_proof_to_judge(hosts: list[Host]) -> bool:
    """If not, the proof's checks speak for themselves, and no further plan is made."""
    judged = (check for check in CHECKS if check.role == "proof" and check.judge)
    return any(host.gpu or host.nic for host in hosts) or any(_calls(check, hosts) for check in judged)


def judge(hosts: list[Host], stage: PlanStage) -> None:
    """A role's checks are judged in the plan of the same name."""
    for check in CHECKS:
        for host in hosts if check.role == stage else []:
            if not check.judge or (answer := host.answers.get(check.name)) is None:
                continue
            if answer.get("failed") or answer.get("unreachable"):
                evidence = f"{check.title}: {answer.get('msg')}"
                host.fault("check-failed", evidence, "Remove the cause, then run this again.")
            else:
                check.judge(host, answer)
