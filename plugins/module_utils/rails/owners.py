"""Which network managers run on a host, and which interfaces someone else has them configure."""

import os
import re
from typing import TYPE_CHECKING, Dict, Iterable, List, Tuple

from ..machine import Machine
from . import kernel

if TYPE_CHECKING:
    from railup.model.rails import Manager, Managers, RailLink

NETWORKD_LINKS = "/run/systemd/netif/links"
IFUPDOWN = ("/etc/network/interfaces", "/etc/network/interfaces.d/*")
OWN = re.compile(r"(\d\d-)?(netplan-)?railup-")
# NetworkManager makes such a profile for any port that has none, and gives it up for a real one.
MADE_UP = "/run/NetworkManager/system-connections/Wired connection "


def probe(machine: Machine, interfaces: Iterable[str], own: List["RailLink"]) -> "Managers":
    running: List[Manager] = ["netplan"] if machine.has("netplan") and machine.glob("/etc/netplan/*.yaml") else []
    found: Managers = {
        "running": running,
        "unmanaged": [],
        "configured_by": _ifupdown(machine),
        "unloaded": [],
        "endangered_rules": [],
    }
    if machine.names(NETWORKD_LINKS) and machine.output("systemctl", "is-active", "systemd-networkd"):
        running.append("networkd")
        files, found["unloaded"] = _networkd(machine, interfaces)
        found["configured_by"].update(files)
        found["endangered_rules"] = _endangered_rules(machine, own)
    devices = _nmcli(machine, "DEVICE,STATE,CON-UUID", "device") if machine.exists("/run/NetworkManager") else []
    if devices:
        running.append("NetworkManager")
        found["unmanaged"] = [name for name, state, _ in devices if state == "unmanaged"]
        found["configured_by"].update(_profiles(machine, devices))
    return found


def _ifupdown(machine: Machine) -> Dict[str, str]:
    paths = [path for pattern in IFUPDOWN for path in machine.glob(pattern)]
    return {name: path for path in paths for name in re.findall(r"^\s*iface\s+(\S+)", machine.value(path), re.M)}


def _networkd(machine: Machine, interfaces: Iterable[str]) -> Tuple[Dict[str, str], List[str]]:
    files, unloaded = {}, []
    for name in interfaces:
        state = f"{NETWORKD_LINKS}/{machine.value(f'/sys/class/net/{name}/ifindex')}"
        for path in re.findall(r"^NETWORK_FILE=(.+)", machine.value(state), re.M):
            if OWN.match(os.path.basename(path)):
                continue
            files[name] = f"netplan, in /etc/netplan ({path})" if "-netplan-" in path else path
            parts = [path, *machine.glob(f"{path}.d/*.conf")] if path.startswith("/etc/") else []
            sources = machine.glob("/etc/netplan/*.yaml") if "-netplan-" in path else []
            parts += [source for source in sources if not OWN.match(os.path.basename(source))]
            unloaded += [part for part in parts if _changed_at(machine, part) > _changed_at(machine, state)]
    return files, sorted(set(unloaded))


def _endangered_rules(machine: Machine, own: List["RailLink"]) -> List[str]:
    """networkd marks its own as static. Its setting for the others is there from version 249."""
    rules = [" ".join(words[4:]) for words in kernel.others_rules(machine, own)]
    rules = [re.sub(r" proto \w+", "", rule) for rule in rules if not re.search(r"\bproto (4|static)\b", rule)]
    if not rules or int((re.findall(r"\d+", machine.output("networkctl", "--version")) or ["0"])[0]) < 249:
        return []
    conf = machine.output("systemd-analyze", "cat-config", "systemd/networkd.conf")
    said = re.findall(r"^\s*ManageForeignRoutingPolicyRules\s*=\s*(\w+)", conf, re.M)
    return [] if said and said[-1].lower() in ("no", "false", "off", "0") else rules


def _changed_at(machine: Machine, path: str) -> float:
    """A file that is gone has changed later than any other."""
    return os.path.getmtime(machine.path(path)) if machine.exists(path) else float("inf")


def _profiles(machine: Machine, devices: List[List[str]]) -> Dict[str, str]:
    """Those that are active on a device, or would start by themselves on it."""
    rows = _nmcli(machine, "UUID,AUTOCONNECT,FILENAME", "connection", "show")
    theirs = {
        uuid: (starts == "yes", path)
        for uuid, starts, path in rows
        if not (OWN.match(os.path.basename(path)) or path.startswith(MADE_UP))
    }
    idle = [uuid for uuid, (starts, _) in theirs.items() if starts]
    fields = "--fields=connection.uuid,connection.interface-name"
    said = machine.output("nmcli", "--terse", fields, "connection", "show", *idle) if idle else ""
    bound = re.findall(r"^connection\.uuid:(.+)\nconnection\.interface-name:(.+)", said, re.M)
    bound += [(uuid, name) for name, state, uuid in devices if "externally" not in state]
    return {name: f"NetworkManager's profile {theirs[uuid][1] or uuid}" for uuid, name in bound if uuid in theirs}


def _nmcli(machine: Machine, fields: str, *words: str) -> List[List[str]]:
    """Three fields a row, of which only the last may hold a colon."""
    said = machine.output("nmcli", "--terse", "--escape=no", f"--fields={fields}", *words)
    return [line.split(":", 2) for line in said.splitlines() if line.count(":") >= 2]
