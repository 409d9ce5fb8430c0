"""Intel E810, with the kernel's own irdma."""

from railup.model.host_stacks import HostStack
from railup.stacks.base import NicStack
from railup.stacks.counters import Counter, troubles


class Intel(NicStack):
    name = "intel"
    pci_vendor = "8086"
    pci_devices = ("1592",)
    rdma_module = "irdma"
    counters = (Counter("hw_counters/ip4OutOctets", 1),)
    trouble_counters = troubles(errors="ip4InDiscards ip6InDiscards", congestion="RxECNMrkd cnpSent cnpHandled")
    cdi_names = ("irdma",)

    def for_hosts(self) -> HostStack:
        return super().for_hosts() | {"rdma_modules": {"ice": self.rdma_module}}


STACK = Intel()
