"""Find the apt source files that already name a repository."""

import re
from typing import List

from .machine import Machine


def files_naming(machine: Machine, uri: str, suite: str) -> List[str]:
    wanted = (_canonical(uri), suite)
    found = []
    for path in ["/etc/apt/sources.list", *machine.glob("/etc/apt/sources.list.d/*.list")]:
        entries = re.findall(r"^\s*deb\s+(?:\[[^\]]*\]\s*)?(\S+)\s+(\S+)", machine.value(path), re.M)
        if wanted in [(_canonical(address), name) for address, name in entries]:
            found.append(path)
    for path in machine.glob("/etc/apt/sources.list.d/*.sources"):
        for stanza in re.split(r"\n\s*\n", machine.value(path)):
            fields = {key.lower(): value.split() for key, value in re.findall(r"^([\w-]+):(.*)$", stanza, re.M)}
            enabled = fields.get("enabled") not in (["no"], ["false"]) and "deb" in fields.get("types", [])
            if enabled and wanted[0] in map(_canonical, fields.get("uris", [])) and suite in fields.get("suites", []):
                found.append(path)
    return found


def _canonical(uri: str) -> str:
    """apt tells repositories apart without their scheme and credentials."""
    return re.sub(r"^\w+://([^/@]*@)?", "", uri).rstrip("/")
