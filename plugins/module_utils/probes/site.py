"""What the site has told NCCL and RCCL on this host: their settings files, and the files that those name."""

import hashlib
import json
import os
from typing import TYPE_CHECKING, Any, Dict, List, Mapping, Optional

from railup.stacks import on_host

from ..machine import Machine

if TYPE_CHECKING:
    from railup.model.hardware import SitePath

NCCL_CONF = "/etc/nccl.conf"
TOPOLOGY_FOLDER = "/etc/crusoe/nccl_topo"
FILE_VARIABLES = ("NCCL_TOPO_FILE", "NCCL_GRAPH_FILE", "NCCL_CONF_FILE")
MOST_BYTES = 16 << 20
MOST_CONF_BYTES = 64 << 10

# Paths by what to read of each: "conf" its variables, "file" its checksum, and "mount" only whether it is there.
Named = Dict[str, str]


def named_in(settings: Mapping[str, Any]) -> Named:
    """The host's paths that railup's settings name."""
    named = {mount.split(":")[0]: "mount" for mount in settings.get("railup_container_mounts") or []}
    for variable in FILE_VARIABLES:
        path = (settings.get("railup_env") or {}).get(variable)
        if isinstance(path, str):
            named[path] = "conf" if variable == "NCCL_CONF_FILE" else "file"
    return named


def named_by(record: Optional[str]) -> Named:
    try:
        return named_in(json.loads(record or "")["settings"])
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return {}


def probe(machine: Machine, record: Optional[str] = None, given: Optional[Named] = None) -> "Dict[str, SitePath]":
    """By path, as it was named. `record` is the cluster's, with the settings that the host stores."""
    named = {TOPOLOGY_FOLDER: "file", **named_by(record), **(given or {}), NCCL_CONF: "conf"}
    named.update({stack["conf"]: "conf" for stack in on_host.described() if stack["conf"]})
    found = {path: _look_at(machine, path, role) for path, role in named.items()}
    for entry in list(found.values()):
        for name, path in entry["lines"]:
            if name in FILE_VARIABLES and named.get(path, "mount") == "mount":
                found[path] = _look_at(machine, path, "file")
    return found


def assignments(text: str) -> List[List[str]]:
    """As NCCL reads them: a line is cut at its first `=`, and neither part is trimmed or unquoted.

    A comment is kept if a lone carriage return hides further lines in it, for the plan to report.
    """
    lines = (line for line in text.split("\n") if not line.startswith("#") or "\r" in line.rstrip())
    return [line.split("=", 1) for line in lines if "=" in line]


def _look_at(machine: Machine, path: str, role: str) -> "SitePath":
    entry: SitePath = {"kind": None, "real": path, "sha256": None, "lines": [], "names": []}
    if not path.startswith("/") or not path.isprintable():
        return entry
    place = machine.path(path)
    try:
        size = os.stat(place).st_size
    except (OSError, ValueError):
        return entry
    entry["real"] = machine.resolved(path)
    if os.path.isdir(place):
        return {**entry, "kind": "folder", "names": machine.names(path)[:100] if role == "file" else []}
    is_small = os.path.isfile(place) and size <= (MOST_CONF_BYTES if role == "conf" else MOST_BYTES)
    data = machine.data(path) if is_small and role != "mount" else None
    if data is None:
        return {**entry, "kind": "other"}
    lines = assignments(data.decode("utf-8", "replace")) if role == "conf" else []
    return {**entry, "kind": "file", "sha256": hashlib.sha256(data).hexdigest(), "lines": lines}
