"""Constructed hosts of every GPU and NIC vendor, before and after `provision`."""

import copy
import hashlib
from dataclasses import dataclass, field

from support import surveys
from support.snapshots import product
from support.trees import Tree, nics

CHECKSUM, DRIVER = "ab" * 32, "580.82.07"
SYSTEMS = {
    "apt": {},
    "dnf": {
        "id": "rocky",
        "version": "9.6",
        "codename": "",
        "kernel": "5.14.0-570.17.1.el9_6.x86_64",
        "kernels": ["5.14.0-570.17.1.el9_6.x86_64"],
        "compiler": "gcc (GCC) 11.5.0 20240719 (Red Hat 11.5.0-5)",
        "packages": "",
    },
}


def _image_file(name):
    return {"image_files": {"nic": {"source": f"host:/opt/{name}", "sha256": CHECKSUM}}}


@dataclass(frozen=True)
class Kind:
    """A host has two GPUs, if any, and two NICs, if any."""

    gpu: str | None = None
    nic: str | None = None  # the kernel's driver
    port: dict = field(default_factory=dict)
    settings: dict = field(default_factory=dict)
    modules: dict = field(default_factory=dict)  # what the NIC's vendor installs, with the versions
    package: str = ""
    ofed: str | None = None


KINDS = {
    "plain": Kind(),
    "softroce": Kind(
        None, "rxe", {"rate": 2.5, "gid": 1}, {"nic": "softroce", "softroce_interface": "rail0"}, {"rdma_rxe": ""}
    ),
    "intel": Kind(None, "ice", {"rate": 100}),
    "nvidia-mellanox": Kind("H100", "mlx5_core"),
    "nvidia-doca": Kind(
        "B200",
        "mlx5_core",
        {"link": "InfiniBand"},
        {"nic_driver": "doca"},
        package="doca-ofed 3.2.3",
        ofed="OFED-internal-25.10",
    ),
    "nvidia-mlnx-ofed": Kind(
        "V100",
        "mlx5_core",
        {"link": "InfiniBand", "rate": 100},
        {"nic_driver": "mlnx-ofed", "nic_driver_version": "24.10-3.2.5.0", "nic_file_sha256": CHECKSUM},
        ofed="MLNX_OFED_LINUX-24.10-3.2.5.0",
    ),
    "nvidia-efa": Kind("A100", "efa", {"link": "Unknown", "rate": 100, "net": None}, {"nic_driver": "efa"}),
    "amd-mellanox": Kind("MI210", "mlx5_core", {"link": "InfiniBand", "rate": 200}),
    "amd-broadcom": Kind(
        "MI300X",
        "bnxt_en",
        {"abi": 6},
        {
            "nic_driver": "broadcom",
            "broadcom_key_fingerprint": "A" * 40,
            **_image_file("libbnxt_re-233.0.152.2.tar.gz"),
        },
        {"bnxt_re": "233.0.152.2"},
        "bnxt-re-dkms 233.0.152.2",
    ),
    "amd-ainic": Kind("MI355X", "ionic", {}, {"nic_driver_version": "1.117.5-a-56"}),
    "amd-mango": Kind(
        "MI300X", "mango", {}, {"nic_file": "host:/opt/mango.deb", "nic_file_sha256": CHECKSUM, **_image_file("m.deb")}
    ),
}


def tree(folder, name):
    kind, root = KINDS[name], folder / name
    near = bool(kind.gpu)
    entry = nics("rdma", range(2), kind.nic, near, **kind.port) if kind.nic else {"names": []}
    return Tree(root, entry, gpus=(kind.gpu, 2 * near))


def _finish(survey, planned):
    """Do what `surveys.provisioned` leaves undone on a host with GPUs or NICs."""
    for role in ("nic_driver", "gpu_driver", "gpu_services", "gpu_toolkit"):
        step = planned.get(role) or {}
        survey["system"]["own_files"] |= {
            file["path"]: hashlib.sha256(file.get("content", "").encode()).hexdigest() for file in step.get("files", [])
        }
        survey["system"]["modules"] |= dict.fromkeys(step.get("modules", []) + step.get("optional_modules", []), "")
    if survey["vendors"]["nvidia"]["has_toolkit"]:
        survey["vendors"]["nvidia"]["cdi_specs"] = ["/run/cdi/nvidia.yaml"]
        survey["docker"] |= {"config": planned["docker"]["config"]["content"], "config_mode": "0644"}
    (own,) = survey["docker"]["containers"]
    own |= {"image": planned["image"]["tag"], "rdma_nodes": survey["rdma"]["nodes"]}


class Hosts:
    """Each kind's tree is written and read once."""

    def __init__(self, folder):
        self._surveys = {name: tree(folder, name).survey() for name in KINDS}

    def fresh(self, name, system="apt", number=1):
        """With the cards, and no driver for them."""
        host = self._with_cards(name, system, number)
        host.survey["pci"] = [card | {"driver": None} for card in host.survey["pci"]]
        return host

    def with_drivers(self, name, system="apt", number=1):
        kind, read, host = KINDS[name], self._surveys[name], self._with_cards(name, system, number)
        survey, modules = host.survey, dict(kind.modules)
        survey["rdma"] = copy.deepcopy(read["rdma"]) | {"ofed": kind.ofed}
        survey["vendors"] |= {"efa": {"installed": kind.nic == "efa"}, "ainic": copy.deepcopy(read["vendors"]["ainic"])}
        surveys.install(host, *filter(None, [kind.package]))
        survey["network"] |= {key: read["network"][key] for key in ("links", "subnets")}
        if kind.gpu and kind.gpu.startswith("MI"):
            modules["amdgpu"] = "6.16.13"
            survey["vendors"]["amd"] |= {"has_kfd": True, "groups": [44, 109]}
        elif kind.gpu:
            modules |= {"nvidia": DRIVER, "nvidia_uvm": DRIVER}
            nodes = ["/dev/nvidia-uvm", "/dev/nvidia0", "/dev/nvidia1", "/dev/nvidiactl"]
            state = {"answers": True, "has_toolkit": True, "open": kind.gpu != "V100", "nodes": nodes}
            survey["vendors"]["nvidia"] |= state
        survey["system"] |= {"command_line": ["ro", "iommu=pt"], "modules": modules, "modules_on_disk": dict(modules)}
        return host

    def converged(self, name, system="apt", count=1):
        hosts = surveys.provisioned(*(self.with_drivers(name, system, number) for number in range(1, count + 1)))
        hosts = [surveys.again(host, **KINDS[name].settings) for host in hosts]
        for host, planned in zip(hosts, product.plan("provision", hosts)["hosts"].values(), strict=True):
            _finish(host.survey, planned)
        return hosts

    def _with_cards(self, name, system, number):
        host = surveys.fresh(number, **KINDS[name].settings)
        host.survey["system"] |= copy.deepcopy(SYSTEMS[system])
        host.survey["network"]["interfaces"] += ["rail0", "rail1"]
        host.survey["pci"] = copy.deepcopy(self._surveys[name]["pci"])
        return host
