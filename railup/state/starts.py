"""What is noted as a run starts, so that its place in the history depends neither on the clock nor on its end."""

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from railup.errors import InputError, RailupError
from railup.state.files import FORMAT, writing
from railup.state.runs import Run

FILE = "start.json"


@dataclass(frozen=True)
class RunStart:
    cluster: str
    follows: list[str]  # the runs that were there already, though their ids say that they are no older


@contextmanager
def begin(task: str, cluster: str) -> Iterator[Run]:
    """The note is locked while the run lasts, which tells a run that goes on from one that was killed."""
    run = Run(task)
    folder = run.log_path.parent
    with writing():
        follows = sorted(
            other.name for other in folder.parent.iterdir() if other != folder and stamp_of(other) >= stamp_of(folder)
        )
        file = run.keep(
            FILE, json.dumps({"format": FORMAT, "cluster": cluster} | ({"follows": follows} if follows else {}))
        )
        note = file.open("r+b")
    with note:
        with writing():
            fcntl.flock(note, fcntl.LOCK_EX)
        try:
            yield run
        except InputError as refusal:  # with no record, it would count as killed
            with suppress(RailupError):
                run.save(
                    {"cluster": cluster, "status": "refused", "hosts": [], "findings": [refusal.finding.as_json()]}
                )
            raise


def stamp_of(folder: Path) -> str:
    return folder.name.partition("-")[0]


def read(folder: Path) -> RunStart | None:
    """None for a run of an earlier release, or a note that is damaged."""
    try:
        stored = json.loads((folder / FILE).read_bytes())
        return RunStart(str(stored["cluster"]), list(map(str, stored.get("follows", []))))
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return None


def is_running(folder: Path) -> bool:
    try:
        with (folder / FILE).open("rb") as note:
            fcntl.flock(note, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as failure:
        return isinstance(failure, BlockingIOError)
    return False
