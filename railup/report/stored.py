"""The runs in RAILUP_HOME as a report meets them: with a verdict, refused, or unreadable."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import cast

from railup.errors import InputError
from railup.model.results import MemberChange
from railup.report import runs
from railup.report.runs import TASKS, Doubt, ReportedRun, doubt
from railup.state import history, starts
from railup.state.history import LOG, RECORD

TEARDOWN, SET_ASIDE, ROTATE_KEYS = "teardown", "set-aside", "rotate-keys"


@dataclass(frozen=True)
class Unread:
    id: str
    task: str
    finding: Doubt


@dataclass(frozen=True)
class Changes:
    """What this controller has done to a cluster's members since a run."""

    left: dict[str, str]  # each host that was removed or set aside, and the id of the run that did it
    rotations: int  # each raises the generation, and leaves the members as they are


class Stored:
    def __init__(self) -> None:
        self._folders = history.run_folders(*TASKS, TEARDOWN, SET_ASIDE, ROTATE_KEYS)
        self._ages = {runs.plain(folder.name): age for age, folder in enumerate(self._folders)}

    def age(self, run: ReportedRun | Unread) -> int:
        """How many runs came after it."""
        return self._ages[run.id]

    def has(self, run: ReportedRun) -> bool:
        return run.id in self._ages

    def folders(self, *tasks: str) -> list[Path]:
        return [folder for folder in self._folders if any(f"-{task}-" in folder.name for task in tasks)]

    def of(self, task: str, cluster: str | None) -> Iterator[ReportedRun | Unread]:
        """Newest first, and refused ones too. An unreadable run that does not say its cluster may be of any."""
        for folder in self.folders(task):
            if (start := starts.read(folder)) and cluster not in (None, start.cluster):
                continue
            if not os.path.lexists(folder / RECORD) and _is_yet_to_end(folder):
                continue
            try:
                run = read(folder / RECORD)
            except InputError as refusal:
                yield Unread(runs.plain(folder.name), task, _unreadable(folder, refusal))
            else:
                if run and cluster in (None, run.cluster):
                    yield run

    def changes_since(self, run: ReportedRun) -> Changes:
        """A change whose record cannot be read still shows in the generation."""
        left, rotations = dict[str, str](), 0
        folders = {runs.plain(folder.name): folder for folder in self.folders(TEARDOWN, SET_ASIDE, ROTATE_KEYS)}
        for id in takewhile(lambda id: self._ages[id] < self.age(run), folders):
            with suppress(InputError, TypeError, AttributeError):
                saved = history.load_run(folders[id] / RECORD)
                result = cast(MemberChange, saved.result)
                hosts = result.get("hosts", {})
                if result.get("cluster") == run.cluster and not result.get("check"):
                    rotations += saved.task == ROTATE_KEYS and any(host.get("changed") for host in hosts.values())
                    gone = [*result.get("aside", {}), *(name for name, host in hosts.items() if host.get("removed"))]
                    left |= dict.fromkeys(gone, id)
        return Changes(left, rotations)


def read(file: Path) -> ReportedRun | None:
    saved = history.load_run(file)
    try:
        return runs.read(saved) if saved.task in TASKS else None
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{file} is damaged ({error!r}).", "Repeat the run.") from None


def _is_yet_to_end(folder: Path) -> bool:
    """Or to begin: a run that has neither noted its start nor logged a line has reached no host."""
    if os.path.exists(folder / starts.FILE):
        return starts.is_running(folder) or os.path.exists(folder / RECORD)  # it may have ended just now
    return os.path.exists(folder / LOG) and not os.path.getsize(folder / LOG)


def _unreadable(folder: Path, refusal: InputError) -> Doubt:
    id = runs.plain(folder.name)
    if os.path.lexists(folder / RECORD):
        evidence, fix = f"The record of the run {id} cannot be read, so it may have failed.", refusal.finding.fix
    else:
        evidence, fix = f"The run {id} left no record: it was killed, or could not write one.", "Repeat the run."
    return doubt("record-unreadable", id, None, evidence, fix)
