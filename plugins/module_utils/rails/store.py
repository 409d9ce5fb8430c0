"""Where a host keeps its rails' set-up, and the change that is under way."""

import json
from typing import TYPE_CHECKING, Optional

from ..errors import Refusal
from ..machine import Machine

if TYPE_CHECKING:
    from railup.model.rails import RailRecord, RailSetup

FORMAT = 1
TOP = "/var/lib/railup/rails"
RECORD, AT_BOOT = f"{TOP}/rails.json", f"{TOP}/at_boot.py"
UNIT = "/etc/systemd/system/railup-rails.service"
ENABLED = "/etc/systemd/system/multi-user.target.wants/railup-rails.service"
# A reboot forgets a change that was not confirmed.
RUN = "/run/railup-rails"
PENDING, OUTCOME, TIMER, LOCK = (f"{RUN}/{name}" for name in ("pending.json", "outcome.json", "timer.py", "lock"))
UNREADABLE = "rails-record"


def nothing(cluster: str) -> "RailSetup":
    return {"cluster": cluster, "links": [], "tunings": [], "files": {}}


def is_empty(setup: "RailSetup") -> bool:
    return not (setup["links"] or setup["tunings"] or setup["files"])


def load(machine: Machine) -> "Optional[RailRecord]":
    text = machine.text(RECORD)
    if text is None:
        return None
    try:
        record: RailRecord = json.loads(text)
        if record["format"] > FORMAT:
            cause = f"{RECORD} has format {record['format']}, and this railup reads up to {FORMAT}."
            raise Refusal(UNREADABLE, cause, "Upgrade railup on this controller.")
        if set(record["setup"]) >= set(nothing("")) and set(record) >= {"links_before", "values_before"}:
            return record
    except (ValueError, KeyError, TypeError):
        pass
    fix = "Remove it, and the files in /etc that are named railup-INTERFACE; then reboot, and run this again."
    raise Refusal(UNREADABLE, f"{RECORD} is damaged.", fix)
