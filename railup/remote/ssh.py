"""How a host is reached. OpenSSH itself reads the configuration, so every path agrees on the answer."""

import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from railup.errors import RailupError

MAX_JUMPS = 8
# The session runs just the command that it is given, and ssh says why if it cannot.
PLAIN = ("-T", "-oRemoteCommand=none", "-oLogLevel=INFO")


@dataclass(frozen=True)
class Target:
    """A host, and the options that Ansible would give `ssh` for it."""

    host: str
    options: list[str]
    jumps_before: int = 0

    @cached_property
    def _arguments(self) -> list[str]:
        # `-J` cannot stand beside a ProxyCommand; the same thing as an option can.
        words = iter(self.options)
        return [f"-oProxyJump={word[2:] or next(words, '')}" if word.startswith("-J") else word for word in words]

    @cached_property
    def config(self) -> dict[str, list[str]]:
        """Each setting's values, as `ssh -G` resolves them."""
        try:
            done = subprocess.run(
                ["ssh", "-G", *self._arguments, "--", self.host],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
            )
        except FileNotFoundError:
            raise RailupError("ssh-missing", "This machine has no `ssh`.", "Install the OpenSSH client.") from None
        if done.returncode:
            cause = f"OpenSSH refuses the settings for {self.host}: {done.stderr.strip()}"
            raise RailupError("ssh-config", cause, "Correct the SSH configuration or the inventory's SSH arguments.")
        config: dict[str, list[str]] = {}
        for line in done.stdout.splitlines():
            key, _, value = line.partition(" ")
            config.setdefault(key, []).append(value)
        return config

    def setting(self, key: str) -> str:
        """A single-valued setting; empty if it is unset."""
        value = self.config.get(key, [""])[0]
        return "" if value == "none" else value

    def expand(self, text: str) -> str:
        """Replace the tokens that ProxyCommand takes."""
        tokens = {"h": "hostname", "p": "port", "r": "user"}
        values = {f"%{letter}": self.setting(key) for letter, key in tokens.items()} | {"%n": self.host}
        parts = text.split("%%")
        for token, value in values.items():
            parts = [part.replace(token, value) for part in parts]
        return "%".join(parts)

    @property
    def host_key_option(self) -> str:
        """Accept a new key and refuse a changed one, unless the user's setting is stricter."""
        return "-oStrictHostKeyChecking=" + ("yes" if self.setting("stricthostkeychecking") == "true" else "accept-new")

    def proxy(self) -> str:
        """The shell command that carries the connection; empty for a direct one.

        OpenSSH passes no options to a jump host, so its command is spelt out here, with the same key policy.
        """
        jumps = self.setting("proxyjump")
        if not jumps:
            return self.expand(self.setting("proxycommand"))
        if self.jumps_before >= MAX_JUMPS:
            raise RailupError("ssh-config", f"The jump hosts of {self.host} form a loop.", "Correct ProxyJump.")
        earlier, _, last = jumps.rpartition(",")
        options = self._config_file() + ([f"-oProxyJump={earlier}"] if earlier else [])
        jump = Target(last if "://" in last or ":" not in last else f"ssh://{last}", options, self.jumps_before + 1)
        return shlex.join(jump.command("-W", f"[{self.setting('hostname')}]:{self.setting('port')}"))

    def command(self, *first: str) -> list[str]:
        """The `ssh` command for this host; it never prompts, and notices a dead link."""
        policy = [self.host_key_option, "-oBatchMode=yes", "-oServerAliveInterval=10", "-oServerAliveCountMax=4"]
        if self.setting("proxyjump"):
            policy.append("-oProxyCommand=" + self.proxy().replace("%", "%%"))
        return ["ssh", *first, *policy, *self._arguments, "-oConnectTimeout=20", "--", self.host]

    def sharing(self, socket: Path) -> list[str]:
        """The same over the master at this socket. It logs in itself if there is none, and is then the master.

        It also logs in if the master's sshd allows no further session.
        """
        master = ("-oControlMaster=auto", f"-oControlPath={socket}", "-oControlPersist=no")
        return self.command(*PLAIN, *master, "-oClearAllForwardings=yes")

    def _config_file(self) -> list[str]:
        words = iter(self.options)
        files = [word[2:] or next(words, "") for word in words if word.startswith("-F")]
        return ["-F", files[-1]] if files else []


def make_socket_folder() -> Path:
    """Not under $TMPDIR: a socket's path must be short."""
    return Path(tempfile.mkdtemp(prefix="railup-", dir="/tmp"))
