"""Restart Docker, and clear the mark by which a survey would find that a restart is due."""

import os
import time
from typing import Any, Dict

from .. import background
from ..consent.guards import Guards, reporting, stop_if_busy
from ..probes.docker import PENDING
from .daemon_json import STARTS, tell_docker


@background.busy()
@reporting
def run(service_manager: str, guards: Guards, check: bool) -> Dict[str, Any]:
    if check:
        return {"changed": True}
    for left in reversed(range(STARTS)):  # systemd refuses a fourth start within a minute
        stop_if_busy(guards)
        complaint = tell_docker("restart", service_manager)
        if not complaint:
            os.unlink(PENDING)
            return {"changed": True}
        time.sleep(10 if left else 0)
    fix = "See why in `journalctl -u docker` on the host, then run the command again; it goes on from here."
    finding = {"id": "service-failed", "severity": "error", "host": None, "evidence": complaint, "fix": fix}
    return {"failed": True, "msg": complaint, "finding": finding}
