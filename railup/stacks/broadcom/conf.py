"""The file from which Broadcom's package bnxt_re_conf sets the queues whenever a device appears. It must agree."""

import os
import re
from typing import TYPE_CHECKING, Any, Dict, Set

from ansible_collections.railup.cluster.plugins.module_utils import atomic
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine

if TYPE_CHECKING:
    from railup.model.rails import Values

PATH = "/etc/bnxt_re/bnxt_re.conf"


def wanted(machine: Machine, options: Dict[str, Any]) -> "Values":
    qos = options["qos"]
    values = {
        "ENABLE_FC": 1,
        "FC_MODE": qos["pfc"] + 2 * qos["ecn"],
        "ROCE_PRI": qos["priority"],
        "ROCE_DSCP": qos["dscp"],
        "CNP_PRI": qos["cnp_priority"],
        "CNP_DSCP": qos["cnp_dscp"],
    }
    return {name: str(value) for name, value in values.items()} if machine.exists(PATH) else {}


def read(machine: Machine, options: Dict[str, Any]) -> "Values":
    return dict(re.findall(r"^(\w+)=([^\s#]*)", machine.value(PATH), re.M))


def write(machine: Machine, options: Dict[str, Any], values: "Values", wrong: Set[str]) -> None:
    """The other lines stay as they are. A key that had no line loses it again."""
    text = machine.value(PATH) + "\n"
    for name in sorted(wrong):
        if values[name]:
            text, found = re.subn(rf"(?m)^{name}=[^\s#]*", f"{name}={values[name]}", text)
            text += "" if found else f"{name}={values[name]}\n"
        else:
            text = re.sub(rf"(?m)^{name}=.*\n", "", text)
    path = os.path.realpath(machine.path(PATH))
    atomic.write(path, text.encode(), os.stat(path).st_mode & 0o777 if machine.exists(PATH) else 0o644)
