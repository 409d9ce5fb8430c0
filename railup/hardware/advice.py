"""What to check when a network is at fault, in the words of the host's own fabric."""

from dataclasses import dataclass

from railup.stacks.base import NicStack


@dataclass(frozen=True)
class Advice:
    link: str  # for one rail that is down or slow
    missing: str  # for a rail that is not there at all
    host: str  # for a host that is slow on all of its rails
    fabric: str  # for all hosts being slow
    path: str  # for two rails that do not reach each other, or only slowly
    errors: str  # for error counters that rose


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
EFA = Advice(
    link="See the efa driver's lines in `dmesg`. Stop and start the instance, which moves it to other hardware.",
    missing="Attach an EFA interface to each of the instance's network cards; `lspci` shows those that it has.",
    host="Check that the instances share a cluster placement group, and that the image's aws-ofi-nccl is current.",
    fabric="Check that the instances share a cluster placement group, and look for other traffic on them.",
    path="Put both instances in one Availability Zone, in a security group that allows all traffic to and from itself.",
    errors="Check that the instances share a cluster placement group. If one stands out, stop and start it.",
)


def on(nic: NicStack | None, link_layer: str | None, is_virtual: bool) -> Advice:
    if nic and nic.transport == "efa":
        return EFA
    if is_virtual and nic and nic.pci_vendor:
        return GUEST
    return INFINIBAND if link_layer == "InfiniBand" else ETHERNET
