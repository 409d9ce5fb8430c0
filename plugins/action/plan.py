"""The bridge to the plan: gather what the play has learnt about its hosts, and have `railup.plan` decide."""

from typing import Any

from railup.flows.run import planning
from railup.remote.ansible.plugin import Action, plain
from railup.remote.ansible.request import Request


class ActionModule(Action):
    def act(self, args: dict[str, Any], variables: Any, request: Request) -> dict[str, Any]:
        contacts, earlier = plain(variables["__railup_lock"]["hosts"]), request.get("learnt") or {}
        in_play, batch = set(plain(variables["ansible_play_hosts"])), int(args.get("batch", 1))
        learnt = {
            name: earlier.get(name, {}) | _results(variables["hostvars"][name], name in in_play, batch)
            for name in plain(variables["ansible_play_hosts_all"])
            if name in contacts
        }
        stage = args.get("stage", "preflight")
        plan = planning.make(args["verb"], stage, contacts, learnt, request)
        if args.get("report"):
            request.put(stage, plan)
        return plan


def _results(variables: Any, in_play: bool, batch: int) -> dict[str, Any]:
    found = {name: plain(variables.get(f"__railup_{name}", {})) for name in planning.RESULTS}
    return {name: result for name, result in found.items() if result and not result.get("skipped")} | {
        "given": plain(variables["__railup_resolved"]["settings"]),
        "dropped_out": not in_play,
        "awaits_drivers": int(variables.get("__railup_driver_batch", 0)) > batch,
    }
