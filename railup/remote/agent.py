"""Requests to a Python program that is sent to a host and runs there as root, over one OpenSSH connection."""

import itertools
import json
import os
import queue
import shlex
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from railup.errors import RailupError
from railup.remote.session import NO_PYTHON, PYTHONS, Lost
from railup.remote.ssh import UNSHARED, Target

PREFIX = b"railup-agent "
ANSWER_SECONDS = 120
SSH_FAILED = 255
PROMPT, READY = "railup-asks-for-sudo:", "railup is root"
# READY is in pieces here, as sudo quotes a command that it refuses.
LOADER = f"import json,sys;print(*{READY.split()},flush=True);exec(json.loads(sys.stdin.buffer.readline().decode()))"


class Agent:
    """`program` is a script of `host_code` that serves requests.

    `prelude` is a line for `sh` that runs first, as the login user. What it prints is in `said`.
    `sharing` has the options that lead to a master connection, where there is one.
    """

    def __init__(
        self,
        target: Target,
        python: str | None,
        password: str | None,
        program: str,
        prelude: str = ":",
        sharing: Sequence[str] = (),
    ) -> None:
        # sudo's refusals are told apart by their English.
        sudo = "env LANGUAGE=C " + (f"sudo -S -p {PROMPT} --" if password else "sudo -n --")
        script = (
            f'{prelude}; [ "$(id -u)" = 0 ] || set -- {sudo}; for p in {shlex.quote(python) if python else PYTHONS}; '
            f'do command -v "$p" >/dev/null && exec "$@" "$p" -I -c {shlex.quote(LOADER)} "$(id -u)"; done; '
            f"echo {NO_PYTHON}"
        )
        self.said: list[str] = []
        self.is_root = False  # the program has begun
        self._numbers, self._turn, self._started = itertools.count(), threading.Lock(), threading.Event()
        self._answers: queue.Queue[dict[str, Any] | None] = queue.Queue()
        ssh = target.command("-T", *sharing, *UNSHARED, "-oClearAllForwardings=yes")
        # In a session of its own, so that Ctrl-C leaves the connection for the cleaning up.
        self._process = subprocess.Popen(
            [*ssh, shlex.join(["sh", "-c", script])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        threading.Thread(target=self._read, args=(password, json.dumps(program)), daemon=True).start()

    def ask(self, method: str, seconds: float = ANSWER_SECONDS, **arguments: Any) -> Any:
        if not self._started.wait(seconds) or not self._turn.acquire(timeout=seconds):
            raise Lost(f"The host gave no answer in {seconds:g} s.")
        try:
            number = next(self._numbers)
            self._send(json.dumps({"number": number, "method": method, "arguments": arguments}))
            while (answer := self._answer(seconds))["number"] != number:
                pass  # to a request that Ctrl-C cut short
        finally:
            self._turn.release()
        if "refusal" in answer:
            raise RailupError(*answer["refusal"])
        return answer["value"]

    @property
    def lost_its_link(self) -> bool:
        """Whether it was ssh that gave up, and not the program or sudo."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        return self._process.returncode == SSH_FAILED

    def close(self) -> None:
        self._process.terminate()
        self._process.wait()

    def _answer(self, seconds: float) -> dict[str, Any]:
        try:
            answer = self._answers.get(timeout=seconds)
        except queue.Empty:
            raise Lost(f"The host gave no answer in {seconds:g} s.") from None
        if answer is None:
            self._answers.put(None)
            raise Lost("\n".join(self.said) or "The connection was closed.")
        return answer

    def _send(self, *lines: str) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):
            self._process.stdin.write("".join(f"{line}\n" for line in lines).encode())
            self._process.stdin.flush()

    def _start(self, password: str | None, program: str) -> None:
        """The password is given once, and only if sudo asks: further wrong tries could lock the account."""
        assert self._process.stdin
        assert self._process.stdout
        heard, asked = "", 0
        while READY not in heard and (data := os.read(self._process.stdout.fileno(), 65536)):
            heard += data.decode(errors="replace")
            if password and not asked and PROMPT in heard:
                self._send(password)
            if (asked := heard.count(PROMPT)) > 1:
                self._process.stdin.close()
        self.said += filter(None, map(str.strip, heard.replace(PROMPT, "").replace(READY, "").splitlines()))
        self.is_root = READY in heard
        self._send(program)
        self._started.set()

    def _read(self, password: str | None, program: str) -> None:
        assert self._process.stdout
        self._start(password, program)
        for line in self._process.stdout:
            if line.startswith(PREFIX):
                with suppress(ValueError):  # the connection ended within the line
                    self._answers.put(json.loads(line.removeprefix(PREFIX)))
            elif line.strip():
                self.said.append(line.decode(errors="replace").strip())
        self._answers.put(None)
