"""Constructed hosts with AMD GPUs, as the real probes read them."""

from support.surveys import fresh, with_engine
from support.trees import Tree, nics

KERNEL = "6.8.0-90-generic"
CONFIG = f"/boot/config-{KERNEL}"
WITH_DMA_BUF = "CONFIG_DMABUF_MOVE_NOTIFY=y\nCONFIG_PCI_P2PDMA=y"
WITHOUT_DMA_BUF = "# CONFIG_DMABUF_MOVE_NOTIFY is not set\nCONFIG_PCI_P2PDMA=y"
CODENAMES = {
    "20.04": "focal",
    "22.04": "jammy",
    "24.04": "noble",
    "26.04": "resolute",
    "12": "bookworm",
    "13": "trixie",
}


class AmdTree(Tree):
    """Two GPUs, each with a rail. `modules` are the loaded ones, each with the version that it states."""

    def __init__(self, root, driver="bnxt_en", gpu="MI300X", kernel=KERNEL, modules=(), **nic):
        super().__init__(
            root, *([nics("rdma", range(2), driver, near=True, **nic)] if driver else [{"names": []}]), gpus=(gpu, 2)
        )
        self.put("proc/sys/kernel", osrelease=kernel).put("dev", kfd="")
        for name, version in ({"amdgpu": "6.16.13"} | dict(modules)).items():
            self.put(f"sys/module/{name}", **{"version": version} if version else {"refcnt": 1})

    def config(self, text=WITH_DMA_BUF):
        return self.put("boot", **{f"config-{KERNEL}": text})

    def symbols(self, **modules):
        lines = [f"0000000000000000 t {symbol}\t[{module}]" for module, symbol in modules.items()]
        return self.put("proc", kallsyms="\n".join(["0000000000000000 T dma_buf_export", *lines]))

    def host(self, number=1, system=("ubuntu", "24.04"), **settings):
        """For the plan of `provision`."""
        host, survey = with_engine(fresh(number, **settings)), self.survey()
        host.survey.update(pci=survey["pci"], gpu=survey["gpu"] | {"holders": []}, rdma=survey["rdma"])
        host.survey["vendors"] = survey["vendors"]
        host.survey["network"] |= {key: survey["network"][key] for key in ("links", "subnets")}
        host.survey["system"] |= {key: survey["system"][key] for key in ("kernel", "modules", "command_line")}
        id, version = system
        names = {"id": id, "version": version, "codename": CODENAMES.get(version, "")}
        host.survey["system"] |= names | {"kernels": [survey["system"]["kernel"]]}
        return host


def warnings(host):
    return [finding.id for finding in host.findings if finding.severity == "warning"]
