"""Soft-RoCE: the kernel's RDMA over any Ethernet interface. It is never detected on the bus, only asked for."""

from itertools import count

from railup.inputs.rules import INTERFACE
from railup.model.hardware import PciDevice, RdmaPort
from railup.model.host_stacks import HostStack
from railup.stacks.base import NicStack, Rail
from railup.stacks.counters import Counter, troubles
from railup.stacks.facts import Facts, HardwareFacts, Unsupported
from railup.stacks.recipe import Recipe
from railup.stacks.setting import Setting

# The interface may come up after this runs at boot.
ADD_LINK = (
    "modprobe rdma_rxe && for try in $(seq 60); do test -e /sys/class/net/{interface} && break; sleep 1; done; "
    "rdma link show {name}/1 || rdma link add {name} type rxe netdev {interface}"
)


class SoftRoce(NicStack):
    name = "softroce"
    rdma_module = "rdma_rxe"
    default_max_bytes = 1 << 20  # it is far slower than TCP
    counters = (Counter("hw_counters/sent_pkts", None),)
    trouble_counters = troubles(errors="retry_exceeded_err retry_rnr_exceeded_err send_err link_downed")
    settings = (
        Setting("railup_softroce_interface", description="The Ethernet interface for Soft-RoCE.", rule=INTERFACE),
        Setting(
            "railup_softroce_interfaces",
            description="Several such interfaces, in the rails' order. It goes before `railup_softroce_interface`.",
            type="list",
            rule=(lambda names: all(map(INTERFACE[0], names)), "a list of interfaces' names"),
        ),
    )

    def for_hosts(self) -> HostStack:
        return super().for_hosts() | {"rdma_modules": {"software": self.rdma_module}}

    def find(self, facts: HardwareFacts) -> list[PciDevice]:
        return []

    def owns(self, port: RdmaPort) -> bool:
        return port["pci"] is None

    def devices(self, facts: Facts) -> Recipe:
        ports = facts.survey["rdma"]["ports"]
        several = list(dict.fromkeys(facts.settings["railup_softroce_interfaces"] or []))
        if not (several or facts.settings["railup_softroce_interface"]) and any(map(self.owns, ports)):
            return Recipe()
        interfaces = several or [
            facts.required("softroce_interface", "Soft-RoCE needs an Ethernet interface to run on.")
        ]
        if absent := [name for name in interfaces if name not in facts.survey["network"]["interfaces"]]:
            fix = f"Correct railup_softroce_interface{'s' * bool(several)}."
            raise Unsupported(f"The host has no interface {absent[0]}.", fix)
        there = {name: port["device"] for port in ports if self.owns(port) for name in port["interfaces"]}
        free = (f"rxe{number}" for number in count() if f"rxe{number}" not in {port["device"] for port in ports})
        commands = [ADD_LINK.format(name=there.get(name) or next(free), interface=name) for name in interfaces]
        return Recipe(at_boot=commands, run_now=not there.keys() >= {*interfaces})

    def mpi_environment(self, rail: Rail) -> dict[str, str]:
        return super().mpi_environment(rail) | {"UCX_UD_VERBS_ETH_DGID_CHECK": "n"}


STACK = SoftRoce()
