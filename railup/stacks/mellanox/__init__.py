"""NVIDIA ConnectX and BlueField: the kernel's driver, DOCA-OFED or MLNX_OFED. Firmware is never updated."""

from railup.model.hardware import PciDevice
from railup.model.host_stacks import HostStack
from railup.model.rails import Qos
from railup.stacks.base import NicStack, Rail
from railup.stacks.checkup import Check, Readings
from railup.stacks.counters import Counter, troubles
from railup.stacks.facts import Facts, HardwareFacts, Unsupported, numbers_in
from railup.stacks.mellanox import optics, tables
from railup.stacks.mellanox.image import MellanoxImage
from railup.stacks.recipe import Recipe, Repository, VendorFile, mirror
from railup.stacks.setting import fingerprint_setting, mirror_setting

INSTALLER = ["mlnxofedinstall", "--without-fw-update", "--force"]
# Beside GB200 and GB300, a ConnectX-8 has a second PCIe link that leads straight to the GPU.
WITH_DATA_DIRECT, CONNECTX_8, DATA_DIRECT_FUNCTION = ("2941", "31c2", "31c3"), "1023", "2100"


class Mellanox(NicStack):
    name = "mellanox"
    pci_vendor = "15b3"
    ethernet_module = "mlx5_core"
    rdma_module = "mlx5_ib"
    reports = (
        {"name": "ofed_info", "command": ["ofed_info", "-s"]},
        {"name": "mlxlink", "command": ["mlxlink", "-d", "{}", "-m", "-c"], "paths": "/sys/class/infiniband/mlx5_*"},
    )
    health_questions, pasted = optics.QUESTIONS, optics.PASTED
    tunings = ("qos",)
    drivers = ("inbox", "doca", "mlnx-ofed")
    counters = (Counter("counters/port_xmit_data", 4),)
    trouble_counters = troubles(
        errors="packet_seq_err out_of_sequence local_ack_timeout_err rnr_nak_retry_err rx_icrc_encapsulated"
        " counters/link_downed counters/symbol_error counters/port_rcv_errors counters/port_xmit_discards",
        pauses="rx_pause_ctrl_phy tx_pause_ctrl_phy",
        congestion="np_ecn_marked_roce_packets np_cnp_sent rp_cnp_handled",
    )
    settings = (
        mirror_setting("doca", "The DOCA repository", "https://linux.mellanox.com/public/repo/doca"),
        fingerprint_setting("doca"),
        mirror_setting("mlnx_ofed", "The MLNX_OFED download site", "https://content.mellanox.com/ofed"),
    )
    image = MellanoxImage()
    libraries = ("libmlx5.so.1",)
    cdi_names = ("mlx",)

    def for_hosts(self) -> HostStack:
        """Its Data Direct functions are no network devices, so every class is read."""
        modules = {self.ethernet_module: self.rdma_module, "mlx4_core": "mlx4_ib"}
        return super().for_hosts() | {"pci_classes": [""], "rdma_modules": modules}

    def has_data_direct(self, facts: HardwareFacts, card: PciDevice) -> bool:
        if any(device["device"] == DATA_DIRECT_FUNCTION for device in facts.pci(self.pci_vendor, "")):
            return True
        gpus = facts.pci("10de", "03")
        return card["device"] == CONNECTX_8 and any(gpu["device"] in WITH_DATA_DIRECT for gpu in gpus)

    def checkup(self, facts: HardwareFacts, rails: list[Rail], readings: Readings) -> list[Check]:
        return optics.checkup([rail.device for rail in rails], readings)

    def qos_limit(self, facts: Facts, qos: Qos) -> str | None:
        if facts.survey["rdma"]["ofed"]:
            return None
        return "The kernel's own driver cannot set ECN or the DSCP of CNPs, so the firmware's values stay."

    def has_vendor_driver(self, facts: Facts, driver: str) -> bool:
        ofed, has_doca = facts.survey["rdma"]["ofed"], "doca-ofed" in facts.packages
        if ofed and has_doca != (driver == "doca"):
            fix = "Leave railup_nic_driver unset to keep it, or uninstall it yourself."
            raise Unsupported(f"railup_nic_driver is {driver}, and the host has {ofed}.", fix)
        version = facts.settings["railup_nic_driver_version"] or ""
        return has_doca if driver == "doca" else bool(ofed and version in ofed)

    def vendor_driver(self, facts: Facts, driver: str) -> Recipe:
        return _doca(facts) if driver == "doca" else _mlnx_ofed(facts)


def _doca(facts: Facts) -> Recipe:
    usual = tables.DOCA[facts.known_distribution("DOCA-OFED").name].version
    top, version = mirror(facts, "doca"), facts.settings["railup_nic_driver_version"] or usual
    is_by_minor = facts.os == "rhel" and [] < numbers_in(version) < numbers_in(tables.ONE_RHEL_TREE.version)[:2]
    tree = facts.os + (facts.system["version"] if is_by_minor else facts.release)
    uri = f"{top}/{version}/{tree}/{'arm64-sbsa' if facts.is_arm else 'x86_64'}"
    key, suite = f"{top}/public_keys/{tables.DOCA_KEY_FILES[facts.manager]}", "./" if facts.manager == "apt" else ""
    repository = Repository("doca", uri, key, [tables.DOCA_KEY], suite)
    return Recipe(f"DOCA-OFED {version}", repositories=[repository], packages=["doca-ofed"])


def _mlnx_ofed(facts: Facts) -> Recipe:
    if facts.known_distribution("MLNX_OFED").name in tables.WITHOUT_MLNX_OFED:
        raise Unsupported(f"MLNX_OFED ended before {facts.system_name}.", "Set railup_nic_driver to doca or inbox.")
    version = facts.required("nic_driver_version", "MLNX_OFED needs one, like 24.10-3.2.5.0.")
    name = f"MLNX_OFED_LINUX-{version}-{facts.os}{facts.system['version']}-{facts.system['architecture']}.tgz"
    url = f"{mirror(facts, 'mlnx_ofed')}/MLNX_OFED-{version}/{name}"
    # Its debs are built by DKMS; its rpms are for the release's first kernel unless they are built again.
    installer = INSTALLER + (["--add-kernel-support"] if facts.os == "rhel" else [])
    file = VendorFile.for_nic(facts, "MLNX_OFED", url, ".tgz", installer)
    return Recipe(f"MLNX_OFED {version}", base=["perl", "tar"], file=file)


STACK = Mellanox()
