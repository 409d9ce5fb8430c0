"""A host's workloads, one folder each. All clusters share the store, as they share the GPUs."""

import contextlib
import json
import os
import socket
import time
from typing import TYPE_CHECKING, Iterator, List, Optional, Tuple

from ansible_collections.railup.cluster.plugins.module_utils import atomic
from ansible_collections.railup.cluster.plugins.module_utils.consent import claims
from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal

if TYPE_CHECKING:
    from railup.model.workloads import WorkloadOutcome, WorkloadRecord

FORMAT = 1
ACTIVE = claims.ACTIVE
SHORT_LINK = 59  # bytes of a link's target that fit in its inode, and so need no free block

Ending = Tuple[str, str]  # the status, and why


class Workload:
    def __init__(self, id: str) -> None:
        self.id, self.folder = id, os.path.join(claims.TOP, id)

    def path(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def load(self) -> "WorkloadRecord":
        path = self.path("record.json")
        try:
            with open(path, encoding="utf-8") as file:
                record: WorkloadRecord = json.load(file)
            version, _ = int(record["format"]), record["status"]
        except (OSError, ValueError, KeyError, TypeError) as error:
            fix = f"Remove {self.folder} if that workload is over."
            raise Refusal("record-damaged", f"{path} is damaged or unreadable ({error}).", fix) from None
        if version > FORMAT:
            cause = f"{path} has format {version}, and this railup reads up to {FORMAT}."
            raise Refusal("record-newer", cause, "Upgrade railup.")
        return record

    def save(self, record: "WorkloadRecord") -> None:
        self.write("record.json", json.dumps(dict(record, format=FORMAT), indent=2))

    def try_save(self, record: "WorkloadRecord") -> bool:
        try:
            self.save(record)
        except OSError:
            return False
        return True

    def write(self, name: str, text: str) -> None:
        atomic.write(self.path(name), text.encode("utf-8"), 0o600)

    def read(self, name: str, offset: int = 0, size: int = -1) -> bytes:
        try:
            with open(self.path(name), "rb") as file:
                file.seek(offset)
                return file.read(size)
        except FileNotFoundError:
            return b""

    def append(self, stream: str, data: bytes) -> None:
        """A full disk costs lines of a log, and must not stop whoever guards the time limit."""
        with contextlib.suppress(OSError), open(self.path(stream), "ab") as file:
            file.write(data)

    def note(self, event: str) -> None:
        self.append("syslog", f"{stamp()} {socket.gethostname()} {event}\n".encode("utf-8", "replace"))

    def ask_to_stop(self, status: str, reason: str) -> None:
        self._link("stop", f"{status} {reason}")

    def asked_to_stop(self) -> Optional[Ending]:
        status, _, reason = self._linked("stop").partition(" ")
        return (status, reason) if status else None

    def keep_outcome(self, outcome: "WorkloadOutcome") -> bool:
        """For when the record cannot be saved. Returns whether it is kept."""
        try:
            self._link("reason", outcome["reason"] or "")
            self._link("outcome", f"{outcome['status']} {json.dumps(outcome['exit_code'])} {outcome['ended']}")
        except OSError:
            return False
        return True

    def outcome(self) -> Optional["WorkloadOutcome"]:
        kept = self._linked("outcome")
        if not kept:
            return None
        status, code, ended = kept.split()
        return {"status": status, "reason": self._linked("reason"), "exit_code": json.loads(code), "ended": ended}

    def _link(self, name: str, text: str) -> None:
        """Keep text as the target of a link, which can be made on a full disk too. The first one counts."""
        target = text.encode("ascii", "replace").replace(b"\0", b"?")
        with contextlib.suppress(FileExistsError):
            try:
                os.symlink(target, self.path(name))
            except OSError:
                os.symlink(target[:SHORT_LINK], self.path(name))

    def _linked(self, name: str) -> str:
        try:
            return os.readlink(self.path(name))
        except OSError:
            return ""

    def own(self, wait: bool) -> Optional[int]:
        """Only the owner writes the record. It is the owner until it closes this descriptor, or dies."""
        return claims.lock(self.folder, wait)

    def is_owned(self) -> bool:
        descriptor = self.own(wait=False)
        if descriptor is not None:
            os.close(descriptor)
        return descriptor is None


def every() -> List[Workload]:
    workloads = [Workload(name) for name in (sorted(os.listdir(claims.TOP)) if os.path.isdir(claims.TOP) else [])]
    return [workload for workload in workloads if os.path.exists(workload.path("record.json"))]


@contextlib.contextmanager
def claiming() -> Iterator[None]:
    """While this is held, nobody else hands out a GPU or a port on this host, and no run reads the claims."""
    os.makedirs(claims.TOP, mode=0o700, exist_ok=True)
    with claims.locked(claims.TOP):
        yield


def stamp(ahead: float = 0) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + ahead))
