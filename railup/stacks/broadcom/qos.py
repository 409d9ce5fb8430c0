"""A Thor port's queues, through dcb, and its congestion control, through the configfs of Broadcom's own driver."""

import contextlib
import os
import re
from typing import TYPE_CHECKING, Any, Dict, Iterator, Optional, Set

from ansible_collections.railup.cluster.plugins.module_utils.errors import Failure
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.rails.programs import put, run
from ansible_collections.railup.cluster.plugins.module_utils.rails.tunings import dcb

if TYPE_CHECKING:
    from railup.model.rails import Values

CONFIGFS = "/sys/kernel/config/bnxt_re"
# How many entries of each of dcb's maps are set. Queue 0 is for other traffic, 1 for RoCE and 2 for CNPs.
ETS = {"tc-tsa": 3, "tc-bw": 2, "prio-tc": 8}
SELECTORS = ("dgram-port-prio", "dscp-prio")
# What the file `apply` shows of the firmware, the file that sets it, and the number for each word.
CONGESTION = {
    "ecn status": ("ecn_enable", {"Disabled": "0x0", "Enabled": "0x1"}),
    "ecn marking": ("ecn_marking", {"Not-ECT": "0x0", "ECT(1)": "0x1", "ECT(0)": "0x2"}),
}


def wanted(machine: Machine, options: Dict[str, Any]) -> "Values":
    qos = options["qos"]
    queues = {qos["priority"]: 1, qos["cnp_priority"]: 2}
    congestion = {"ecn status": "Enabled", "ecn marking": "ECT(1)"}
    congestion = congestion if qos["ecn"] else {"ecn status": "Disabled", "ecn marking": "Not-ECT"}
    return {
        "tc-tsa": "0:ets 1:ets 2:strict",
        "tc-bw": "0:50 1:50",
        "prio-tc": " ".join(f"{priority}:{queues.get(priority, 0)}" for priority in range(8)),
        **dcb.wanted_pauses(machine, qos),
        "dgram-port-prio": f"4791:{qos['priority']}",
        "dscp-prio": " ".join(sorted([f"{qos['dscp']}:{qos['priority']}", f"{qos['cnp_dscp']}:{qos['cnp_priority']}"])),
        **(congestion if machine.exists(CONFIGFS) else {}),
    }


def read(machine: Machine, options: Dict[str, Any]) -> "Values":
    interface = options["interface"]
    maps = dict(re.findall(r"^([\w-]+) (.+)", run(machine, "dcb", "ets", "show", "dev", interface), re.M))
    found = {name: " ".join(maps.get(name, "").split()[:count]) for name, count in ETS.items()}
    found.update({selector: " ".join(dcb.entries(machine, interface, selector)) for selector in SELECTORS})
    with _congestion_folder(machine, options) as folder:
        said = machine.value(f"{folder}/apply") if folder else ""
    found.update(re.findall(r"^(ecn status|ecn marking)\s*: (\S+)", said, re.M))
    return {**found, **dcb.read_pfc(machine, interface), **dcb.read_pause(machine, interface)}


def write(machine: Machine, options: Dict[str, Any], values: "Values", wrong: Set[str]) -> None:
    interface = options["interface"]
    dcb.write_pause(machine, interface, values, wrong)
    if wrong - set(CONGESTION):
        _write_queues(machine, interface, values)
    with _congestion_folder(machine, options) as folder:
        if folder and set(CONGESTION) <= set(values):  # the driver may have changed it along with the queues
            for name, (file, numbers) in CONGESTION.items():
                put(machine, f"{folder}/{file}", numbers.get(values[name], "0x0"))
            put(machine, f"{folder}/apply", "0x1")


def _write_queues(machine: Machine, interface: str, values: "Values") -> None:
    """The driver takes the DSCP that comes last for that of CNPs, whose priority is not RoCE's."""
    for selector in SELECTORS:
        dcb.edit(machine, interface, "del", selector, dcb.entries(machine, interface, selector))
    run(
        machine,
        "dcb",
        "ets",
        "set",
        "dev",
        interface,
        *(word for name in ETS for word in [name, *values[name].split()]),
    )
    dcb.write_pfc(machine, interface, values)
    of_roce = values["dgram-port-prio"][-2:]
    for selector in SELECTORS:
        entries = sorted(values[selector].split(), key=lambda entry: not entry.endswith(of_roce))
        dcb.edit(machine, interface, "add", selector, entries)


@contextlib.contextmanager
def _congestion_folder(machine: Machine, options: Dict[str, Any]) -> Iterator[Optional[str]]:
    """The driver shows a device's files only while a folder of its name is there."""
    top = f"{CONFIGFS}/{options['device']}"
    is_made = machine.exists(CONFIGFS) and not machine.exists(top)
    try:
        if is_made:
            os.mkdir(machine.path(top))
    except OSError as error:
        raise Failure(f"Could not make {top}: {error.strerror}.") from None
    try:
        yield f"{top}/ports/{options['port']}/cc" if machine.exists(top) else None
    finally:
        if is_made:
            os.rmdir(machine.path(top))
