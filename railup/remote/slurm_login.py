"""Commands on a login host, as the user and in the user's login environment, through OpenSSH."""

import base64
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from railup.remote.outcome import LOST, Outcome
from railup.remote.session import SSH_FAILED, Lost
from railup.remote.ssh import PLAIN, Target, make_socket_folder

# The user's shell may be csh, so the command travels on standard input. Sites put Slurm on the PATH in a profile.
LOADER = """bash -lc 'read -r script; eval "$(echo $script | base64 -d)"'"""
BEGIN = "railup: the command begins"  # what the login says comes before this line


class Command:
    """A command that is running. Its standard input closes when this ends, or when the controller dies."""

    def __init__(self, ssh: list[str], sent: bytes, keep_open: bool) -> None:
        self._said, self._began = tempfile.TemporaryFile(), False  # noqa: SIM115
        # In a session of its own, so that Ctrl-C leaves the connection for the cleaning up.
        self._process = subprocess.Popen(
            ssh, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._said, start_new_session=True
        )
        threading.Thread(target=self._send, args=(sent, keep_open), daemon=True).start()

    def lines(self) -> Iterator[str]:
        """What it prints on both streams, without what the login prints first."""
        assert self._process.stdout
        for line in (raw.decode(errors="replace").rstrip("\r\n") for raw in self._process.stdout):
            if self._began:
                yield line
            self._began |= line.endswith(BEGIN)

    def wait(self) -> int:
        """Its status, or LOST if the connection was lost on the way."""
        status = self._process.wait()
        self._said.seek(0)
        said = self._said.read().decode(errors="replace").strip()
        if not self._began and status >= 0:
            raise Lost(said or "The login ended before the command began.")
        return LOST if status == SSH_FAILED else status

    def stop(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.stop()
        self._process.wait()
        for stream in (self._process.stdin, self._process.stdout, self._said):
            with suppress(OSError):
                assert stream
                stream.close()

    def _send(self, sent: bytes, keep_open: bool) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):
            self._process.stdin.write(sent)
            self._process.stdin.flush()
            if not keep_open:
                self._process.stdin.close()


class LoginShell:
    """`setup` is shell text that runs before each command. A connection that fails raises `Lost`.

    `master` is the socket of the task's connection to the same host, if it has one.
    """

    def __init__(self, target: Target, setup: str = "", master: Path | None = None) -> None:
        self._target, self._setup = target, setup
        self._socket = make_socket_folder() / "ssh"
        # A master of the user's own may have passed a second factor, so it is used and left open.
        own = ["-oControlMaster=auto", f"-oControlPath={self._socket}", "-oControlPersist=30"]
        self._sharing = [] if target.setting("controlpath") else own
        if master:
            self._sharing = ["-oControlMaster=no", f"-oControlPath={master}"]

    @contextmanager
    def start(
        self, command: list[str], stdin: str | None = None, variables: Mapping[str, str] | None = None
    ) -> Iterator[Command]:
        # A shell's own command, so the values are on no command line.
        exports = "".join(f"export {name}={shlex.quote(value)}\n" for name, value in (variables or {}).items())
        script = f"echo {BEGIN}; exec 2>&1\n{{ :\n{self._setup}\n}} </dev/null >/dev/null\n"
        script += f"{exports}exec {shlex.join(command)}"
        sent = base64.b64encode(_bytes(script)) + b"\n" + _bytes(stdin or "")
        ssh = self._target.command(*PLAIN, "-oClearAllForwardings=yes", *self._sharing)
        running = Command([*ssh, LOADER], sent, keep_open=stdin is None)
        try:
            yield running
        finally:
            running.close()

    def run(
        self,
        command: list[str],
        seconds: float,
        on_line: Callable[[str], None] | None = None,
        stdin: str | None = None,
        variables: Mapping[str, str] | None = None,
    ) -> Outcome:
        """Without `stdin`, standard input stays open until this call ends, however that happens."""
        lines = []
        with self.start(command, stdin, variables) as running:
            limit = threading.Timer(seconds, running.stop)
            limit.daemon = True
            limit.start()
            try:
                for line in running.lines():
                    lines.append(line + "\n")
                    if on_line:
                        on_line(line)
                status = running.wait()
            finally:
                limit.cancel()
        return Outcome(None if status == -signal.SIGKILL else status, "".join(lines))

    def close(self) -> None:
        if self._socket.exists():
            ending = self._target.command("-O", "exit", *self._sharing)
            subprocess.run(ending, stdin=subprocess.DEVNULL, capture_output=True, start_new_session=True)
        shutil.rmtree(self._socket.parent, ignore_errors=True)


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
