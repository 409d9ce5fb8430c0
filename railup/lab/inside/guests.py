"""The VM lab's hosts: QEMU guests under software emulation.

eth0 carries SSH and reaches the lab's repositories. eth1, the rail, and eth2 join the two guests.
So do eth3 and eth4, which are bare: down, and with no address.
"""

import socket
import subprocess
from pathlib import Path

from .common import GUEST_LINKS, USER, guest_mac, put, run

MEMORY_MB = 3072
BARE_LINKS = (3, 4)
# Under QEMU 7.2, cmpxchg16b can leave garbage in the flags, and the kernel's allocator then dies of a double fault.
KERNEL_LINE = (
    "root=/dev/vda rw console=ttyS0 net.ifnames=0 mitigations=off quiet panic=5 systemd.default_timeout_start_sec=600"
    " clearcpuid=cx16"
)


def start(roots: Path, lab: Path, count: int, public_key: str) -> list[tuple[str, int]]:
    """Boot the guests, and return where each one's sshd answers."""
    cables = {link: socket.socketpair() for link in (*GUEST_LINKS, *BARE_LINKS)}
    places = []
    for number in range(1, count + 1):
        name, port = f"n{number}", 2200 + number
        disk = _make_disk(roots, lab, name, public_key)
        ends = {link: cable[number - 1].fileno() for link, cable in cables.items()}
        command = [
            *("qemu-system-x86_64", "-accel", "tcg,tb-size=512", "-cpu", "Nehalem", "-m", str(MEMORY_MB)),
            *("-nodefaults", "-display", "none", "-serial", f"file:{lab}/{name}.console"),
            *("-kernel", f"{roots}/vm/kernel", "-initrd", f"{roots}/vm/initrd"),
            *("-append", f"{KERNEL_LINE} systemd.hostname={name}"),
            *("-drive", f"file={disk},format=raw,if=virtio,cache=unsafe", "-device", "virtio-rng-pci"),
            *("-netdev", f"user,id=eth0,ipv6=off,hostfwd=tcp:127.0.0.1:{port}-:22"),
            *("-device", "virtio-net-pci,netdev=eth0,romfile="),
        ]
        for link, end in ends.items():
            command += ["-netdev", f"socket,id=eth{link},fd={end}"]
            command += ["-device", f"virtio-net-pci,netdev=eth{link},mac={guest_mac(number, link)},romfile="]
        subprocess.Popen(command, pass_fds=list(ends.values()))
        places.append(("127.0.0.1", port))
    return places


def _make_disk(roots: Path, lab: Path, name: str, public_key: str) -> Path:
    home = lab / name
    put(home / "authorized_keys", f"{public_key}\n")
    put(home / "hosts", f"127.0.0.1 localhost\n127.0.1.1 {name}\n")
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", home / "key")
    put(lab / f"{name}.pub", (home / "key.pub").read_text())
    run("cp", "--sparse=always", roots / "vm/disk", home / "disk")
    orders = [
        f"mkdir /home/{USER}/.ssh",
        f"write authorized_keys /home/{USER}/.ssh/authorized_keys",
        "write key /etc/ssh/ssh_host_ed25519_key",
        "rm /etc/hosts",
        "write hosts /etc/hosts",
    ]
    put(home / "orders", "\n".join(orders) + "\n")
    run("debugfs", "-w", "-f", "orders", "disk", cwd=home)
    return home / "disk"
