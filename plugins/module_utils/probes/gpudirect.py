"""What the kernel offers a NIC for reaching an AMD GPU's memory: peer memory, or dma-buf."""

import re
from typing import Any, Dict, Optional

from ..machine import Machine

PEER_FOLDERS = ("/sys/kernel/mm/memory_peers", "/sys/kernel/memory_peers", "/sys/memory_peers")
PEER_SYMBOL = " ib_register_peer_memory_client"
# The places that RCCL looks in too.
CONFIGS = ("/boot/config-{}", "/usr/lib/modules/{}/config", "/lib/modules/{}/build/.config")
DMA_BUF_OPTIONS = ("CONFIG_DMABUF_MOVE_NOTIFY", "CONFIG_PCI_P2PDMA")
RDMA_MODULES = ("mlx5_ib", "bnxt_re", "ionic_rdma", "irdma", "efa")


def probe(machine: Machine) -> Optional[Dict[str, Any]]:
    """None on a host with no AMD GPU, which is spared reading the kernel's symbols."""
    if not _has_amd_gpu(machine):
        return None
    kernel, symbols = machine.value("/proc/sys/kernel/osrelease"), machine.text("/proc/kallsyms") or ""
    places = [form.format(kernel) for form in CONFIGS if re.fullmatch(r"[\w.+~-]+", kernel)]
    config = next(filter(machine.value, places), None)
    options = machine.value(config).splitlines() if config else []
    return {
        "peer_registered": any(machine.exists(folder + "/amdkfd/version") for folder in PEER_FOLDERS),
        "peer_interface": PEER_SYMBOL in symbols,
        "config": config,
        "lacking_options": [name for name in DMA_BUF_OPTIONS if config and name + "=y" not in options],
        "has_packed_config": machine.exists("/proc/config.gz"),
        # For each RDMA driver that is loaded, whether it can register a dma-buf.
        "takes_dma_buf": {
            module: bool(re.search(rf"dma_?buf\S*\t\[{module}\]", symbols))
            for module in RDMA_MODULES
            if f"[{module}]" in symbols
        },
    }


def _has_amd_gpu(machine: Machine) -> bool:
    folders = ("/sys/bus/pci/devices/" + name for name in machine.names("/sys/bus/pci/devices"))
    return any(
        machine.value(folder + "/vendor") == "0x1002" and machine.value(folder + "/class").startswith(("0x03", "0x12"))
        for folder in folders
    )
