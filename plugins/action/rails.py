"""Change a host's rails over the run's connection, and confirm the change over a new login."""

import secrets
import time
from contextlib import suppress
from typing import Any

from ansible.errors import AnsibleConnectionFailure

from railup.findings import error
from railup.remote.ansible.diffs import FileStep
from railup.remote.ansible.plugin import STEPS, call_on_host

# OpenSSH takes the first value of an option.
NEW_LOGIN = "-oControlPath=none -oConnectTimeout=10 -oServerAliveInterval=10 -oServerAliveCountMax=4"
GRACE_SECONDS = 180  # for the host to end the change and then take it back
LOST = error(
    "unreachable",
    None,
    "The host could not be reached after the change to its rails, nor after its timer should have taken that back.",
    "Look at its console. A reboot also restores its settings, as no boot file was written.",
)


class ActionModule(FileStep):
    def arguments(self, variables: Any) -> dict[str, Any]:
        return super().arguments(variables) | {"token": self._token}

    def run(self, tmp: Any = None, task_vars: Any = None) -> dict[str, Any]:
        self._token = secrets.token_hex(8)
        try:
            begun = super().run(tmp, task_vars)
        except AnsibleConnectionFailure:
            begun = {}
        if begun.get("failed") or self._task.check_mode:
            return begun
        return begun | self._confirm(self.arguments(task_vars)["change"]["seconds"], task_vars)

    def _confirm(self, seconds: int, variables: Any) -> dict[str, Any]:
        """It goes on trying after the timer's end, to tell whether the host has come back."""
        usual, deadline = self._connection.get_option("ssh_args"), time.monotonic() + seconds + GRACE_SECONDS
        self._connection.set_option("ssh_args", f"{NEW_LOGIN} {usual}")
        try:
            while time.monotonic() < deadline:
                with suppress(AnsibleConnectionFailure):
                    answer = call_on_host(self, f"{STEPS}.rails:confirm", {"token": self._token}, variables)
                    if "waiting" not in answer:
                        return answer
                time.sleep(2)
        finally:
            self._connection.set_option("ssh_args", usual)
        return {"failed": True, "msg": f"{LOST.evidence} Fix: {LOST.fix}", "finding": LOST.as_json()}
