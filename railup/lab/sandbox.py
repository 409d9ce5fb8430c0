"""Run the lab's programs in a user namespace that never maps the real root."""

import grp
import os
import pwd
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from railup.errors import RailupError

ACCOUNT = "railup-lab"
PYTHON = "/usr/bin/python3"
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
ID_COUNT = 65536
ID_FILES = (Path("/etc/subuid"), Path("/etc/subgid"))

# Each program or file that the lab needs, and the Debian or Ubuntu package that has it.
_COMMON = {
    PYTHON: "python3",
    "/usr/share/keyrings/debian-archive-keyring.gpg": "debian-archive-keyring",
    "apt-ftparchive": "apt-utils",
    "gpg": "gpg",
    "gpg-agent": "gpg-agent",
    "ip": "iproute2",
    "mmdebstrap": "mmdebstrap",
    "newuidmap": "uidmap",
    "socat": "socat",
    "ssh": "openssh-client",
    "unshare": "util-linux",
}
NEEDS = {"ns": _COMMON, "vm": _COMMON | {"debugfs": "e2fsprogs", "qemu-system-x86_64": "qemu-system-x86"}}
ELSEWHERE = "Everything but the lab works here: aim `provision --hosts` at real hosts."


def missing_packages(kind: str) -> list[str]:
    needs = NEEDS.get(kind, {})
    return sorted({package for need, package in needs.items() if not (shutil.which(need, path=PATH) or _is_file(need))})


def _is_file(need: str) -> bool:
    return need.startswith("/") and os.path.exists(need)


def check_machine(kind: str) -> None:
    """Refuse, with the reason and the remedy, where the lab cannot run."""
    if sys.platform != "linux":
        raise _unavailable(
            f"The lab needs Linux user namespaces, and this machine runs {sys.platform}.",
            "Run it in a Debian or Ubuntu virtual machine.",
        )
    if kind == "vm" and os.uname().machine != "x86_64":
        raise _unavailable("The VM lab's guests are built on an x86-64 machine only.", "Use `--kind ns` here.")
    if packages := missing_packages(kind):
        raise _unavailable(
            f"The lab needs packages that are not installed: {', '.join(packages)}.",
            f"Run `sudo apt-get install {' '.join(packages)}` (Debian or Ubuntu).",
        )


@dataclass(frozen=True)
class Sandbox:
    """Starts programs as root of a new namespace, in which `folder` is /mnt.

    The folder is passed as the working directory, so it may lie under one that the account cannot enter.
    """

    folder: Path
    account: pwd.struct_passwd

    @classmethod
    def open(cls, folder: Path, kind: str = "ns") -> "Sandbox":
        check_machine(kind)
        sandbox = cls(folder, _own_account() if os.geteuid() else _lab_account())
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o755)
        space = folder / "space"
        space.mkdir(exist_ok=True)
        if os.geteuid() == 0:
            os.chown(space, sandbox.account.pw_uid, sandbox.account.pw_gid)
        trial = sandbox.start(["true"], subprocess.PIPE, network=True)
        said = trial.communicate()[0].decode(errors="replace").strip()
        if trial.returncode:
            raise _unavailable(f"This machine does not let an ordinary user make namespaces: {said}", _remedy())
        return sandbox

    def start(self, command: list[str], log: IO[Any] | int, *, network: bool = False) -> "subprocess.Popen[bytes]":
        """Start a command; with `network` it gets a network of its own, with no way out."""
        unshare = ["unshare", "--user", "--map-auto", "--map-root-user", "--mount", "--mount-proc"]
        unshare += ["--pid", "--fork", "--kill-child", *(["--net"] if network else [])]
        # A shell ignores SIGINT in its background jobs, and the hosts must not inherit that.
        enter = [
            "env",
            "--default-signal",
            "sh",
            "-c",
            'mount --no-canonicalize --bind . /mnt && cd /mnt && exec "$@"',
            "sh",
        ]
        proxies = {name: value for name, value in os.environ.items() if name.lower().endswith("_proxy")}
        identity: dict[str, Any] = {}
        if os.geteuid() == 0:
            identity = {"user": self.account.pw_uid, "group": self.account.pw_gid, "extra_groups": []}
        return subprocess.Popen(
            unshare + enter + command,
            cwd=self.folder,
            env={"PATH": PATH, "LC_ALL": "C.UTF-8", "HOME": "/nonexistent"} | ({} if network else proxies),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            umask=0o022,
            **identity,
        )

    def remove(self, path: Path) -> None:
        """Remove a tree whose files belong to the namespace's users."""
        if path.exists():
            process = self.start(["rm", "-rf", "--", str(path.relative_to(self.folder))], subprocess.PIPE)
            said = process.communicate()[0].decode(errors="replace").strip()
            if process.returncode:
                raise RailupError("lab-failed", f"Could not remove {path}: {said[-500:]}", "Remove it as root.")


def _own_account() -> pwd.struct_passwd:
    account = pwd.getpwuid(os.geteuid())
    if not _has_ids(account):
        raise _unavailable(
            f"{account.pw_name} has no range of {ID_COUNT} ids in /etc/subuid and /etc/subgid.",
            f"Run `sudo {' '.join(_grant_command(account.pw_name))}`.",
        )
    if account.pw_gid != os.getegid():
        raise _unavailable(
            f"This shell's group is {grp.getgrgid(os.getegid()).gr_name}, and newuidmap wants the login group.",
            "Start the lab from a login shell, not under newgrp or sg.",
        )
    return account


def _lab_account() -> pwd.struct_passwd:
    """The ordinary account that root hands the lab to, made at first use."""
    try:
        pwd.getpwnam(ACCOUNT)
    except KeyError:
        print(f"Adding the account {ACCOUNT}, so that the lab does not run as root.", file=sys.stderr)
        _administer(["useradd", "--system", "--user-group", "-M", "-d", "/nonexistent", "-s", "/bin/false", ACCOUNT])
    account = pwd.getpwnam(ACCOUNT)
    if not _has_ids(account):
        for file in ID_FILES:
            file.touch()
        _administer(_grant_command(ACCOUNT))
    return account


def _administer(command: list[str]) -> None:
    done = subprocess.run(command, env={"PATH": PATH}, capture_output=True, text=True)
    if done.returncode:
        raise _unavailable(f"`{' '.join(command)}` failed: {done.stderr.strip()}", "Start the lab as an ordinary user.")


def _ranges(file: Path) -> list[tuple[str, int, int]]:
    rows = [line.split(":") for line in file.read_text().splitlines()] if file.exists() else []
    return [(row[0], int(row[1]), int(row[2])) for row in rows if len(row) == 3 and (row[1] + row[2]).isdigit()]


def _has_ids(account: pwd.struct_passwd) -> bool:
    names = (account.pw_name, str(account.pw_uid))
    return all(any(owner in names and count >= ID_COUNT for owner, _, count in _ranges(file)) for file in ID_FILES)


def _grant_command(name: str) -> list[str]:
    first = max([100000] + [start + count for file in ID_FILES for _, start, count in _ranges(file)])
    ids = f"{first}-{first + ID_COUNT - 1}"
    return ["usermod", "--add-subuids", ids, "--add-subgids", ids, name]


def _remedy() -> str:
    for name, blocking, allowing in (
        ("kernel.apparmor_restrict_unprivileged_userns", "1", "0"),
        ("kernel.unprivileged_userns_clone", "0", "1"),
        ("user.max_user_namespaces", "0", "15000"),
    ):
        file = Path("/proc/sys", *name.split("."))
        if file.exists() and file.read_text().strip() == blocking:
            return f"If your policy allows it, run `sudo sysctl {name}={allowing}`; else use a virtual machine."
    return "Run the lab outside any container, or in a virtual machine, with util-linux 2.38 or later."


def _unavailable(cause: str, fix: str) -> RailupError:
    return RailupError("lab-unavailable", cause, f"{fix} {ELSEWHERE}")
