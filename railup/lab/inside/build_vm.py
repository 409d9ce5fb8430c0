"""Add the VM lab's disk, kernel and packages to the roots: build_vm FOLDER MIRROR MARK."""

import shutil
import sys

from . import repositories
from .build import HOST_CAN_INSTALL, HOST_PACKAGES, add_login, bootstrap, use_scratch
from .common import GUEST_LINKS, HOST_SUITE, MAX_GUESTS, SPACE, guest_mac, put, run

# The compiler is there already, as unpacking it under emulation takes minutes. The kernel's headers are not.
GUEST_PACKAGES = "apparmor,dbus,dkms,gcc,initramfs-tools,kmod,linux-image-amd64,make,systemd-sysv,udev"
# Only systemd-networkd is in use: netplan has no file, and NetworkManager is off.
OTHER_MANAGERS = "netplan.io,network-manager"
GUEST_CAN_INSTALL = ["ibverbs-utils", "linux-headers-amd64", "rdma-core"]
INITRAMFS = "MODULES=list\nCOMPRESS=zstd\nRESUME=none\n"
BOOT_MODULES = "virtio_pci\nvirtio_blk\next4\ncrc32c_generic\n"
UNWANTED_UNITS = ("apt-daily.timer", "apt-daily-upgrade.timer", "dpkg-db-backup.timer", "getty.target")
DISK_SIZE = "12G"


def main(name: str, mirror: str, mark: str) -> None:
    top = SPACE / name
    root, pool, early = top / "tmp/guest", top / "web" / f"{HOST_SUITE}-vm", top / "tmp/early"
    for leftover in (top / "tmp", pool, top / "vm"):
        shutil.rmtree(leftover, ignore_errors=True)
    use_scratch(top)
    repositories.make_key()
    put(early / "etc/initramfs-tools/conf.d/lab", INITRAMFS)
    put(early / "usr/share/initramfs-tools/modules.d/lab", BOOT_MODULES)
    offered = HOST_CAN_INSTALL + GUEST_CAN_INSTALL
    seed = f'--essential-hook=cp -r {early}/. "$1"'
    bootstrap(HOST_SUITE, root, mirror, f"{HOST_PACKAGES},{GUEST_PACKAGES},{OTHER_MANAGERS},zstd", pool, offered, seed)
    add_login(root)

    put(root / "etc/fstab", "/dev/vda / ext4 defaults 0 0\n")
    (root / "etc/hostname").unlink(missing_ok=True)
    network = "[Match]\nName=eth0\n[Network]\nAddress=10.0.2.15/24\nGateway=10.0.2.2\n"
    put(root / "etc/systemd/network/eth0.network", network)
    for guest in range(1, MAX_GUESTS + 1):
        for link, subnet in GUEST_LINKS.items():
            network = f"[Match]\nMACAddress={guest_mac(guest, link)}\n[Network]\nAddress={subnet}.{guest}/24\n"
            put(root / f"etc/systemd/network/n{guest}-eth{link}.network", network)
    run("chroot", root, "systemctl", "enable", "systemd-networkd")
    run("chroot", root, "systemctl", "disable", "NetworkManager")
    run("chroot", root, "systemctl", "mask", "systemd-networkd-wait-online.service", *UNWANTED_UNITS)

    (top / "vm").mkdir()
    shutil.copyfile(next(root.glob("boot/vmlinuz-*")), top / "vm/kernel")
    shutil.copyfile(next(root.glob("boot/initrd.img-*")), top / "vm/initrd")
    run("mke2fs", "-q", "-t", "ext4", "-d", root, top / "vm/disk", DISK_SIZE)
    shutil.rmtree(top / "tmp", ignore_errors=True)
    put(top / mark, "")


if __name__ == "__main__":
    main(*sys.argv[1:])
