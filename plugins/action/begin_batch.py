"""Hold a host back if too many others have failed before its batch."""

from dataclasses import replace
from typing import Any

from railup.findings import error
from railup.flows.run.failures import AGAIN
from railup.remote.ansible.plugin import Action
from railup.remote.ansible.request import PlaybookRequest

HELD_BACK = error(
    "held-back",
    None,
    "It was held back, as more hosts have failed in this run than --max-failed (railup_max_failed) allows.",
    f"Mend the hosts that failed, or `set-aside` them, {AGAIN}",
)

OF_RAILS = replace(HELD_BACK, evidence="Its rails were left as they are, as another host has failed in this run.")


class ActionModule(Action):
    def act(self, args: dict[str, Any], variables: Any, request: PlaybookRequest) -> dict[str, Any]:
        held = OF_RAILS if args.get("role") == "rails" else HELD_BACK
        return {} if args["may_begin"] else {"failed": True, "msg": held.evidence, "finding": held.as_json()}
