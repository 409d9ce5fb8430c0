"""Broadcom Thor: the kernel's bnxt_re, or Broadcom's DKMS packages."""

from railup.model.hardware import RdmaPort
from railup.model.rails import Qos, Tuning
from railup.stacks.base import NicStack
from railup.stacks.broadcom.image import BroadcomImage
from railup.stacks.broadcom.tables import PACKAGES, RELEASE, THOR2
from railup.stacks.counters import troubles
from railup.stacks.facts import Facts, HardwareFacts, Unsupported, numbers_in
from railup.stacks.recipe import Recipe, Repository, mirror
from railup.stacks.setting import fingerprint_setting, mirror_setting
from railup.stacks.stage import ports_of


class Broadcom(NicStack):
    name = "broadcom"
    pci_vendor = "14e4"
    pci_devices = ("1750", "1760")
    ethernet_module = "bnxt_en"
    rdma_module = "bnxt_re"
    tunings = ("qos", "conf")
    drivers = ("inbox", "broadcom")
    trouble_counters = troubles(
        errors="to_retransmits max_retry_exceeded seq_err_naks_rcvd oos_drop_count rx_roce_discards",
        pauses="rx_pause_frames tx_pause_frames rx_pfc_frames tx_pfc_frames",
        congestion="rx_ecn_marked_pkts np_ecn_marked_roce_packets np_cnp_sent rp_cnp_handled",
    )
    settings = (
        mirror_setting("broadcom", "Broadcom's package site", "https://packages.broadcom.com/artifactory"),
        fingerprint_setting("broadcom", "It must be set."),
    )
    cdi_names = ("bnxt",)

    def __init__(self) -> None:
        self.image = BroadcomImage(self)

    def runs_kernels_driver(self, facts: HardwareFacts) -> bool:
        """The kernel's own bnxt_re speaks ABI 1, and Broadcom's a later one."""
        abis = (port.get("abi_version") or 1 for port in ports_of(facts, self.pci_vendor))
        is_broadcoms = RELEASE.search(facts.modules.get(self.rdma_module, ""))
        return not is_broadcoms and all(abi == 1 for abi in abis)

    def inbox(self, facts: Facts) -> Recipe:
        """RHEL's kernels have later drivers than their versions say."""
        is_thor2 = {card["device"] for card in self.find(facts)} == {THOR2.pci_device}
        if is_thor2 and facts.os != "rhel" and numbers_in(facts.system["kernel"])[:2] < THOR2.kernel:
            first = ".".join(map(str, THOR2.kernel))
            evidence = (
                f"The kernel's own bnxt_re drives Thor2 from {first}, and the host runs {facts.system['kernel']}."
            )
            fix = (
                f"Set railup_nic_driver to broadcom, or boot a kernel from {first} on. railup adopts devices that work."
            )
            raise Unsupported(evidence, fix, "unsupported-kernel")
        return super().inbox(facts)

    def qos(self, port: RdmaPort, interface: str, qos: Qos) -> list[Tuning]:
        conf = Tuning(
            kind="broadcom.conf", name="QoS in bnxt_re.conf", options={"qos": qos}, interfaces=[], is_file=True
        )
        return [*super().qos(port, interface, qos), conf]

    def qos_limit(self, facts: Facts, qos: Qos) -> str | None:
        if not self.runs_kernels_driver(facts):
            return None
        return "The kernel's own driver cannot set ECN, so the firmware's value stays."

    def has_vendor_driver(self, facts: Facts, driver: str) -> bool:
        return "bnxt-re-dkms" in facts.packages

    def vendor_driver(self, facts: Facts, driver: str) -> Recipe:
        facts.only_on("Broadcom's driver", "ubuntu", "debian")
        top, pins = mirror(facts, "broadcom"), _pins(facts.settings["railup_nic_driver_version"])
        key = f"{top}/api/security/keypair/PackagesKey/public"
        uri, keyring = f"{top}/ethernet-nic-debian-public", "/etc/apt/keyrings/broadcom-nic.asc"
        suite = facts.known_distribution("Broadcom's driver").codename
        repository = Repository("broadcom", uri, key, [], suite, ["main"], keyring)
        return Recipe("Broadcom's RoCE driver", repositories=[repository], packages=pins, dkms=["bnxt"])


def _pins(version: str | None) -> list[str]:
    """The three are a set: bnxt_re does not load beside another release's bnxt_en."""
    if not version:
        return [package.name for package in PACKAGES]
    if not (release := RELEASE.search(version)):
        cause = f"railup_nic_driver_version is {version}, which is no release of Broadcom's."
        raise Unsupported(cause, "Make it the version of bnxt-re-dkms, like 235.2.86.0.", "bad-input")
    return [f"{package.name}={package.prefix}{release[0]}*" for package in PACKAGES]


STACK = Broadcom()
