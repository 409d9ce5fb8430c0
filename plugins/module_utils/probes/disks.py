"""Where a run's files will go, and the room that there is for them."""

import os
import re
from typing import TYPE_CHECKING, Any, Dict, List

from ..machine import Machine

if TYPE_CHECKING:
    from railup.model.checks import Disk


def measure(machine: Machine, folders: List[str]) -> "Dict[str, Disk]":
    """Each folder's `free` bytes, and the `device` that tells which of them share a file system."""
    found: Dict[str, Disk] = {}
    for folder in folders:
        nearest = os.path.abspath(folder)
        while not machine.exists(nearest):
            nearest = os.path.dirname(nearest)
        usage = os.statvfs(machine.path(nearest))
        found[folder] = {"free": usage.f_bavail * usage.f_frsize, "device": os.stat(machine.path(nearest)).st_dev}
    return found


def containerd_root(machine: Machine, info: Dict[str, Any]) -> str:
    """`info` is `docker info`. A containerd that dockerd started keeps its files under Docker's."""
    if "/docker/containerd/" in (info.get("Containerd") or {}).get("Address", ""):
        return str(info["DockerRootDir"]) + "/containerd"
    top = re.split(r"(?m)^\s*\[", machine.value("/etc/containerd/config.toml"))[0]
    named = re.search(r"""(?m)^\s*root\s*=\s*["'](/[^"']*)""", top)
    return named.group(1) if named else "/var/lib/containerd"
