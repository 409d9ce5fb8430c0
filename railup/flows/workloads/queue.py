"""The workloads that a login has handed to Slurm. All of it is done as that user."""

import base64
import re
from dataclasses import dataclass
from pathlib import Path

from railup.errors import RailupError
from railup.findings import Finding
from railup.flows.workloads.parts import CHUNK_BYTES
from railup.model.workloads import WorkloadRecord
from railup.remote.ssh import Target
from railup.remote.tunnel import behind
from railup.slurm.client import Slurm
from railup.workloads.queued import facts
from railup.workloads.records import ACTIVE

STORE = Path(facts.__file__).with_name("store.sh")


@dataclass(frozen=True)
class SlurmQueue:
    slurm: Slurm
    target: Target
    cluster: str

    def workloads(self) -> tuple[list["SlurmPart"], list[Finding]]:
        """As they were stored, and what is wrong with the records that cannot be read."""
        parts, faults = [], []
        for id, text in self.ask("records").items():
            try:
                path = f"~/{facts.TOP}/{self.cluster}/{id}/record.json"
                parts.append(SlurmPart(self, facts.load(text, path, self.slurm.name)))
            except RailupError as fault:
                faults.append(fault.finding)
        return parts, faults

    def ask(self, *request: str, stdin: str = "") -> dict[str, bytes]:
        command = ["sh", "-c", STORE.read_text(), "sh", f"{facts.TOP}/{self.cluster}", *request]
        outcome = self.slurm.run(command, stdin=stdin)
        answer = re.compile(r"^railup (\S+) (\S*)\n", re.M)
        if outcome.status != 0:
            cause = f"~/{facts.TOP} cannot be used: {answer.sub('', outcome.output).strip()[-300:] or 'no answer.'}"
            raise RailupError("system-error", cause, "Check the connection, and the home's quota.", self.slurm.name)
        return {name: base64.b64decode(data) for name, data in answer.findall(outcome.output)}


@dataclass
class SlurmPart:
    queue: SlurmQueue
    record: WorkloadRecord
    pause: float = 2  # each poll is a request to Slurm's controller, which a whole site shares
    fault: Finding | None = None  # why Slurm did not answer the last time

    @property
    def host(self) -> str:
        return self.queue.slurm.name

    def poll(self, offsets: dict[str, int]) -> dict[str, bytes]:
        if self.record["status"] in ACTIVE:
            self._renew()
        places = [f"{stream}:{offset}" for stream, offset in offsets.items()]
        return self.queue.ask("logs", self.record["id"], str(CHUNK_BYTES), *places) if places else {}

    def token(self) -> str:
        return self._files("inside/token").get("inside/token", "") if self.record["jupyter"] else ""

    def stop(self, status: str, reason: str) -> None:
        self.poll({})
        if self.fault and self.record["status"] in ACTIVE:
            raise RailupError(self.fault.id, self.fault.evidence, self.fault.fix, self.host)
        if self.record["status"] in ACTIVE:
            self.queue.ask("stop", self.record["id"], f"{status} {reason}")
            if job := self.record["slurm_job"]:
                self.queue.slurm.cancel(job)

    def server(self) -> tuple[Target, int] | None:
        node, port = self.record["node"], self.record["port"]
        return (behind(self.queue.target, node), port) if node and port else None

    def _renew(self) -> None:
        """Slurm is asked first, so the files of a job that it calls ended are whole."""
        id, job, self.fault = self.record["slurm_job"] or facts.job_of(self._files("submitted")), None, None
        try:
            job = self.queue.slurm.state(id) if id else None
        except RailupError as failure:
            self.fault = failure.finding
        found = self._files(*facts.FILES)
        self.record = facts.current(self.record, found, job, slurm_answers=not self.fault)
        if self.record["status"] not in ACTIVE:
            events = facts.last_events(self.record, found, job)
            try:
                self.queue.ask("conclude", self.record["id"], events, stdin=facts.stored_text(self.record))
            except RailupError as failure:  # a full home must not hide the logs
                self.fault = failure.finding

    def _files(self, *names: str) -> facts.JobFiles:
        found = self.queue.ask("files", self.record["id"], *names)
        return {name: data.decode(errors="replace") for name, data in found.items()}
