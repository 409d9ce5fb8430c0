"""A workload's part on one host, whether Docker or Slurm runs it, and the logs of several parts."""

import base64
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from railup.errors import RailupError
from railup.flows.workloads.hosts import WorkloadHost, each
from railup.model.workloads import WorkloadRecord, WorkloadSummary
from railup.remote.ssh import Target
from railup.workloads import records
from railup.workloads.logs import Cursor
from railup.workloads.records import ACTIVE

CHUNK_BYTES = 1 << 20

Sink = Callable[[str, bytes], None]  # takes a stream's name, and more of it


class WorkloadPart(Protocol):
    record: WorkloadRecord
    pause: float  # between two polls

    @property
    def host(self) -> str: ...

    def poll(self, offsets: dict[str, int]) -> dict[str, bytes]:
        """Renew the record, and then read up to CHUNK_BYTES of each stream from its offset."""

    def token(self) -> str:
        """JupyterLab's; empty for a command."""

    def stop(self, status: str, reason: str) -> None:
        """Ask for its end, and do not wait for that."""

    def server(self) -> tuple[Target, int] | None:
        """JupyterLab's host and port, once they are known."""


@dataclass
class DockerPart:
    workload_host: WorkloadHost
    record: WorkloadRecord
    pause: float = 0.2

    @property
    def host(self) -> str:
        return self.workload_host.name

    def poll(self, offsets: dict[str, int]) -> dict[str, bytes]:
        found = self.workload_host.ask("poll", id=self.record["id"], offsets=offsets, size=CHUNK_BYTES)
        self.record = found["record"]
        return {stream: base64.b64decode(data) for stream, data in found["chunks"].items()}

    def token(self) -> str:
        return self.workload_host.ask("token", id=self.record["id"]) if self.record["jupyter"] else ""

    def stop(self, status: str, reason: str) -> None:
        self.workload_host.ask("stop", id=self.record["id"], status=status, reason=reason)

    def server(self) -> tuple[Target, int] | None:
        port = self.record["port"]
        return (self.workload_host.reached.target, port) if port else None


class Tail:
    """Passes on the parts' logs from their start, and keeps their records fresh."""

    def __init__(self, parts: Sequence[WorkloadPart], streams: Sequence[str], sink: Sink) -> None:
        self._parts, self._sink = list(parts), sink
        tokens = {part.host: part.token().encode() if streams else b"" for part in parts}
        self._cursors = {
            part.host: {stream: Cursor(tokens[part.host], len(parts) > 1) for stream in streams} for part in parts
        }

    def catch_up(self) -> None:
        """All that there is now, one host after another."""
        for part in self._parts:
            while self._pass_on(part, self._poll(part), ends=True):
                pass

    def follow(self, on_round: Callable[[], None] = lambda: None) -> None:
        """Until every part has ended. After Ctrl-C it can be called again."""
        while self._parts:
            polled, failures = each(self._parts, lambda part: (part, self._poll(part)))
            is_behind = False
            for part, chunks in polled:
                has_ended = part.record["status"] not in ACTIVE
                if self._pass_on(part, chunks, has_ended):
                    is_behind = True
                elif has_ended:
                    self._parts = [other for other in self._parts if other is not part]
            for lost in failures:
                raise RailupError(lost.id, lost.evidence, lost.fix, lost.host)
            on_round()
            time.sleep(self._parts[0].pause if self._parts and not is_behind else 0)

    def leave_out(self, hosts: Sequence[str | None]) -> None:
        self._parts = [part for part in self._parts if part.host not in hosts]

    def _poll(self, part: WorkloadPart) -> dict[str, bytes]:
        return part.poll({stream: cursor.offset for stream, cursor in self._cursors[part.host].items()})

    def _pass_on(self, part: WorkloadPart, chunks: dict[str, bytes], ends: bool) -> bool:
        """Returns whether more is waiting."""
        for stream, data in chunks.items():
            if text := self._cursors[part.host][stream].advance(data, ends and len(data) < CHUNK_BYTES):
                self._sink(stream, text)
        return any(len(data) == CHUNK_BYTES for data in chunks.values())


def summary(parts: Sequence[WorkloadPart]) -> WorkloadSummary:
    return records.summary({part.host: part.record for part in parts})
