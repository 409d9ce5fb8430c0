"""Hold a host back if too many others have failed before its batch."""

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


class ActionModule(Action):
    def act(self, args: dict[str, Any], variables: Any, request: PlaybookRequest) -> dict[str, Any]:
        return {} if args["may_begin"] else {"failed": True, "msg": HELD_BACK.evidence, "finding": HELD_BACK.as_json()}
