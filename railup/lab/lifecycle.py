"""Start and stop a lab."""

import fcntl
import os
import shutil
import signal
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from railup import paths
from railup.errors import RailupError
from railup.lab import roots
from railup.lab.access import LabAccess
from railup.lab.inside.common import MAX_GUESTS
from railup.lab.sandbox import Sandbox

MAX_NODES = {"ns": 64, "vm": MAX_GUESTS}
START_SECONDS = {"ns": 120, "vm": 900}


def folder_of(name: str) -> Path:
    """Where a lab keeps its SSH configuration, inventory and settings."""
    return _top() / "labs" / name


def space_of(name: str) -> Path:
    """Where a lab keeps its hosts' files, and each guest's console as NAME.console."""
    return _top() / "space" / f"lab-{name}"


def up(name: str, kind: str, nodes: int, say: Callable[[str], None], copy_of: str = "") -> LabAccess:
    """Start fresh hosts, in place of any lab of that name.

    With `copy_of`, each host starts with the files of that namespace lab's first host, whose Docker must be stopped.
    """
    sandbox = Sandbox.open(_top(), kind)
    access = LabAccess([f"n{number}" for number in range(1, nodes + 1)], folder_of(name), kind)
    with _locked("labs.lock", say, name):
        _stop(sandbox, name)
        with _locked("roots.lock", say):
            built = roots.prepare(sandbox, kind, say)
            _drop_unused_roots(sandbox, built)
            access.share.mkdir(parents=True)
            (access.folder / "roots").write_text(built.name)
        for folder in (access.share, access.folder, access.folder.parent):
            folder.chmod(0o755)  # for the lab's account, whatever the umask
        if kind == "vm":
            say("Booting the guests, under software emulation")
        try:
            _start(sandbox, access, built, copy_of)
        except BaseException:
            _stop(sandbox, name)
            raise
    return access


def down(name: str, say: Callable[[str], None]) -> bool:
    """End the lab's processes and remove its hosts; return whether there was a lab."""
    if not folder_of(name).exists():
        return False
    sandbox = Sandbox.open(_top())
    with _locked("labs.lock", say, name):
        _stop(sandbox, name)
    return True


def _start(sandbox: Sandbox, access: LabAccess, built: Path, copy_of: str) -> None:
    name, log = access.folder.name, access.folder / "lab.log"
    arguments = access.kind, built.name, name, str(len(access.hosts)), access.make_key(), copy_of
    command = roots.program(sandbox, access.folder, "switch", *arguments)
    with log.open("w") as output:
        switch = sandbox.start(command, output, network=True)
    (access.folder / "pid").write_text(f"{switch.pid} {_identity(switch.pid)}")
    deadline = time.monotonic() + START_SECONDS[access.kind]
    while not (space_of(name) / "ready").exists():
        if switch.poll() is not None or time.monotonic() > deadline:
            raise RailupError(
                "lab-failed",
                f"The lab's hosts did not start:\n{log.read_text(errors='replace')[-1000:]}",
                "The lab needs Linux 5.11 or later, and RAILUP_CACHE on a local file system such as ext4 or XFS.",
            )
        time.sleep(0.05)
    access.write(space_of(name), (built / "fingerprint").read_text())


def _stop(sandbox: Sandbox, name: str) -> None:
    pid_file = folder_of(name) / "pid"
    number, _, identity = (pid_file.read_text() if pid_file.exists() else "").partition(" ")
    while number and _identity(int(number)) == identity:
        # Ending the namespace's first process ends all the others; `unshare` exits once they are gone.
        with suppress(ProcessLookupError):
            os.kill(_child_of(int(number)) or int(number), signal.SIGKILL)
        time.sleep(0.1)
    sandbox.remove(space_of(name))
    shutil.rmtree(folder_of(name), ignore_errors=True)


def _drop_unused_roots(sandbox: Sandbox, current: Path) -> None:
    used = {current.name}
    for file in _top().glob("labs/*/roots"):
        with suppress(FileNotFoundError):  # that lab has just been removed
            used.add(file.read_text())
    for folder in current.parent.glob("roots-*"):
        if folder.name not in used:
            sandbox.remove(folder)


def _status(pid: int) -> list[str]:
    """The fields of /proc/PID/stat that follow the command's name; none if the process is gone."""
    try:
        return Path(f"/proc/{pid}/stat").read_text(errors="replace").rpartition(")")[2].split()
    except OSError:
        return []


def _identity(pid: int) -> str | None:
    """What tells a live process from a later one with the same id."""
    status = _status(pid)
    if not status or status[0] == "Z":
        return None
    return f"{Path('/proc/sys/kernel/random/boot_id').read_text().strip()}:{status[19]}"


def _child_of(parent: int) -> int | None:
    pids = (int(entry) for entry in os.listdir("/proc") if entry.isdigit())
    return next((pid for pid in pids if _status(pid)[1:2] == [str(parent)]), None)


@contextmanager
def _locked(file: str, say: Callable[[str], None], name: str = "") -> Iterator[None]:
    """Each name has its own byte of the file, so labs do not wait for each other and leave no lock file behind."""
    byte = zlib.crc32(name.encode())
    with (_top() / file).open("w") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, byte)
        except BlockingIOError:
            say("Waiting for another lab-up or lab-down")
            fcntl.lockf(lock, fcntl.LOCK_EX, 1, byte)
        yield


def _top() -> Path:
    return paths.cache() / "lab"
