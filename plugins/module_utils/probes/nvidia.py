"""NVIDIA's driver, its GPUs, and who is using them."""

import os
import re
from typing import Any, Dict, List, Optional

from ..machine import Machine

TOPOLOGY = "/run/nvidia-topologyd/virtualTopology.xml"
CDI_SPECS = ("/etc/cdi/nvidia.*", "/run/cdi/nvidia.*")
# nvidia-smi refuses a whole query for one field that it does not know, and the last is new in 510.
FIELDS = "pci.bus_id,index,uuid,name,memory.total,vbios_version,ecc.errors.uncorrected.volatile.total,compute_cap"
SAVED_KERNEL_LOGS = ("/sos_commands/kernel/dmesg", "/var/log/dmesg", "/var/log/kern.log")
XID = r"^(?:.*?\[ *(\d+\.\d+)\])?.*?NVRM: Xid \((?:PCI:)?([0-9a-fA-F:]+)[.\d]*\): (\d+)"
# The driver also says this with no number, and over three lines if the GPU was gone when it was loaded.
OFF_THE_BUS = (
    r"^(?:.*?\[ *(\d+\.\d+)\])?.*?NVRM: (?:The NVIDIA GPU|GPU(?: at)?) (?:PCI:)?([0-9a-fA-F]+(?::[0-9a-fA-F]{2}){1,2})"
    r"(?:.*\n){0,2}?.*fallen off the bus"
)
OFF_THE_BUS_XID = "79"


def driver(machine: Machine) -> Dict[str, Any]:
    loaded = machine.exists("/sys/module/nvidia")
    # Without the module, nvidia-smi would load it, and a survey changes nothing.
    status, output, errors = machine.run("nvidia-smi", "-L") if loaded else (1, "", "")
    complaints = "\n".join(line for line in (output + errors).splitlines() if not line.startswith("GPU "))
    hooks = ("nvidia-container-runtime-hook", "nvidia-ctk")
    return {
        "open": "Open" in machine.value("/proc/driver/nvidia/version"),
        "answers": status == 0,
        "said": (complaints.strip() or f"status {status}")[-300:] if status and loaded and machine.live else "",
        "nodes": [path for path in machine.glob("/dev/nvidia*") if not os.path.isdir(machine.path(path))],
        "switches": len(machine.names("/proc/driver/nvidia-nvswitch/devices")),
        "topology_file": TOPOLOGY if os.path.isfile(machine.path(TOPOLOGY)) else None,
        "has_toolkit": all(map(machine.has, hooks)),
        "cdi_specs": [path for pattern in CDI_SPECS for path in machine.glob(pattern)],
        "xids": _xids(machine) if loaded or not machine.live or machine.has("nvidia-smi") else [],
    }


def devices(machine: Machine, answers: bool) -> Dict[str, Dict[str, Any]]:
    """By PCI address. The driver's own files say less than nvidia-smi, but a copy of a host has them too."""
    found: Dict[str, Dict[str, Any]] = {}
    for address in machine.names("/proc/driver/nvidia/gpus"):
        text = machine.value(f"/proc/driver/nvidia/gpus/{address}/information")
        said = dict(re.findall(r"^([\w ]+):[ \t]+([^?\n]+)$", text, re.M))
        found[address] = {"model": said.get("Model"), "uuid": said.get("GPU UUID"), "firmware": said.get("Video BIOS")}
    if not answers:
        return found
    rows = _query(machine, "gpu", FIELDS) or _query(machine, "gpu", FIELDS.rpartition(",")[0])
    for bus, index, uuid, name, memory, firmware, errors, *capability in rows:
        mebibytes = _integer(memory)
        found[_address(bus or "")] = {
            "index": _integer(index),
            "uuid": uuid,
            "model": name,
            "memory_bytes": mebibytes and mebibytes << 20,
            "firmware": firmware,
            "uncorrected_errors": _integer(errors),
            "architecture": capability[0] if capability else None,
        }
    for bus, failed in _query(machine, "remapped-rows", "gpu_bus_id,remapped_rows.failure"):
        found.get(_address(bus or ""), {})["remap_failed"] = failed in ("1", "Yes")
    return found


def users(machine: Machine, gpus: Dict[str, Dict[str, Any]]) -> Dict[str, Optional[List[str]]]:
    """The GPUs that each process holds; None if that is not known."""
    addresses = {gpu["uuid"]: address for address, gpu in gpus.items()}
    held: Dict[str, List[str]] = {pid: [] for (pid,) in _query(machine, "compute-apps", "pid") if pid and pid.isdigit()}
    for pid, uuid in _query(machine, "compute-apps", "pid,gpu_uuid") if held else []:
        held.get(pid or "", []).append(addresses.get(uuid, ""))
    return {pid: found if found and all(found) else None for pid, found in held.items()}


def holders(machine: Machine) -> Dict[str, Optional[List[str]]]:
    """As `users`, where nvidia-smi fails: CUDA's programs run on while the driver's files are replaced under them."""
    descriptors = machine.glob("/proc/[0-9]*/fd/*") if machine.exists("/sys/module/nvidia_uvm") else []
    return {path.split("/")[2]: None for path in descriptors if machine.target(path) == "nvidia-uvm"}


def _query(machine: Machine, subject: str, fields: str) -> List[List[Optional[str]]]:
    listing = machine.output("nvidia-smi", f"--query-{subject}={fields}", "--format=csv,noheader,nounits")
    rows = ([cell.strip() for cell in line.split(",")] for line in listing.splitlines())
    return [
        [None if cell.startswith("[") or cell == "N/A" else cell for cell in row]
        for row in rows
        if len(row) == len(fields.split(","))
    ]


def _address(bus_id: str) -> str:
    """nvidia-smi writes the domain with eight digits, and sysfs with four or more."""
    return re.sub(r"^0*(?=\w{4,}:)", "", bus_id.lower())


def _integer(text: Optional[str]) -> Optional[int]:
    return int(text) if text and text.isdecimal() else None


def _xids(machine: Machine) -> Optional[List[Dict[str, Any]]]:
    """The last time that each GPU logged each Xid; None if the kernel's log cannot be read."""
    saved = (machine.value(path).rpartition("Linux version ")[2] for path in SAVED_KERNEL_LOGS)  # the last boot
    log = machine.output("dmesg") if machine.live else "\n".join(saved).strip()
    uptime, last = machine.number("/proc/uptime"), {}
    said = "\n".join(line for line in log.splitlines() if "NVRM:" in line)
    fallen = re.findall(OFF_THE_BUS, said, re.M) if "fallen off" in said else []
    for stamp, card, number in [(*found, OFF_THE_BUS_XID) for found in fallen] + re.findall(XID, said, re.M):
        age = max(uptime - float(stamp), 0) if stamp and uptime else None
        last[card.lower(), number] = {"card": card.lower(), "xid": int(number), "age_seconds": age}
    return list(last.values()) if log else None
