"""Say whether Docker runs, and starts at boot. Its Debian package sees to both, and its rpm to neither."""

from typing import Any, Dict

from .machine import Machine, execute
from .probe_docker import is_enabled


def run(check: bool) -> Dict[str, Any]:
    return {"is_up": is_enabled(Machine()) and not execute(["docker", "version"])[0]}
