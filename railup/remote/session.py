"""A Python program on a host, at the far end of one `ssh`. The host's messages are lines of JSON."""

import json
import os
import re
import resource
import select
import shlex
import subprocess
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from railup.remote.host.messages import PREFIX

ANSWER_SECONDS = 120
SSH_FAILED = 255
MOST_FILES = 65536
PYTHONS = "/usr/bin/python3 /usr/libexec/platform-python python3"
NO_PYTHON = "railup found no Python 3"
LOGGING_IN = threading.Semaphore(8)  # a jump host's sshd drops connections beyond ten that are still logging in
# It greets, and then reads the program. The greeting's line must begin anew, as a prompt may have left one open.
_START = (
    "import json,os,sys;print();"
    f'print("{PREFIX}"+json.dumps(dict(python=sys.executable,version=sys.version_info[:2],uid=os.geteuid())),'
    "flush=True);exec(json.loads(sys.stdin.buffer.readline().decode()))"
)

Message = dict[str, Any]


class Lost(Exception):
    """The session could not be opened, or has ended. The text is what ssh or the host said."""

    def __init__(self, said: str, is_link: bool = False) -> None:
        super().__init__(said)
        self.is_link = is_link  # it was ssh that gave up, and not the program


class Prompted(Exception):
    """The host waits for a password."""


def start_python(python: str | None) -> str:
    """One line for `sh`. Without a name it takes the first Python that the host has."""
    return (
        f'for p in {shlex.quote(python) if python else PYTHONS}; do command -v "$p" >/dev/null && '
        f'exec "$p" -I -c {shlex.quote(_START)}; done; echo {NO_PYTHON}'
    )


class Session:
    """One thread receives, and any may send or close. `script` is one line for `sh`, as csh would refuse more."""

    def __init__(self, ssh: Sequence[str], script: str, apart: bool = True) -> None:
        """An `ssh` that is `apart` from this process's group outlives Ctrl-C, and so serves for the cleaning up."""
        _allow_many_files()
        self.said: list[str] = []  # the host's lines that were no messages
        self._unread, self._sending = bytearray(), threading.Lock()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (it lasts as long as the session)
        self._process = subprocess.Popen(
            [*ssh, shlex.join(["sh", "-c", f"exec 2>&1; {script}"])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            start_new_session=apart,
        )

    def send(self, line: str) -> None:
        """A failure shows in `receive`."""
        assert self._process.stdin
        with self._sending, suppress(OSError, ValueError):
            self._process.stdin.write(line.encode() + b"\n")
            self._process.stdin.flush()

    def end_input(self) -> None:
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()

    def receive(self, seconds: float | None = ANSWER_SECONDS, prompt: str | None = None) -> Message:
        """The next message. `prompt` is a pattern for an unfinished line, and raises `Prompted`."""
        deadline = seconds and time.monotonic() + seconds
        while True:
            while (end := self._unread.find(b"\n")) >= 0:
                line = self._unread[:end]
                del self._unread[: end + 1]
                if line.startswith(PREFIX.encode()):
                    try:
                        message: Message = json.loads(line[len(PREFIX) :])
                    except ValueError:
                        raise Lost("A message from the host was cut short, or mixed with other output.") from None
                    return message
                self._note(line)
            if prompt and re.search(prompt, self._unread.decode(errors="replace")):
                self._unread.clear()
                raise Prompted
            if not self._read(deadline):
                self.close()
                raise Lost(f"The host gave no answer in {seconds:g} s.")

    def close(self) -> None:
        self._process.terminate()
        self._process.wait()

    def _read(self, deadline: float | None) -> bool:
        assert self._process.stdout
        waiting = select.poll()
        waiting.register(self._process.stdout, select.POLLIN)
        if not waiting.poll(deadline and max(0, deadline - time.monotonic()) * 1000):
            return False
        if not (data := os.read(self._process.stdout.fileno(), 1 << 16)):
            raise self._why_ended()
        self._unread += data
        return True

    def _note(self, line: bytearray) -> None:
        if text := line.decode(errors="replace").strip():
            self.said.append(text)

    def _why_ended(self) -> Lost:
        with suppress(subprocess.TimeoutExpired):  # a master stays for as long as others use it
            self._process.wait(1)
        self._errors.seek(0)
        errors = self._errors.read().decode(errors="replace").splitlines()
        if not self._unread.startswith(PREFIX.encode()):
            self._note(self._unread)
        is_link = self._process.returncode == SSH_FAILED
        said = "\n".join(filter(None, map(str.strip, errors if is_link else errors + self.said)))
        return Lost(said[-2000:] or "The connection was closed.", is_link)


@cache
def _allow_many_files() -> None:
    """Each session takes three."""
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, MOST_FILES), most))
