"""Give one host its file systems and become its init: boot HOST_FOLDER."""

import os
import socket
import sys
from pathlib import Path

from .common import run

DEVICES = ("null", "zero", "full", "random", "urandom", "tty")
# The machine's own cards and drivers are not the lab's.
HARDWARE = ("sys/bus/pci/devices", "sys/class/infiniband", "sys/class/infiniband_verbs", "sys/firmware", "sys/module")
LINKS = {"ptmx": "pts/ptmx", "fd": "/proc/self/fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2"}


def mount(target: str, *how: str | Path) -> None:
    os.makedirs(target, exist_ok=True)
    run("mount", "--no-mtab", *how, target)


def main(home: Path) -> None:
    socket.sethostname(home.name)
    os.chdir(home / "root")
    mount("var/lib/docker", "--bind", home / "docker")  # Docker's overlay cannot sit on the host's overlay
    mount("proc", "-t", "proc", "proc")
    mount("sys", "-t", "sysfs", "-o", "ro", "sysfs")
    mount("sys/fs/cgroup", "--rbind", "/sys/fs/cgroup")  # runc must see it; the lab's user cannot write to it
    for folder in filter(os.path.isdir, HARDWARE):
        mount(folder, "-t", "tmpfs", "-o", "mode=755", "tmpfs")
    mount("run", "-t", "tmpfs", "-o", "mode=755", "tmpfs")
    mount("run/lock", "-t", "tmpfs", "tmpfs")
    mount("dev", "-t", "tmpfs", "-o", "mode=755", "tmpfs")
    mount("dev/pts", "-t", "devpts", "-o", "newinstance,ptmxmode=666", "devpts")
    mount("dev/shm", "-t", "tmpfs", "tmpfs")
    mount("dev/mqueue", "-t", "mqueue", "mqueue")
    for device in DEVICES:
        Path("dev", device).touch()
        run("mount", "--no-mtab", "--bind", f"/dev/{device}", f"dev/{device}")
    for name, target in LINKS.items():
        Path("dev", name).symlink_to(target)
    run("pivot_root", ".", "mnt")
    os.execv("/usr/sbin/init", ["init"])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
