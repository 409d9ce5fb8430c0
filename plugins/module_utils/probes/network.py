"""The interfaces, the listening ports and the firewall."""

import os
import re
import socket
import struct
from typing import TYPE_CHECKING, Dict, List

from ..machine import Machine
from . import links

if TYPE_CHECKING:
    from railup.model.survey import Firewall, Listener, Network

LISTEN = "0A"


def probe(machine: Machine) -> "Network":
    return {**links.probe(machine), "listeners": _listeners(machine), "firewall": _firewall(machine)}


def _listeners(machine: Machine) -> "List[Listener]":
    sockets: Dict[str, Listener] = {}
    for table in ("tcp", "tcp6"):
        for row in (line.split() for line in machine.value("/proc/net/" + table).splitlines()[1:]):
            if row[3] == LISTEN:
                address, port = row[1].split(":")
                sockets[f"socket:[{row[9]}]"] = {"address": _address(address), "port": int(port, 16)}
    for pid in filter(str.isdigit, machine.names("/proc")):
        for descriptor in machine.names(f"/proc/{pid}/fd"):
            listener = sockets.get(_link(machine.path(f"/proc/{pid}/fd/{descriptor}")))
            if listener is not None and "pid" not in listener:
                listener["pid"], listener["program"] = int(pid), machine.value(f"/proc/{pid}/comm")
                listener["namespace"] = _link(machine.path(f"/proc/{pid}/ns/mnt"))
    return list(sockets.values())


def _link(path: str) -> str:
    try:
        return os.readlink(path)
    except OSError:
        return ""


def _address(text: str) -> str:
    packed = b"".join(struct.pack("=I", int(word, 16)) for word in re.findall(".{8}", text))
    return socket.inet_ntop(socket.AF_INET if len(packed) == 4 else socket.AF_INET6, packed).replace("::ffff:", "")


def _firewall(machine: Machine) -> "Firewall":
    """Which tool manages the firewall, and its rules that can stop traffic to or from the host itself."""
    rules = []
    if machine.value("/proc/net/ip_tables_names") or machine.exists("/sys/module/nf_tables"):
        rules = re.findall(r"^-[AP] (?:IN|OUT)PUT .*(?:DROP|REJECT).*$", machine.output("iptables", "-S"), re.M)
    found: Firewall = {"tool": "iptables" if rules else None, "rules": rules[:8]}
    if not rules:
        rules = blocking_nft_rules(machine.output("nft", "list", "ruleset"))
        found = {"tool": "nftables" if rules else None, "rules": rules[:8]}
    if "ENABLED=yes" in machine.value("/etc/ufw/ufw.conf"):
        found["tool"] = "ufw"
    if machine.exists("/run/firewalld") and machine.output("firewall-cmd", "--state"):
        found["tool"] = "firewalld"
    return found


def blocking_nft_rules(ruleset: str) -> List[str]:
    rules, table, chain, hooked = [], "", "", False
    for line in map(str.strip, ruleset.splitlines()):
        if line.startswith("table "):
            table = line[6:].rstrip(" {")
        elif line.startswith("chain "):
            chain, hooked = line[6:].rstrip(" {"), False
        hooked = hooked or bool(re.search(r"\bhook (input|output)\b", line))
        if hooked and re.search(r"\b(drop|reject)\b", line):
            rules.append(f"{table} {chain}: {line}")
    return rules
