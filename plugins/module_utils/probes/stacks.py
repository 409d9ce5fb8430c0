"""Call the stacks' own probes. Each has `read`; railup's own have further functions, where `read` would not do."""

import importlib
import json
import os
import traceback
from typing import TYPE_CHECKING, Any, Dict, List, Mapping, Set

from railup.stacks import on_host

from ..errors import Failure, Refusal
from ..machine import Machine

if TYPE_CHECKING:
    from railup.model.host_stacks import Allocatable, HostStack, ProbeReading

DETAILS = {
    "index": int,
    "node": str,
    "uuid": str,
    "model": str,
    "architecture": str,
    "memory_bytes": int,
    "firmware": str,
    "uncorrected_errors": int,
}


class ProbeFailed(Failure):
    """Nothing is then known of the vendor's hardware, which must not pass for having none."""

    @property
    def refusal(self) -> Refusal:
        return Refusal("stack-broken", str(self), "Mend that stack's probe.py, as docs/extending.md describes.")


def read(machine: Machine) -> "Dict[str, ProbeReading]":
    return {stack["name"]: _read(stack, machine) for stack in on_host.described() if stack["probe"]}


def states(readings: "Dict[str, ProbeReading]") -> Dict[str, Mapping[str, object]]:
    return {name: reading.get("state", {}) for name, reading in readings.items()}


def busy_pids(machine: Machine) -> List[int]:
    """The processes that use any GPU. This is asked often, so a probe may have a quicker way than `read`."""
    pids: Set[int] = set()
    for stack in _of_gpus():
        quick = _call(stack, "busy_pids", machine)
        pids.update(_read(stack, machine).get("users", {}) if quick is None else quick)
    return sorted(pids)


def holders(machine: Machine) -> List[int]:
    """The processes that would count as users if the driver stopped answering."""
    return sorted({pid for stack in _of_gpus() for pid in _call(stack, "holders", machine) or []})


def allocatable(machine: Machine, stack: "HostStack") -> "List[Allocatable]":
    """A process whose GPUs are not known counts as using all of them."""
    own: List[Allocatable] | None = _call(stack, "allocatable", machine)
    if own is not None:
        return own
    reading = _read(stack, machine)
    found: List[Allocatable] = []
    for address, device in reading.get("devices", {}).items():
        number, node = device.get("index"), device.get("node")
        pids = [pid for pid, held in reading.get("users", {}).items() if held is None or address in held]
        if number is not None and node:
            found.append({"id": device.get("uuid") or address, "number": number, "node": node, "pids": pids})
    if not found:
        raise ProbeFailed(f"The probe of the stack {stack['name']} gives no GPU with an `index` and a `node`.")
    return sorted(found, key=lambda gpu: gpu["number"])


def _of_gpus() -> "List[HostStack]":
    return [stack for stack in on_host.described() if stack["common_nodes"]]


def _read(stack: "HostStack", machine: Machine) -> "ProbeReading":
    reading: ProbeReading = _call(stack, "read", machine)
    if not _is_reading(reading):
        raise ProbeFailed(f"The probe of the stack {stack['name']} answers in another form than docs/extending.md has.")
    return reading


def _is_reading(reading: Any) -> bool:
    """A misspelt key would hide the GPUs' users."""
    try:
        json.dumps(reading, allow_nan=False)
        return (
            set(reading) <= {"state", "devices", "users"}
            and isinstance(reading.get("state", {}), dict)
            and all(
                device.get(key) is None or isinstance(device[key], kind)
                for device in reading.get("devices", {}).values()
                for key, kind in DETAILS.items()
            )
            and all(
                isinstance(pid, int) and (held is None or isinstance(held, list))
                for pid, held in reading.get("users", {}).items()
            )
        )
    except (TypeError, ValueError, AttributeError):
        return False


def _call(stack: "HostStack", name: str, machine: Machine) -> Any:
    """None if the probe has no such function."""
    try:
        function = getattr(importlib.import_module(stack["probe"] or ""), name, None)
        return function(machine) if function else None
    except Failure:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if os.path.basename(frame.filename) in ("probe.py", stack["probe"])]
        place = f" in line {lines[-1]}" if lines else ""
        said = f"{type(error).__name__}: {str(error).rstrip('.')}"
        raise ProbeFailed(f"The probe of the stack {stack['name']} fails{place}: {said}.") from error
