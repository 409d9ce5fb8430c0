"""Hosts as folders of files, for the survey's tests."""

import struct
from pathlib import Path

from railup.hardware import host_hardware
from railup.model.hardware import HardwareSurvey
from railup.remote import probes
from railup.settings import checked, effective
from support import shapes
from support.sysroot import put, write_host


def nics(stem, numbers, driver="mlx5_core", near=False, net="rail", **more):
    """Ports named STEM0, STEM1 ..., each with an interface, and with `near` beside the GPU of its number."""
    entry = {"names": [f"{stem}{n}" for n in numbers], "driver": driver} | more
    return (
        entry | ({"netdevs": [f"{net}{n}" for n in numbers]} if net else {}) | ({"near_gpu": numbers} if near else {})
    )


class Tree:
    def __init__(self, root, *entries, gpus=("H100", 4)):
        self.root = Path(root)
        write_host(self.root, {"gpus": gpus, "nics": entries or [nics("mlx5_", range(gpus[1]), near=True)]})

    def put(self, folder, **files):
        put(self.root / folder, files)
        return self

    def card(self, device):
        return (self.root / f"sys/class/infiniband/{device}/device").resolve()

    def gpu(self, index):
        return (self.root / f"sys/bus/pci/devices/0000:{index + 1}3:00.0").resolve()

    def with_gpu_id(self, id):
        for folder in (self.root / "sys/bus/pci/devices").iterdir():
            if (folder / "vendor").read_text().strip() in ("0x10de", "0x1002"):
                self.put(folder, device=f"0x{id}")
        return self

    def virtual(self, product):
        return self.put("proc", cpuinfo="flags\t\t: fpu hypervisor").put("sys/class/dmi/id", product_name=product)

    def gid(self, device, index, gid, interface, kind="RoCE v2"):
        files = {f"gids/{index}": gid, f"gid_attrs/types/{index}": kind, f"gid_attrs/ndevs/{index}": interface}
        return self.put(f"sys/class/infiniband/{device}/ports/1", **files)

    def link(self, folder, current=(32, 16), most=(32, 16)):
        for when, (speed, width) in {"current": current, "max": most}.items():
            self.put(folder, **{f"{when}_link_speed": f"{speed:.1f} GT/s PCIe", f"{when}_link_width": width})
        return self

    def acs(self, bridge, control):
        """A configuration space whose second extended capability is ACS."""
        config = bytearray(4096)
        struct.pack_into("<I", config, 0x100, 0x148 << 20 | 0x0001)
        struct.pack_into("<IHH", config, 0x148, 0x000D, 0x5F, control)
        (bridge / "config").write_bytes(config)
        return self

    def survey(self):
        return shapes.check(probes.read_folder(self.root), HardwareSurvey)

    def hardware(self, survey=None, **settings):
        given = checked({f"railup_{key}": value for key, value in settings.items()}, "in the test")
        return host_hardware.build(self.root.name, survey or self.survey(), effective({}, given))


def ipv4_gid(address):
    return "0000:0000:0000:0000:0000:ffff:{:02x}{:02x}:{:02x}{:02x}".format(*map(int, address.split(".")))


def devices(found):
    return [rail.device for rail in found.rails]


def ceiling(found):
    return sum(rail.rate_gbps or 0 for rail in found.rails) / 8


def alarms(found):
    return [finding.id for finding in found.findings if finding.severity != "info"]
