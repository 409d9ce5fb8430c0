"""How a NIC reaches an AMD GPU's memory: through peer memory, through dma-buf, or not at all.

RCCL takes dma-buf only when it is told to, and then reads the kernel's configuration. Left alone it assumes peer
memory wherever the kernel has that interface, as Ubuntu's does, even if the NIC's driver makes no use of it.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from railup.stacks.amd import tables
from railup.stacks.amd.state import GpuDirect, state_of
from railup.stacks.base import NicStack, Note, Reasoned
from railup.stacks.facts import HardwareFacts

FIX = (
    "Use a kernel with CONFIG_DMABUF_MOVE_NOTIFY and CONFIG_PCI_P2PDMA, or AMD's amdgpu-dkms beside a NIC driver with"
    " peer memory (railup_nic_driver). `survey` says which the host has, and whether each rail is near a GPU."
)
NEED_CONFIG = ("NCCL_DMABUF_ENABLE", "RCCL_FORCE_ENABLE_DMABUF")
CUMEM = "NCCL_CUMEM_ENABLE"


class Ways(NamedTuple):
    """Why each way is closed. An open one has no reason."""

    kernel: GpuDirect
    no_peer_memory: str | None
    no_dma_buf: str | None


def environment(facts: HardwareFacts, nic: NicStack | None) -> Reasoned:
    ways = _ways(facts, nic)
    if not ways or not ways.no_peer_memory or ways.no_dma_buf or _users_word(facts) is False:
        return {}
    found = {"NCCL_DMABUF_ENABLE": ("1", f"GPUDirect goes through dma-buf, since {ways.no_peer_memory}")}
    if ways.kernel["has_packed_config"]:
        found["RCCL_FORCE_ENABLE_DMABUF"] = ("1", "the kernel has dma-buf, and ROCm 7.2 misreads /proc/config.gz")
    if image_environment(found, facts.settings["railup_image"] or facts.settings["railup_image_base"] or "").get(CUMEM):
        found[CUMEM] = ("1", "the image's RCCL uses dma-buf only for memory of this kind")
    return found


def image_environment(asked: Collection[str], image: str) -> dict[str, str | None]:
    """An image whose name states no release may well be a copy of the cluster's, and gets what that one does."""
    if "NCCL_DMABUF_ENABLE" not in asked or not (release := tables.rocm_in(image)):
        return {}
    return {CUMEM: "1" if release >= tables.DMA_BUF_NEEDS_CUMEM.release else None}


def host_files(facts: HardwareFacts, nic: NicStack | None) -> list[str]:
    """An older RCCL crashes if it is told to use dma-buf and finds no configuration, whoever told it."""
    kernel = state_of(facts)["gpudirect"]
    config = kernel["config"] if kernel else None
    return [config] if config and (_users_word(facts) or environment(facts, nic)) else []


def check(facts: HardwareFacts, nic: NicStack | None) -> Iterator[Note]:
    ways = _ways(facts, nic)
    if ways and ways.no_peer_memory and ways.no_dma_buf:
        kernel = ways.kernel
        outcome = "pass data through host memory"
        if kernel["peer_interface"] or kernel["peer_registered"]:
            outcome = 'assume peer memory all the same, and fail with "Bad address"'
        evidence = f"The rails cannot reach GPU memory: {ways.no_peer_memory}, and {ways.no_dma_buf}."
        yield Note("no-gpudirect", "warning", f"{evidence} RCCL will {outcome}.", FIX)


def _users_word(facts: HardwareFacts) -> bool | None:
    given = facts.settings["railup_env"]
    return given["NCCL_DMABUF_ENABLE"] in (1, "1") if "NCCL_DMABUF_ENABLE" in given else None


def _ways(facts: HardwareFacts, nic: NicStack | None) -> Ways | None:
    """None where there is nothing to go by, as in a copy of a host without these files, or before its drivers."""
    kernel = state_of(facts)["gpudirect"]
    if not kernel or not nic or not nic.pci_vendor:
        return None
    if not kernel["config"] and nic.rdma_module not in kernel["takes_dma_buf"]:
        return None
    ports = [port for port in facts.survey["rdma"]["ports"] if nic.owns(port)]
    is_peer_memory_to_come = (
        facts.settings["railup_nic_driver"] or nic.drivers[0]
    ) != "inbox" or _always_has_peer_memory(nic)
    if not ports and is_peer_memory_to_come:
        return None
    return Ways(kernel, _no_peer_memory(facts, nic, kernel), _no_dma_buf(facts, nic, kernel))


def _always_has_peer_memory(nic: NicStack) -> bool:
    """Whoever adds the interface to a kernel, as Ubuntu and OFED do, makes mlx5 use it."""
    return nic.rdma_module == "mlx5_ib"


def _no_peer_memory(facts: HardwareFacts, nic: NicStack, kernel: GpuDirect) -> str | None:
    if not _always_has_peer_memory(nic) and nic.runs_kernels_driver(facts):
        return f"the kernel's own {nic.rdma_module} has no peer memory"
    if kernel["peer_registered"]:
        return None
    if not kernel["peer_interface"]:
        return "the kernel has no interface for peer memory"
    if facts.modules.get("amdgpu") == "":  # only AMD's build states a version
        return "the kernel's own amdgpu has no peer memory"
    # Broadcom's driver brings the interface as a module of its own, and AMD turns dma-buf on where that is absent.
    if nic.rdma_module == "bnxt_re" and "ib_peer_mem" not in facts.modules and not _no_dma_buf(facts, nic, kernel):
        return "Broadcom's ib_peer_mem is not loaded"
    return None


def _no_dma_buf(facts: HardwareFacts, nic: NicStack, kernel: GpuDirect) -> str | None:
    if kernel["takes_dma_buf"].get(nic.rdma_module) is False:
        return f"this {nic.rdma_module} takes no dma-buf"
    if not kernel["config"]:
        return f"dma-buf needs /boot/config-{facts.system['kernel']}, which is absent"
    if kernel["lacking_options"]:
        return f"dma-buf needs {' and '.join(kernel['lacking_options'])}, which this kernel lacks"
    return None
