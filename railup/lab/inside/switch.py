"""The lab's first process: switch ROOTS NAME COUNT PUBLIC_KEY.

It runs a bridge with no way out, the repositories and the registry, the hosts, and a socket to each sshd.
"""

import hashlib
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .common import NETWORK, SPACE, SWITCH, USER, put, run


class Files(SimpleHTTPRequestHandler):
    """Serves a folder, with the headers that make its `v2/` a read-only image registry."""

    def guess_type(self, path: "str | os.PathLike[str]") -> str:
        return (
            "application/vnd.oci.image.manifest.v1+json" if "/manifests/" in str(path) else "application/octet-stream"
        )

    def end_headers(self) -> None:
        file = Path(self.translate_path(getattr(self, "path", "")))
        if file.parent.name == "manifests" and file.is_file():
            self.send_header("Docker-Content-Digest", "sha256:" + hashlib.sha256(file.read_bytes()).hexdigest())
        super().end_headers()


class Server(ThreadingHTTPServer):
    request_queue_size = 256


def add_host(roots: Path, lab: Path, number: int, public_key: str) -> None:
    name = f"n{number}"
    home = lab / name
    root = home / "root"
    for folder in ("upper", "work", "root", "docker"):
        (home / folder).mkdir(parents=True)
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
    subprocess.Popen(
        ["socat", f"UNIX-LISTEN:{name}.sock,fork,backlog=64", f"TCP:{NETWORK}.{number}:22,nodelay"], cwd=lab
    )
    threading.Thread(target=power, args=(home,), daemon=True).start()


def power(home: Path) -> None:
    """Boot a host, and boot it again whenever its init ends."""
    enter = ["nsenter", f"--net=/run/netns/{home.name}", "unshare", "--mount", "--uts", "--ipc", "--pid", "--fork"]
    while True:
        subprocess.run([*enter, sys.executable, "-B", "-m", "inside.boot", home])
        time.sleep(0.5)


def wait_for_sshd(number: int) -> None:
    while True:
        try:
            return socket.create_connection((f"{NETWORK}.{number}", 22), timeout=1).close()
        except OSError:
            time.sleep(0.05)


def main(roots_name: str, name: str, count: str, public_key: str) -> None:
    roots, lab, numbers = SPACE / roots_name, SPACE / f"lab-{name}", range(1, int(count) + 1)
    run("mount", "-t", "tmpfs", "tmpfs", "/run")
    run("ip", "link", "set", "lo", "up")
    # A bridge with no address of its own takes that of a port, and changes it as ports are added.
    run("ip", "link", "add", "br0", "address", "02:00:00:00:00:fe", "up", "type", "bridge")
    run("ip", "address", "add", f"{SWITCH}/24", "dev", "br0")
    server = Server((SWITCH, 80), partial(Files, directory=str(roots / "web")))
    for number in numbers:
        add_host(roots, lab, number, public_key)
    for number in numbers:
        wait_for_sshd(number)
    put(lab / "ready", "")
    server.serve_forever()


if __name__ == "__main__":
    main(*sys.argv[1:])
