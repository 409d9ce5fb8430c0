"""One interface's IPv4 settings. The options are `interface` and `values`."""

from typing import TYPE_CHECKING, Any, Dict, Set

from ...errors import Failure
from ...machine import Machine
from ..programs import put

if TYPE_CHECKING:
    from railup.model.rails import Values

TOP = "/proc/sys/net/ipv4/conf"
NAMES = ("arp_ignore", "arp_announce", "rp_filter")


def wanted(machine: Machine, options: Dict[str, Any]) -> "Values":
    return dict(options["values"])


def read(machine: Machine, options: Dict[str, Any]) -> "Values":
    if not machine.exists(f"{TOP}/{options['interface']}"):
        raise Failure(f"{options['interface']} is gone.")
    return {name: machine.value(f"{TOP}/{options['interface']}/{name}") for name in NAMES}


def write(machine: Machine, options: Dict[str, Any], values: "Values", wrong: Set[str]) -> None:
    for name in sorted(wrong):
        put(machine, f"{TOP}/{options['interface']}/{name}", values[name])
