"""A port on this machine's loopback that leads to one on a host's."""

import http.client
import shlex
import socket
import subprocess
import tempfile
from contextlib import suppress

from railup.errors import InputError
from railup.remote.ssh import PLAIN, Target

LOOPBACK = "127.0.0.1"
_OWN_LOGIN = ("-oControlMaster=no", "-oControlPath=none", "-oClearAllForwardings=no")  # it may outlive the task
# The far end waits for the port to open and then to close, so the tunnel ends with what it leads to.
# Its empty lines go nowhere; they end it once this side has gone.
_WHILE_OPEN = (
    'listens() { grep -q "0100007F:$1 00000000:0000 0A" /proc/net/tcp; }; '
    'until listens "$1"; do sleep 1; echo; done; while listens "$1"; do sleep 2; echo; done'
)


class Tunnel:
    def __init__(self, target: Target, remote_port: int, local_port: int | None) -> None:
        self.port = _free_port(local_port, remote_port)
        forward = ["-L", f"{LOOPBACK}:{self.port}:{LOOPBACK}:{remote_port}", "-oExitOnForwardFailure=yes"]
        far_end = shlex.join(["sh", "-c", _WHILE_OPEN, "sh", f"{remote_port:04X}"])
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 (ssh may outlive this process)
        self.process = subprocess.Popen(
            [*target.command(*PLAIN, *_OWN_LOGIN, *forward), far_end],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=self._errors,
            start_new_session=True,
        )

    @property
    def said(self) -> str:
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace").strip()

    def answers(self, path: str) -> bool:
        """Whether a web server at the far end answers."""
        connection = http.client.HTTPConnection(LOOPBACK, self.port, timeout=10)
        try:
            connection.request("GET", path)
            return connection.getresponse().status == 200
        except (OSError, http.client.HTTPException):
            return False
        finally:
            connection.close()

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()


def behind(login: Target, node: str) -> Target:
    """A node that the login host reaches, entered with the login's user, keys and known hosts."""
    proxy = shlex.join(login.command("-W", f"[{node}]:22")).replace("%", "%%")
    own = {"HostName": node, "HostKeyAlias": node, "Port": 22, "User": login.setting("user"), "ProxyCommand": proxy}
    return Target(login.host, [*(f"-o{name}={value}" for name, value in own.items()), *login.options])


def _free_port(wanted: int | None, usual: int) -> int:
    for port in [wanted] if wanted else [usual, 0]:
        with suppress(OSError), socket.create_server((LOOPBACK, port)) as trial:
            return int(trial.getsockname()[1])
    raise InputError(f"Port {wanted} of this machine is in use, or not yours to take.", "Give another --port, or none.")
