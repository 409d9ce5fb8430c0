"""The operating system and its packages."""

import os
import re
from typing import Any, Dict

from .machine import Machine

PACKAGES_OF_INTEREST = re.compile(r"docker|containerd|moby|^runc$|^python3-requests$")


def probe(machine: Machine) -> Dict[str, Any]:
    release = dict(re.findall(r'^(\w+)="?(.*?)"?$', machine.value("/etc/os-release"), re.M))
    return {
        "id": release.get("ID", ""),
        "version": release.get("VERSION_ID", ""),
        "codename": release.get("UBUNTU_CODENAME") or release.get("VERSION_CODENAME", ""),
        "kernel": machine.value("/proc/sys/kernel/osrelease"),
        "architecture": machine.output("uname", "-m").strip(),
        "uid": os.geteuid(),
        "service_manager": "systemd" if machine.exists("/run/systemd/system") else "service",
        "lacks_apparmor_parser": machine.exists("/sys/kernel/security/apparmor") and not machine.has("apparmor_parser"),
        "packages": _packages(machine),
    }


def _packages(machine: Machine) -> Dict[str, str]:
    listing = machine.output("dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Version}\n")
    installed = re.findall(r"^installed (\S+) (\S+)$", listing, re.M)
    return {name: version for name, version in installed if PACKAGES_OF_INTEREST.search(name)}
