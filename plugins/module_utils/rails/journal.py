"""Both ways of a change, worked out before any of it is made."""

from typing import TYPE_CHECKING, Dict, List

from ..errors import Failure
from ..machine import Machine
from . import drift, kernel, managers, store
from .tunings import kinds

if TYPE_CHECKING:
    from railup.model.rails import Journal, LinkAtRest, RailChange, RailRecord, TuningStep, Values


def make(machine: Machine, change: "RailChange", touched: drift.Touched, token: str, run: str) -> "Journal":
    setup, record = change["setup"], store.load(machine)
    present = kernel.links(machine)
    for link in touched.new_links:
        if link["interface"] not in present:
            raise Failure(f"{link['interface']} is gone.")
    links_now: Dict[str, LinkAtRest] = {
        link["interface"]: {"is_up": present[link["interface"]]["is_up"], "mtu": present[link["interface"]]["mtu"]}
        for link in touched.old_links + touched.new_links
        if link["interface"] in present
    }
    links_before = {**links_now, **(record["links_before"] if record else {})}
    values_before = record["values_before"] if record else {}
    steps = _tunings(machine, touched, values_before)

    boot_files: managers.Files = {**dict.fromkeys(record["setup"]["files"] if record else ()), **setup["files"]}
    live_files = _live_files(machine, change, touched)
    new_record: RailRecord = {
        "format": store.FORMAT,
        "setup": setup,
        "links_before": {link["interface"]: links_before[link["interface"]] for link in setup["links"]},
        "values_before": {tuning["name"]: values_before[tuning["name"]] for tuning in setup["tunings"]},
    }
    return {
        "token": token,
        "run": run,
        "seconds": change["seconds"],
        "is_applied": False,
        "old_links": touched.old_links,
        "new_links": touched.new_links,
        "links_now": links_now,
        "links_after": {name: links_before[name] for name in links_now},
        "live_files": live_files,
        "boot_files": boot_files,
        "files_now": {path: machine.text(path) for path in [*live_files, *boot_files, store.AT_BOOT, store.RECORD]},
        "tunings": steps,
        "others_rules": kernel.others_rules(machine, record["setup"]["links"] if record else []),
        "record": new_record,
    }


def _live_files(machine: Machine, change: "RailChange", touched: drift.Touched) -> managers.Files:
    """A link that railup gives up loses its boot file at once, or its manager would go back to that."""
    files: managers.Files = {}
    for link in touched.old_links:
        files.update(dict.fromkeys(managers.live_paths(link)))
        if link["file"] and link["file"] not in change["setup"]["files"]:
            files[link["file"]] = None
    for link in touched.new_links:
        if link["file"]:
            files.update(managers.live_files(machine, link, change["setup"]["files"][link["file"]]))
    return files


def _tunings(machine: Machine, touched: drift.Touched, before: Dict[str, "Values"]) -> List["TuningStep"]:
    """Adds to `before` the values that railup is about to change for the first time."""
    steps: List[TuningStep] = []
    kept = {tuning["name"] for tuning in touched.new_tunings}
    for tuning in (tuning for tuning in touched.old_tunings if tuning["name"] not in kept):
        after = before[tuning["name"]]
        try:
            steps.append({"tuning": tuning, "now": kinds.read(machine, tuning, after), "after": after, "retires": True})
        except Failure:  # its device or its tool has gone, and a reboot ends whatever is left
            continue
    for tuning in touched.new_tunings:
        earlier, wanted = before.get(tuning["name"], {}), kinds.wanted(machine, tuning)
        now = kinds.read(machine, tuning, {**earlier, **wanted})
        steps.append({"tuning": tuning, "now": now, "after": {**earlier, **wanted}, "retires": False})
        before[tuning["name"]] = {**now, **earlier}
    return steps
