"""Fabric runs a command: it streams and keeps the output, holds it to its time limit, and stops it on Ctrl-C.

Its channel is a request to the host's agent, where it would usually be an SSH session of Paramiko's.
"""

import shlex
import threading
from collections.abc import Callable
from types import SimpleNamespace

from fabric import Config, Remote
from invoke.exceptions import CommandTimedOut, ThreadException

from railup.remote.agent import Agent
from railup.remote.outcome import LOST, Outcome
from railup.remote.session import Lost

# Fabric's defaults. OpenSSH has read the SSH configuration, and a user's fabric.yaml is not meant for railup.
_CONFIG = Config(lazy=True, overrides={"run": {"encoding": "utf-8", "in_stream": False, "hide": True, "warn": True}})


def run(agent: Agent, command: list[str], seconds: float, on_line: Callable[[str], None] | None, sent: str) -> Outcome:
    def write(text: str) -> None:
        for line in text.split("\n")[:-1]:
            if on_line:
                on_line(line)

    connection = SimpleNamespace(config=_CONFIG, create_session=lambda: _AgentChannel(agent, sent))
    lines = SimpleNamespace(write=write, flush=lambda: None)
    try:
        result = _AgentRunner(connection).run(shlex.join(command), timeout=seconds, out_stream=lines)
    except CommandTimedOut as late:
        result = late.result
    except ThreadException as failure:
        raise failure.exceptions[0].value or failure from None
    return Outcome(result.exited, result.stdout)


class _AgentChannel:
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


class _AgentRunner(Remote):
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
