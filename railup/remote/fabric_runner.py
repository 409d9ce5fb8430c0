"""Fabric runs a command: it streams and keeps the output, holds it to its time limit, and stops it on Ctrl-C.

Its channel is a request to the host's agent, where it would usually be an SSH session of Paramiko's.
"""

import shlex
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from fabric import Config, Remote
from invoke.exceptions import CommandTimedOut, ThreadException

from railup.remote.agent import Agent
from railup.remote.outcome import LOST, Outcome
from railup.remote.session import Lost


def run(agent: Agent, command: list[str], seconds: float, on_line: Callable[[str], None] | None, sent: str) -> Outcome:
    runner, lines = _Runner(context=_Host(agent, sent, _config())), on_line and _Lines(on_line)
    try:
        result = runner.run(
            shlex.join(command), timeout=seconds, out_stream=lines, in_stream=False, hide=True, warn=True
        )
    except CommandTimedOut as late:
        result = late.result
    except ThreadException as failure:
        raise failure.exceptions[0].value or failure from None
    return Outcome(result.exited, result.stdout)


@cache
def _config() -> Config:
    """Fabric's defaults. OpenSSH has read the SSH configuration, and a user's fabric.yaml is not meant for railup."""
    return Config(lazy=True, overrides={"load_ssh_configs": False, "run": {"encoding": "utf-8"}})


class _Channel:
    """What Fabric's runner needs of Paramiko's. Both of the command's streams are its output."""

    def __init__(self, agent: Agent, sent: str) -> None:
        self._agent, self._sent = agent, sent
        self._status: int | None = None
        self.closed = threading.Event()

    def exec_command(self, command: str) -> None:
        self._request = self._agent.ask(command=command, input=self._sent)

    def recv(self, size: int) -> bytes:
        if self._status is not None:
            return b""
        reply = self._request.replies.get()
        if isinstance(reply, Lost):
            self._status = None if self.closed.is_set() else LOST
            return b""
        self._status = reply.get("status")
        return str(reply["output"]).encode()

    def recv_stderr(self, size: int) -> bytes:
        return b""

    def recv_exit_status(self) -> int | None:
        return self._status

    def close(self) -> None:
        self.closed.set()
        if hasattr(self, "_request"):
            self._request.replies.put(Lost("It is no longer waited for."))
            self._agent.end(self._request)


@dataclass(frozen=True)
class _Host:
    """What Fabric's runner needs of its `Connection`."""

    agent: Agent
    sent: str
    config: Config

    def create_session(self) -> _Channel:
        return _Channel(self.agent, self.sent)


class _Runner(Remote):
    def wait(self) -> None:
        """Fabric would ask a hundred times a second, for each of a fleet's commands."""
        self.channel.closed.wait()

    def handle_stdout(self, buffer_: list[str], hide: bool, output: object) -> None:
        try:
            super().handle_stdout(buffer_, hide, output)
        finally:
            self.channel.closed.set()

    def respond(self, buffer_: list[str]) -> None:
        """Nothing is answered, and Fabric would join all the output again for each piece of it."""

    def send_interrupt(self, interrupt: KeyboardInterrupt) -> None:
        self.kill()
        raise interrupt


@dataclass(frozen=True)
class _Lines:
    on_line: Callable[[str], None]

    def write(self, text: str) -> None:
        for line in text.split("\n")[:-1]:
            self.on_line(line)

    def flush(self) -> None:
        pass
