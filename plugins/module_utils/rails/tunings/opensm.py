"""A subnet manager for one InfiniBand port, while its fabric has no other. The options are `device` and `port`."""

import time
from typing import TYPE_CHECKING, Any, Dict, Set

from ...errors import Failure
from ...machine import Machine
from ..programs import run

if TYPE_CHECKING:
    from railup.model.rails import Values

NAME, PRESENT = "a subnet manager", "present"
# A site's own manager gets the first to find the port; this one gets the second to bring it up.
WAIT_SECONDS, SWEEP_SECONDS = 15, 90


def wanted(machine: Machine, options: Dict[str, Any]) -> "Values":
    return {NAME: PRESENT}


def read(machine: Machine, options: Dict[str, Any]) -> "Values":
    """Another's, which has brought the port up, serves as well as railup's own."""
    is_running = bool(machine.output("systemctl", "is-active", _unit(options)))
    return {NAME: PRESENT} if is_running or _state(machine, options) == "ACTIVE" else {}


def write(machine: Machine, options: Dict[str, Any], values: "Values", wrong: Set[str]) -> None:
    unit = _unit(options)
    if not values[NAME]:
        machine.run("systemctl", "stop", unit)
        return
    if _becomes_active(machine, options, WAIT_SECONDS):
        return
    if _state(machine, options) != "INIT":
        raise Failure(f"{options['device']} has no link.")
    guid = "0x" + "".join(machine.value(f"{_folder(options)}/gids/0").split(":")[4:])
    folders = [f"--property=CacheDirectory={unit}", f"--setenv=OSM_CACHE_DIR=/var/cache/{unit}"]
    run(machine, "modprobe", "ib_umad")
    run(
        machine,
        *("systemd-run", "--collect", f"--unit={unit}", "--property=Restart=always", "--property=RestartSec=5"),
        *(*folders, f"--setenv=OSM_TMP_DIR=/var/cache/{unit}"),
        *("opensm", "--guid", guid, "--priority", "0", "--log_file", "stdout"),
    )
    if not _becomes_active(machine, options, SWEEP_SECONDS):
        raise Failure(f"opensm was started, and {options['device']} stays in INIT. See `journalctl -u {unit}`.")


def _unit(options: Dict[str, Any]) -> str:
    return f"railup-opensm-{options['device']}-{options['port']}"


def _folder(options: Dict[str, Any]) -> str:
    return f"/sys/class/infiniband/{options['device']}/ports/{options['port']}"


def _state(machine: Machine, options: Dict[str, Any]) -> str:
    return machine.value(f"{_folder(options)}/state").rpartition(" ")[2]


def _becomes_active(machine: Machine, options: Dict[str, Any], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while _state(machine, options) != "ACTIVE" and time.monotonic() < deadline:
        time.sleep(0.5)
    return _state(machine, options) == "ACTIVE"
