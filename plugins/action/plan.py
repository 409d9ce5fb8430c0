"""The bridge to the plan: gather what the play has learnt about its hosts, and have `railup.plan` decide.

With `checks`, the result is not the plan, but what that role needs to run its checks.
"""

from typing import Any

from railup import stacks
from railup.errors import RailupError
from railup.flows.run import planning
from railup.model.learnt import Learnt
from railup.model.plan import ChecksDraft, PlanStage, PlanVerb
from railup.plan import checks
from railup.plan.host import Host
from railup.remote.ansible.plugin import Action, answers_in, plain
from railup.remote.ansible.request import PlaybookRequest


class ActionModule(Action):
    def act(self, args: dict[str, Any], variables: Any, request: PlaybookRequest) -> dict[str, Any]:
        contacts, earlier = plain(variables["__railup_lock"]["hosts"]), request.get("learnt") or {}
        in_play, batch = set(plain(variables["ansible_play_hosts"])), int(args.get("batch", 1))
        learnt = {
            name: _learnt(earlier.get(name, {}), variables["hostvars"][name], name in in_play, batch)
            for name in plain(variables["ansible_play_hosts_all"])
            if name in contacts
        }
        verb: PlanVerb = args["verb"]
        stage: PlanStage = args.get("stage", "preflight")
        try:
            made = planning.decide(verb, stage, contacts, learnt, request)
        except RailupError:
            raise
        except Exception as failure:
            raise stacks.blame(failure) or failure from None
        if "checks" in args:
            return dict(_draft(args["checks"], verb, made.hosts))
        plan = made.as_json()
        if args.get("report"):
            request.put(stage, plan)
        return {**plan, "reported": bool(args.get("report"))}


def _draft(role: checks.CheckRole, verb: PlanVerb, hosts: list[Host]) -> ChecksDraft:
    """Each item of the schedule names a file of the role's tasks."""
    schedule = checks.schedule(role, verb, hosts)
    return {
        "schedule": [
            {"tasks": "draft", "title": "Plan again"}
            if step == "plan"
            else {"tasks": "check", "title": step.title, "name": step.name}
            for step in schedule
        ],
        "calls": checks.calls(role, verb, hosts),
        "has_proof_to_judge": checks.has_proof_to_judge(hosts) if role == "proof" else False,
        "faulty": [host.name for host in hosts if host.status != "ok"],
    }


def _learnt(earlier: dict[str, Any], variables: Any, in_play: bool, batch: int) -> Learnt:
    """`earlier` is what a task learnt before it started the playbook."""
    found = {name: plain(variables.get(f"__railup_{name}", {})) for name in planning.RESULTS}
    for role in ("preflight", "proof"):
        found |= answers_in(variables.get(f"__railup_{role}", {}))
    results = {name: result for name, result in found.items() if result and not result.get("skipped")}
    standing: Learnt = {
        "given": plain(variables["__railup_resolved"]["settings"]),
        "dropped_out": not in_play,
        "awaits_drivers": int(variables.get("__railup_driver_batch", 0)) > batch,
    }
    return planning.with_results(standing, {name: earlier[name] for name in earlier if name not in standing} | results)
