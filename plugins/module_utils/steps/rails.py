"""The two halves of a change to the rails. `plugins/action/rails.py` calls the second over a new login."""

from typing import TYPE_CHECKING, Any, Dict

from .. import diffs
from ..consent import claims, guards
from ..errors import Refusal
from ..machine import Machine
from ..probes import rails as rails_probe
from ..probes import rdma as rdma_probe
from ..rails import change as transaction
from ..rails import drift, store

if TYPE_CHECKING:
    from railup.model.rails import RailChange

Result = Dict[str, Any]


@guards.reporting
def run(change: "RailChange", check: bool, token: str = "", diff: bool = False) -> Result:
    """`token` names the change, for `confirm`."""
    old, new = change["surveyed"] or store.nothing(""), change["setup"]
    files = {**dict.fromkeys(old["files"]), **{path: text.encode() for path, text in new["files"].items()}}
    done = {"changed": True, **(diffs.of(files) if diff else {})}
    if check:
        return done
    machine = Machine()
    claims.close_host()
    state = rails_probe.probe(machine, rdma_probe.probe(machine)["ports"])
    if state["obstacle"] or state["applied"] != change["surveyed"]:
        cause, fix = state["obstacle"] or ("The rails' set-up has changed since the survey.", "Run the command again.")
        return _failed("rails-failed", cause, fix)
    touched = drift.touched(old, new, state["drift"])
    objection = drift.objection(touched, state["users"])
    if objection and not change["has_consent"]:
        raise guards.Blocked(*guards.RESTART, f"Work has begun since the survey. {objection}")
    try:
        transaction.begin(change, touched, token)
    except Refusal as refusal:
        return _failed(*refusal.args)
    return done


def confirm(token: str) -> Result:
    try:
        return {"changed": True} if transaction.confirm(token) else {"waiting": True}
    except Refusal as refusal:
        return _failed(*refusal.args)


def _failed(id: str, cause: str, fix: str) -> Result:
    finding = {"id": id, "severity": "error", "host": None, "evidence": cause, "fix": fix}
    return {"failed": True, "msg": f"{cause} Fix: {fix}", "finding": finding}
