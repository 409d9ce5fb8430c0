"""apt and dnf behind one face, for installs that can be taken back."""

import contextlib
import glob
import os
import re
import subprocess
import tempfile
import time
from typing import Any, Callable, Dict, List, Optional, Set

from ..errors import Failure
from ..machine import execute

LOCK_SECONDS = 1200
STALL_SECONDS = 90
INSTALL_SECONDS = 3 * 3600
VERSION_LOCK = "python3-dnf-plugin-versionlock"

BeforeChange = Callable[[], None]  # it may forbid the change by raising


def run(command: List[str], seconds: float = INSTALL_SECONDS, before_change: Optional[BeforeChange] = None) -> str:
    """Run a command, waiting while another package manager works; raise Failure with its last lines."""
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        if before_change:
            before_change()
        status, output, errors = execute(command, seconds)
        if not status:
            return output + errors
        if not re.search(r"Could not get lock|lock was locked by another", errors) or time.monotonic() > deadline:
            raise Failure("\n".join(output.strip().splitlines()[-8:] + errors.strip().splitlines()[-8:]))
        time.sleep(2)


def _download_mark(archives: str) -> int:
    """A number that changes for as long as anything arrives."""
    total = 0
    for path in glob.glob(os.path.join(archives, "partial/*")):
        with contextlib.suppress(OSError):
            total += os.path.getsize(path)
    return total + len(glob.glob(os.path.join(archives, "*.deb")))


class Apt:
    def __init__(self) -> None:
        # needrestart would restart other people's services.
        os.environ.update(DEBIAN_FRONTEND="noninteractive", NEEDRESTART_SUSPEND="1")
        self._touched: Set[str] = set()

    def installed(self) -> Dict[str, str]:
        """Every package with files on the host, even a half-configured one."""
        listing = run(["dpkg-query", "--show", "--showformat=${db:Status-Status} ${binary:Package} ${Version}\n"])
        rows = re.findall(r"^(\S+) (\S+) (\S+)$", listing, re.M)
        return {name: version for state, name, version in rows if state not in ("config-files", "not-installed")}

    def refresh(self, *options: str) -> str:
        """Update the package lists, and return apt's complaints. One broken repository need not stop the rest."""
        try:
            said = run(
                ["apt-get", "update", "-qq", "-oAcquire::Retries=1", "-oAcquire::http::Timeout=20", *options], 600
            )
        except Failure as failure:
            return str(failure)
        return said.strip() if "Failed to fetch" in said else ""

    def wait_until_sound(self) -> None:
        """Let another apt finish, so that its packages are never taken for this run's."""
        run(["apt-get", "install", "-qy", "--no-remove"])

    @staticmethod
    def install_arguments(names: List[str], replace: bool) -> List[str]:
        # The host's own version of a configuration file always stays.
        options = ["-oDpkg::Options::=--force-confold", "-oDpkg::Options::=--force-confdef", "--no-install-recommends"]
        options += ["--allow-downgrades", "--allow-change-held-packages"] if replace else ["--no-remove"]
        return ["install", "-qy", *options, *names]

    def install(self, names: List[str], replace: bool, before_change: Optional[BeforeChange] = None) -> None:
        command = ["apt-get", *self.install_arguments(names, replace)]
        self._touched.update(re.findall(r"^(?:Inst|Remv) ([^ :]+)", run([*command, "--simulate"]), re.M))
        self._download(command)
        run(command, before_change=before_change)

    def _download(self, command: List[str]) -> None:
        """Left alone, apt waits minutes for each file of a mirror that has stalled. Ending a download harms nothing."""
        archives = run(["apt-config", "shell", "at", "Dir::Cache::archives/d"]).strip()[len("at=") :].strip("'")
        with tempfile.TemporaryFile() as said:
            fetch = subprocess.Popen([*command, "--download-only"], stdin=subprocess.DEVNULL, stdout=said, stderr=said)
            mark, since = -1, time.monotonic()
            while fetch.poll() is None and time.monotonic() - since < STALL_SECONDS:
                time.sleep(0.05)
                if _download_mark(archives) != mark:
                    mark, since = _download_mark(archives), time.monotonic()
            if fetch.poll() is None:  # any other failure is the installation's to report
                fetch.terminate()
                fetch.wait()
                mirrors = set(re.findall(r"^'(\w+://[^/]+)", run([*command, "--print-uris"]), re.M))
                raise Failure(
                    f"The download stalled: nothing came from {', '.join(sorted(mirrors))} in {STALL_SECONDS} s."
                )

    def restore(self, before: Dict[str, str]) -> None:
        """Take back what `install` did, and nothing that another apt did meanwhile."""
        before, now = (
            {name: version for name, version in packages.items() if name.partition(":")[0] in self._touched}
            for packages in (before, self.installed())
        )
        earlier = [f"{name}={version}" for name, version in before.items() if now.get(name) != version]
        added = [name for name in now if name not in before]
        try:
            self.install(earlier + [name + "-" for name in added], replace=True)
        except Failure:
            if not added:
                raise
            run(["dpkg", "--remove", "--", *added])  # the earlier versions are no longer offered
        # Other configuration files stay, as one may be the host's own daemon.json. A pin would go on steering apt.
        pins = [name for name in added if "/etc/apt/preferences.d/" in execute(["dpkg", "--listfiles", name])[1]]
        if pins:
            run(["dpkg", "--purge", "--", *pins])
        if execute(["dpkg", "--audit"])[1].strip():
            raise Failure("`dpkg --audit` still lists broken packages")

    def hold(self, names: List[str]) -> None:
        run(["apt-mark", "hold", *names])

    def enable_stream(self, stream: str) -> None:
        raise Failure("apt has no module streams")


class Dnf:
    def __init__(self) -> None:
        self._enabled: List[str] = []

    def enable_repositories(self, names: List[str]) -> None:
        """For this object's installs: the host's files stay as they are."""
        self._enabled = self.enabling(names)

    @staticmethod
    def enabling(names: List[str]) -> List[str]:
        lenient = [f"--setopt={name}.skip_if_unavailable=True" for name in names]  # a site may not mirror it
        return [f"--enablerepo={name}" for name in names] + lenient

    def installed(self) -> Dict[str, str]:
        listing = run(["rpm", "--query", "--all", "--queryformat=%{NVRA} %{NAME}\n"])
        return {full: name for full, name in re.findall(r"^(\S+) (\S+)$", listing, re.M) if name != "gpg-pubkey"}

    def refresh(self, *options: str) -> str:
        try:
            run(["dnf", "-qy", *options, "makecache"], 600)
        except Failure as failure:
            return str(failure)
        return ""

    def wait_until_sound(self) -> None:
        """dnf has waited already, in `refresh`."""

    @staticmethod
    def install_arguments(names: List[str], replace: bool) -> List[str]:
        return ["--setopt=install_weak_deps=False", *(["--allowerasing"] if replace else []), "install", *names]

    def install(self, names: List[str], replace: bool, before_change: Optional[BeforeChange] = None) -> None:
        arguments = [*self._enabled, *self.install_arguments(names, replace)]
        if before_change:  # so that no long download comes after it; a failure is the installation's to report
            execute(["dnf", "-y", "--downloadonly", *arguments], INSTALL_SECONDS)
        run(["dnf", "-y", *arguments], before_change=before_change)

    def restore(self, before: Dict[str, str]) -> None:
        added = [full for full, name in self.installed().items() if name not in before.values()]
        if added:
            run(["rpm", "--erase", *added])
        lost = sorted(before.keys() - self.installed().keys())
        if lost:
            raise Failure(f"`dnf history undo last` brings back {', '.join(lost[:10])}")

    def hold(self, names: List[str]) -> None:
        self.install([VERSION_LOCK], replace=False)
        run(["dnf", "-y", "versionlock", "add", *names])

    def enable_stream(self, stream: str) -> None:
        run(["dnf", "-y", "module", "reset", stream.partition(":")[0]])
        run(["dnf", "-y", "module", "enable", stream])


MANAGERS: Dict[str, Any] = {"apt": Apt, "dnf": Dnf}
