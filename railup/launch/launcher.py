"""What a launcher must say. Running its commands, ending them and judging the outcome is the same for all."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from railup.launch import job_cleanup, private_variables
from railup.launch.job import Job, JobNode
from railup.remote.outcome import Outcome

Hear = Callable[[str], None]


class Runner(Protocol):
    def run(self, command: list[str], seconds: float, on_line: Hear | None = None, sent: str = "") -> Outcome: ...


@dataclass(frozen=True)
class ConnectedNode:
    """A host, and the way to run commands on it and in its container."""

    node: JobNode
    shell: Runner
    in_container: Callable[..., list[str]]

    @property
    def name(self) -> str:
        return self.node.name


@dataclass(frozen=True)
class Need:
    """Something that each container must have."""

    name: str
    test: str  # a shell command; the first line that it prints, if any, is recorded as the version
    fix: str


@dataclass(frozen=True)
class StartCommand:
    command: list[str]
    private: str = ""  # the line for sh that it needs in RAILUP_ENV, if any


class Launcher:
    name: str

    def needs(self, job: Job) -> list[Need]:
        raise NotImplementedError

    def commands(self, job: Job, nodes: list[JobNode], mark: str) -> dict[str, list[str]]:
        """To be shown: the lines of `starts` with railup_env written into them, and its secrets hidden."""
        raise NotImplementedError

    def starts(self, job: Job, nodes: list[JobNode], mark: str) -> dict[str, StartCommand]:
        """What to start at once, by host. No value of railup_env is on a command line."""
        raise NotImplementedError

    def launch(self, connected: ConnectedNode, start: StartCommand, job: Job, mark: str, on_line: Hear) -> Outcome:
        command = job_cleanup.tethered(start.command, mark, job.seconds)
        if not start.private:
            return connected.shell.run(connected.in_container(*command), job.seconds, on_line)
        receiving = connected.in_container(*private_variables.RECEIVE, *command)
        return connected.shell.run(receiving, job.seconds, on_line, private_variables.sent(start.private))


def program_need(job: Job) -> Need:
    name = job.program[0]
    fix = "`provision` builds an image that has it, unless railup_image names a ready-made one."
    if job.on_gpus:
        fix = (
            f"The image needs {job.engine}-tests, built with MPI=1, on its PATH. `provision` builds one unless"
            " railup_image or railup_image_gpu says otherwise. --engine mpi tests the network alone."
        )
    return Need(name, f"command -v {name} >/dev/null", fix)
