"""AWS Elastic Fabric Adapter: the kernel's driver, or Amazon's installer."""

from pathlib import Path
from typing import ClassVar

from railup.model.hardware import RdmaPort
from railup.stacks.base import NicStack, Rail
from railup.stacks.counters import troubles
from railup.stacks.efa import instances, tables
from railup.stacks.efa.image import EfaImage
from railup.stacks.efa.state import EfaState, state_of
from railup.stacks.facts import Facts, HardwareFacts
from railup.stacks.recipe import Recipe, VendorFile, mirror
from railup.stacks.setting import mirror_setting
from railup.stacks.traits import Advice, Build, KubernetesResource, NetPlugin, Verb

ADVICE = Advice(
    link="See the efa driver's lines in `dmesg`. Stop and start the instance, which moves it to other hardware.",
    missing="Attach an EFA interface to each of the instance's network cards; `lspci` shows those that it has.",
    host="Check that the instances share a cluster placement group, and that the image's aws-ofi-nccl is current.",
    fabric="Check that the instances share a cluster placement group, and look for other traffic on them.",
    path="Put both instances in one Availability Zone, in a security group that allows all traffic to and from itself.",
    errors="Check that the instances share a cluster placement group. If one stands out, stop and start it.",
)


class Efa(NicStack):
    name = "efa"
    pci_vendor = "1d0f"
    pci_devices = ("efa0", "efa1", "efa2", "efa3", "efa4")
    ethernet_module = rdma_module = "efa"
    drivers = ("inbox", "efa")
    transport = "efa"
    # Plugins up to 1.11 have only this name, and later ones answer to it. Libfabric has a TCP provider of its own.
    plugin = NetPlugin(
        r".*ofi.*|aws|(.*/)?libnccl-net(-aws)?\.so",
        Path(__file__).with_name("plugin.sh").read_text(),
        {"NCCL_NET": "AWS Libfabric", "FI_PROVIDER": "efa"},
        engine="nccl",
        title="EFA plugin",
        question="efa_plugin",
        listing="in their `NET/OFI` lines",
    )
    trouble_counters = troubles(errors="retrans_pkts rx_drops")
    state_type = EfaState
    settings = (mirror_setting("efa", "The EFA installer's site", "https://efa-installer.amazonaws.com"),)
    image = EfaImage()
    libraries = ("libefa.so.1",)
    # Debian 12's perftest has no writes over SRD, and the first EFA has no reads either.
    verbs = (
        Verb(
            "ib_read_bw",
            "-c SRD -s 1048576 -q 4 -t 32",
            client_sends=False,
            refusal="is not supported with this EFA device",
        ),
        Verb("ib_send_bw", "-c SRD -s 8192 -q 4"),
    )
    advice = ADVICE
    no_device_cause = "the efa driver's lines in `dmesg`"
    module_fixes: ClassVar = {
        "efa_nv_peermem": "Run Amazon's EFA installer on the host again, now that NVIDIA's driver is there."
    }
    kubernetes_resource = KubernetesResource("vpc.amazonaws.com/efa", one_a_rail=True)

    def true_rate(self, facts: HardwareFacts, port: RdmaPort, devices: int) -> float | None:
        return instances.rate(facts, port, devices)

    def build(self, facts: HardwareFacts) -> Build | None:
        return instances.build(facts)

    def has_vendor_driver(self, facts: Facts, driver: str) -> bool:
        return state_of(facts)["installed"]

    def vendor_driver(self, facts: Facts, driver: str) -> Recipe:
        own = facts.settings["railup_nic_file"]
        version = facts.settings["railup_nic_driver_version"] or (tables.version_in(own) if own else tables.DEFAULT)
        if (facts.os, facts.release) == ("ubuntu", "20.04") and not own:
            why = f"Amazon's EFA installer supports Ubuntu 20.04 only before {tables.WITHOUT_UBUNTU_20_04.version}."
            version = facts.required("nic_driver_version", why)
        sha256 = facts.settings["railup_nic_file_sha256"] or tables.checksum_of(version)
        facts = facts.with_settings(facts.settings | {"railup_nic_file_sha256": sha256})
        url = f"{mirror(facts, 'efa')}/aws-efa-installer-{version}.tar.gz"
        file = VendorFile.for_nic(facts, "The EFA installer", url, ".tar.gz", ["efa_installer.sh", "-y"])
        return Recipe(f"Amazon's EFA software {version or ''}".strip(), base=["tar"], file=file)

    def mpi_environment(self, rail: Rail) -> dict[str, str]:
        """EFA has no reliable-connection verbs; libfabric drives it."""
        return {"OMPI_MCA_pml": "cm", "OMPI_MCA_mtl": "ofi", "OMPI_MCA_mtl_ofi_provider_include": "efa"}


STACK = Efa()
