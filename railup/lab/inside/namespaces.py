"""The namespace lab's hosts: each has its own namespaces and an overlay on the cached root."""

import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path

from .common import NETWORK, USER, put, run


def start(roots: Path, lab: Path, count: int, public_key: str, original: "Path | None") -> list[tuple[str, int]]:
    """Boot the hosts, fresh or as copies of another lab's host, and return where each one's sshd answers."""
    for number in range(1, count + 1):
        if original:
            _copy_files(original, lab / f"n{number}")
        _add_host(roots, lab, number, public_key)
    return [(f"{NETWORK}.{number}", 22) for number in range(1, count + 1)]


def _copy_files(original: Path, home: Path) -> None:
    """Docker never changes the files of an image's layers, so those are linked and not copied."""
    layers = original / "docker/overlay2"
    (home / "docker").mkdir(parents=True)
    run("cp", "--archive", original / "upper", home)
    run("cp", "--archive", *(path for path in layers.parent.iterdir() if path != layers), home / "docker")
    run("cp", "--archive", "--link", layers, home / "docker")
    for key in home.glob("upper/etc/ssh/ssh_host_*"):
        key.unlink()


def _add_host(roots: Path, lab: Path, number: int, public_key: str) -> None:
    name = f"n{number}"
    home = lab / name
    root = home / "root"
    for folder in ("upper", "work", "root", "docker"):
        (home / folder).mkdir(parents=True, exist_ok=True)
    layers = f"userxattr,volatile,lowerdir={roots}/host,upperdir={home}/upper,workdir={home}/work"
    run("mount", "-t", "overlay", "overlay", "-o", layers, root)
    put(root / "etc/hostname", f"{name}\n")
    put(root / "etc/hosts", f"127.0.0.1 localhost\n127.0.1.1 {name}\n")
    put(root / f"home/{USER}/.ssh/authorized_keys", f"{public_key}\n")
    run("chroot", root, "chown", "-R", f"{USER}:", f"/home/{USER}/.ssh")
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", root / "etc/ssh/ssh_host_ed25519_key")
    shutil.copyfile(root / "etc/ssh/ssh_host_ed25519_key.pub", lab / f"{name}.pub")

    run("ip", "netns", "add", name)
    run("ip", "link", "add", name, "up", "master", "br0", "type", "veth", "peer", "name", "eth0", "netns", name)
    run("ip", "-n", name, "address", "add", f"{NETWORK}.{number}/24", "dev", "eth0")
    for link in ("lo", "eth0"):
        run("ip", "-n", name, "link", "set", link, "up")
    threading.Thread(target=_power, args=(home,), daemon=True).start()


def _power(home: Path) -> None:
    """Boot a host, and boot it again whenever its init ends."""
    enter = ["nsenter", f"--net=/run/netns/{home.name}", "unshare", "--mount", "--uts", "--ipc", "--pid", "--fork"]
    while True:
        subprocess.run([*enter, sys.executable, "-B", "-m", "inside.boot", home])
        time.sleep(0.5)
