"""AMD AINIC (Pensando Pollara)."""

from collections.abc import Iterable

from railup.stacks.ainic import classes, tables
from railup.stacks.ainic.image import AinicImage
from railup.stacks.ainic.state import AinicState
from railup.stacks.amd.driver import KEY_FINGERPRINT, KEY_PATH, KEYRING
from railup.stacks.base import NicStack, Note, Rail, Reasoned
from railup.stacks.counters import Counter, troubles
from railup.stacks.facts import Facts, HardwareFacts, Unsupported, numbers_in
from railup.stacks.recipe import Recipe, Repository, mirror
from railup.stacks.setting import fingerprint_setting, mirror_setting
from railup.stacks.traits import KubernetesResource


class Ainic(NicStack):
    name = "ainic"
    pci_vendor = "1dd8"
    pci_devices = ("1002",)
    ethernet_module = "ionic"
    rdma_module = "ionic_rdma"
    tunings = ("qos",)
    drivers = ("ainic", "inbox")
    counters = (Counter("hw_counters/tx_rdma_ucast_bytes", 1),)
    trouble_counters = troubles(
        errors="tx_rdma_retx_pkts tx_rdma_ack_timeout req_tx_retry_excd_err req_rx_pkt_seq_err",
        pauses="frames_rx_pripause frames_tx_pripause",
        congestion="rx_rdma_ecn_pkts rx_rdma_cnp_pkts tx_rdma_cnp_pkts",
    )
    state_type = AinicState
    settings = (
        mirror_setting("ainic", "AMD's package site, for AINIC", "https://repo.radeon.com"),
        fingerprint_setting("ainic"),
    )
    has_own_net = True  # RCCL's has had several names, none of them IB
    libraries = ("libionic.so.1",)
    kubernetes_resource = KubernetesResource(
        "amd.com/nic",
        one_a_rail=True,
        other_names=("amd.com/vnic",),
        doubt="only AMD's network operator offers that, and for virtual functions amd.com/vnic",
    )
    cdi_names = ("ionic", "pensando")

    def __init__(self) -> None:
        self.image = AinicImage(self)

    def runs_kernels_driver(self, facts: HardwareFacts) -> bool:
        """The ABI does not tell: AMD's later drivers speak 1, as the kernel's own does."""
        return _kernel_has_driver(facts) and super().runs_kernels_driver(facts)

    def inbox(self, facts: Facts) -> Recipe:
        if not _kernel_has_driver(facts) and self.rdma_module not in facts.system["modules_on_disk"]:
            first = ".".join(map(str, tables.UPSTREAM.kernel))
            evidence = (
                f"Kernels have an RDMA driver for Pollara from {first}, and the host runs {facts.system['kernel']}."
            )
            raise Unsupported(evidence, "Unset railup_nic_driver, for AMD's driver.", "unsupported-kernel")
        return super().inbox(facts)

    def has_vendor_driver(self, facts: Facts, driver: str) -> bool:
        """AMD's network operator loads the modules with no package on the host."""
        return "ionic-dkms" in facts.packages or bool(facts.modules.get(self.rdma_module))

    def vendor_driver(self, facts: Facts, driver: str) -> Recipe:
        facts.only_on("the AINIC driver", *(offer.os for offer in tables.OFFERS), arm=False)
        offer = _offer(facts)
        bundle = facts.required("nic_driver_version", "It is the bundle that suits the firmware, like 1.117.5-a-56.")
        top = mirror(facts, "ainic")
        apt = (facts.known_distribution("the AINIC driver").codename, ["main"], KEYRING) if facts.os == "ubuntu" else ()
        uri = f"{top}/amdainic/pensando/{offer.folder}/{bundle}"
        repository = Repository("ainic", uri, top + KEY_PATH, [KEY_FINGERPRINT], *apt)
        return Recipe(
            f"the AINIC driver {bundle}", repositories=[repository], packages=list(offer.packages), dkms=["ionic"]
        )

    def environment(self, facts: HardwareFacts, rails: list[Rail]) -> Reasoned:
        transport = {"RCCL_AINIC_ROCE": ("1", "it turns on RCCL's own transport for Pollara, from ROCm 7.2.1")}
        return transport | classes.environment(facts, rails)

    def check(self, facts: HardwareFacts, rails: list[Rail], env: Reasoned) -> Iterable[Note]:
        return classes.check(facts, rails, env)


def _kernel_has_driver(facts: HardwareFacts) -> bool:
    return numbers_in(facts.system["kernel"])[:2] >= tables.UPSTREAM.kernel


def _offer(facts: Facts) -> tables.AinicOffer:
    """A user who names the repository knows better than the table."""
    offer = next(offer for offer in tables.OFFERS if offer.os == facts.os)
    if facts.release in offer.releases or "ainic" in facts.settings["railup_repositories"]:
        return offer
    own = (
        "Set railup_nic_driver to inbox, for the kernel's own driver. Or install"
        if _kernel_has_driver(facts)
        else "Install"
    )
    raise Unsupported(
        f"railup knows AMD's AINIC packages for {facts.os} {' and '.join(offer.releases)}, not {facts.release}.",
        f"{own} AMD's driver yourself, which railup adopts, or give its address for ainic in railup_repositories.",
        "unsupported-os",
    )


STACK = Ainic()
