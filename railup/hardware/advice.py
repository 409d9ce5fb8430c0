"""What to check when a network is at fault, in the words of the host's own fabric."""

from railup.stacks.base import NicStack
from railup.stacks.traits import Advice

INFINIBAND = Advice(
    link="Check its cable and its switch port.",
    missing="Look for the NIC in `lspci` and `dmesg`.",
    host="`survey` names a slow PCIe link or ACS.",
    fabric="Look at what all hosts share: the switches, the subnet manager's routing, ACS, and others' traffic.",
    path="Check the cables and the switches between the two, and the subnet manager's routes and partitions.",
    errors="Check the cable and the switch port.",
)
ETHERNET = Advice(
    link=INFINIBAND.link,
    missing=INFINIBAND.missing,
    host=INFINIBAND.host,
    fabric="Look at what all hosts share: the switches, PFC and railup_traffic_class, ACS, and others' traffic.",
    path="Check the cables, the switches and the rail's routes between the two.",
    errors="Check the cable and the switch port, and PFC and railup_traffic_class.",
)
# A guest has no cable to check, and must leave ACS on.
GUEST = Advice(
    link="See `dmesg`, and have whoever runs the physical host check its link.",
    missing="Look for the NIC in `lspci` and `dmesg`. If it is gone, have the machine moved to another physical host.",
    host="`survey` shows each rail's rate and PCIe link.",
    fabric="Check that the machines were placed on one fabric, and look for others' traffic.",
    path="Check that both machines were placed on one fabric, and the rail's routes if it has addresses.",
    errors="Check railup_traffic_class on RoCE, and have whoever runs the physical host check its link.",
)


def on(nic: NicStack | None, link_layer: str | None, is_virtual: bool) -> Advice:
    if nic and nic.advice:
        return nic.advice
    if is_virtual and nic and nic.pci_vendor:
        return GUEST
    return INFINIBAND if link_layer == "InfiniBand" else ETHERNET
