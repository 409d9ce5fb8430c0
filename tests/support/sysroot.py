"""Write the /sys and /proc tree of a described host.

A host has `gpus` (model, count) and `nics`. A NIC entry has `names` and `driver`, and may have
`netdevs`, `rate`, `link`, `state`, `gid` (index of the routable RoCE v2 GID, or null), `ipv6`,
`abi`, `vpd`, `default_route` and `near_gpu` (under the PCIe switch of the GPU with its position).
Beside a GPU, `slot` is the port of the switch and `function` that of the card; `model` is a PCI device id.
Unused GID attributes are absent here; a real kernel has the files and fails the read.
"""

import os
from pathlib import Path
from typing import Any

GPUS = {
    "V100": ("0x10de", "0x1db5", "0x030200"),
    "A100": ("0x10de", "0x20b2", "0x030200"),
    "H100": ("0x10de", "0x2330", "0x030200"),
    "B200": ("0x10de", "0x2901", "0x030200"),
    "MI210": ("0x1002", "0x740f", "0x038000"),
    "MI300X": ("0x1002", "0x74a1", "0x120000"),
    "MI355X": ("0x1002", "0x75a3", "0x120000"),
}
NICS = {
    "mlx5_core": ("0x15b3", "0x1021"),
    "bnxt_en": ("0x14e4", "0x1760"),
    "ionic": ("0x1dd8", "0x1002"),
    "mango": ("0x1f52", "0x1008"),  # the real driver's name is not known
    "efa": ("0x1d0f", "0xefa1"),
    "erdma": ("0x1ded", "0x107f"),
    "ice": ("0x8086", "0x1592"),
}
STATES = {
    "ACTIVE": ("4: ACTIVE", "5: LinkUp"),
    "INIT": ("2: INIT", "5: LinkUp"),
    "DOWN": ("1: DOWN", "3: Disabled"),
}
WIDTHS = {2.5: "1X SDR", 25: "1X EDR", 40: "4X QDR", 100: "4X EDR", 200: "4X HDR", 400: "4X NDR"}
EMPTY_GID = ":".join(["0000"] * 8)
ROUTE_HEADER = "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\tWindow\tIRTT"


def put(folder: Path, files: dict[str, Any]) -> None:
    for name, value in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{value}\n")


def link(path: Path, target: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    target.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))


def pci(root: Path, bus: int, slot: int, ids: tuple[str, ...], driver: str, switched: bool, function: int = 0) -> Path:
    bridges = [f"0000:{bus:02x}:01.0"]
    if switched:
        bridges += [f"0000:{bus + 1:02x}:00.0", f"0000:{bus + 2:02x}:{slot:02x}.0"]
    address = f"0000:{bus + 3 + slot:02x}:00.{function}"
    device = root.joinpath(f"sys/devices/pci0000:{bus:02x}", *bridges, address)
    put(device, {"vendor": ids[0], "device": ids[1], "class": ids[2], "numa_node": int(bus >= 0x50)})
    link(root / "sys/bus/pci/devices" / address, device)
    link(device / "driver", root / "sys/bus/pci/drivers" / driver)
    return device


def netdev(root: Path, parent: Path, name: str, up: bool = True, kind: int = 1) -> None:
    put(parent / "net" / name, {"operstate": "up" if up else "down", "mtu": 4200, "type": kind})
    link(root / "sys/class/net" / name, parent / "net" / name)


def gid_table(nic: dict[str, Any], serial: int, net: str | None) -> dict[str, str]:
    files = {f"gids/{index}": EMPTY_GID for index in range(8)}
    local = f"fe80:0000:0000:0000:0200:00ff:fe00:{serial:04x}"
    if nic.get("link", "Ethernet") != "Ethernet":
        return files | {"gids/0": local}
    routable = f"0000:0000:0000:0000:0000:ffff:c612:{serial + 1:02x}0a"
    if nic.get("ipv6"):
        routable = f"fd00:0000:0000:{serial:04x}:0000:0000:0000:000a"
    has_v1 = nic["driver"] in ("mlx5_core", "bnxt_en")
    slots = [(int(has_v1), local)]
    if (index := nic.get("gid", 3 if has_v1 else 1)) is not None:
        slots.append((index, routable))
    for index, gid in slots:
        for at, kind in [(index, "RoCE v2")] + [(index - 1, "IB/RoCE v1")] * has_v1:
            files |= {f"gids/{at}": gid, f"gid_attrs/types/{at}": kind, f"gid_attrs/ndevs/{at}": str(net)}
    return files


def write_nic(root: Path, nic: dict[str, Any], position: int, serial: int) -> str | None:
    name, layer, state = nic["names"][position], nic.get("link", "Ethernet"), nic.get("state", "ACTIVE")
    net = nic["netdevs"][position] if "netdevs" in nic else None
    if nic["driver"] == "rxe":
        parent = root / "sys/devices/virtual"
        put(parent / "infiniband" / name, {"parent": net})
    else:
        vendor, model = NICS[nic["driver"]]
        ids = (vendor, nic.get("model", model), "0x020700" if layer == "InfiniBand" else "0x020000")
        near = "near_gpu" in nic
        bus = 0x10 * (nic["near_gpu"][position] + 1) if near else 0x90 + 4 * serial
        parent = pci(root, bus, nic.get("slot", int(near)), ids, nic["driver"], near, nic.get("function", 0))
        link(parent / "infiniband" / name / "device", parent)
        put(parent, {"vpd": nic.get("vpd", "PN")})
    if net:
        holder = root / "sys/devices/virtual" if net.startswith("bond") else parent
        netdev(root, holder, net, state == "ACTIVE", 32 if layer == "InfiniBand" else 1)
    device = parent / "infiniband" / name
    rate = nic.get("rate", 400)
    put(device, {"node_type": "1: CA", "fw_ver": "1.0.0"})
    put(device / "ports/1", {"state": STATES[state][0], "phys_state": STATES[state][1], "link_layer": layer})
    put(device / "ports/1", {"rate": f"{rate} Gb/sec ({WIDTHS[rate]})"} | gid_table(nic, serial, net))
    link(root / "sys/class/infiniband" / name, device)
    verbs = parent / "infiniband_verbs" / f"uverbs{serial}"
    put(verbs, {"ibdev": name, "abi_version": nic.get("abi", 1)})
    link(root / "sys/class/infiniband_verbs" / verbs.name, verbs)
    put(root / "dev/infiniband", {verbs.name: ""})
    return net if nic.get("default_route") else None


def write_host(root: Path, host: dict[str, Any]) -> None:
    put(root, {"etc/os-release": 'ID=ubuntu\nID_LIKE=debian\nVERSION_ID="22.04"\nVERSION_CODENAME=jammy'})
    put(root, {"proc/sys/kernel/osrelease": "5.15.0-119-generic", "proc/cmdline": "ro iommu=pt"})
    pci(root, 0, 0, ("0x1a03", "0x2000", "0x030000"), "ast", False)  # the BMC's graphics
    model, count = host.get("gpus", (None, 0))
    for index in range(count):
        pci(root, 0x10 * (index + 1), 0, GPUS[model], "amdgpu" if model[0] == "M" else "nvidia", True)
    ports = [(nic, position) for nic in host.get("nics", []) for position in range(len(nic["names"]))]
    routes = [write_nic(root, nic, position, serial) for serial, (nic, position) in enumerate(ports)]
    default = next(filter(None, routes), None)
    if default is None:
        netdev(root, pci(root, 4, 0, ("0x8086", "0x1521", "0x020000"), "igb", False), default := "eno1")
    put(root, {"proc/net/route": f"{ROUTE_HEADER}\n{default}\t00000000\t010013C6\t0003\t0\t0\t100\t00000000\t0\t0\t0"})
