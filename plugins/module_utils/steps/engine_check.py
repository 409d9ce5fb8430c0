"""Say whether Docker runs, and starts at boot. Its Debian package sees to both, and its rpm to neither."""

from typing import Any, Dict

from ..consent.guards import Guards, reporting, stop_if_busy
from ..machine import Machine, execute
from ..probes.docker import is_enabled


@reporting
def run(guards: Guards, check: bool) -> Dict[str, Any]:
    """`guards` are for enabling it, which follows if it is not."""
    enabled = is_enabled(Machine())
    if guards and not (enabled or check):
        stop_if_busy(guards)
    return {"is_up": enabled and not execute(["docker", "version"])[0]}
