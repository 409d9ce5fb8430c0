"""The one policy on a host's health. `survey`, `provision`, the benchmark and the fabric check all ask here.

A finding keeps the severity that its check gave it, and an error fails the host. docs/survey.md has the exceptions.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from railup.findings import Finding
from railup.model.settings import GivenSettings, Settings
from railup.stacks.base import Note

WAY_ON = "To go on without the host: --exclude {host}, or for a member `set-aside --hosts {host} --reason TEXT`."
# What a host lacks may be waived, by this word. What is broken may not.
WAIVERS = {"gpu-missing": "gpus", "no-rdma-device": "rails"}
# The roles of `provision` that may clear a fault. Bad memory is not among the faults: a reboot only hides it.
MENDED_BY = {
    "driver-library-mismatch": {"gpu_driver", "reboot"},
    "gpu-not-visible": {"gpu_driver", "reboot"},
    "gpu-xid": {"reboot"},
}


def judge(host: str, notes: Iterable[Note], settings: Settings, to_come: Collection[str] = ()) -> list[Finding]:
    """`to_come` has the roles that this run has yet to apply to the host, after which it is read and judged again."""
    found = (note.on(host) for note in notes)
    return [_weigh(host, item, settings, to_come) if item.severity == "error" else item for item in found]


def is_waived(settings: Settings | GivenSettings, host: str, *names: str) -> bool:
    return any({name, f"{host}:{name}"} & set(settings.get("railup_waive") or ()) for name in names)


def _weigh(host: str, fault: Finding, settings: Settings, to_come: Collection[str]) -> Finding:
    if fault.id in WAIVERS and is_waived(settings, host, WAIVERS[fault.id]):
        return replace(fault, severity="warning", evidence=f"{fault.evidence} This is waived.")
    if MENDED_BY.get(fault.id, set()) & set(to_come):
        return replace(fault, severity="warning", fix="`provision` looks again once the driver is in order.")
    return replace(fault, fix=f"{fault.fix} {WAY_ON.format(host=host)}")
