"""AMD's libionic for the image, from the bundle that the host runs."""

import re

from railup.stacks.ainic import tables
from railup.stacks.ainic.state import state_of
from railup.stacks.amd.driver import KEY_FINGERPRINT, KEY_PATH
from railup.stacks.base import NicStack
from railup.stacks.facts import numbers_in
from railup.stacks.image import ImageFacts, NicImage
from railup.stacks.recipe import Repository, mirror
from railup.stacks.stage import CODENAME, Stage, ports_of, rdma_core_in, signed

BUNDLE_WITHOUT_HOST = "1.117.5-a-56"


class AinicImage(NicImage):
    names = ("ainic",)

    def __init__(self, stack: NicStack) -> None:
        self._stack = stack

    def choose(self, facts: ImageFacts) -> str:
        """Only a recent rdma-core has a provider for ionic, and that one speaks ABI 1 alone."""
        abis = {port.get("abi_version") or 1 for port in ports_of(facts.host, self._stack.pci_vendor)}
        speaks_first_abi = abis == {1} or (not abis and facts.settings["railup_nic_driver"] == "inbox")
        return "inbox" if speaks_first_abi and (rdma_core_in(facts.base) or 0) >= tables.UPSTREAM.rdma_core else "ainic"

    def stage(self, facts: ImageFacts, name: str) -> Stage:
        top, bundle = mirror(facts, "ainic"), self._bundle(facts)
        uri = f"{top}/amdainic/pensando/ubuntu/{bundle}"
        repository = signed(facts, Repository("ainic", uri, top + KEY_PATH, [KEY_FINGERPRINT], CODENAME, ["main"]))
        return Stage(name, "ainic/ainic.j2", parts={"version": bundle, "repository": repository}, keys=[repository])

    def _bundle(self, facts: ImageFacts) -> str:
        """The provider must suit the kernel's driver. The firmware's version is only a hint at that driver's bundle."""
        if named := facts.settings["railup_image_nic_version"] or facts.settings["railup_nic_driver_version"]:
            return str(named)
        if not (host := facts.host):
            return BUNDLE_WITHOUT_HOST
        if self._stack.runs_kernels_driver(host) and not self._stack.has_vendor_driver(host, "ainic"):
            return tables.UPSTREAM.bundle
        versions = (port.get("fw_ver") or "" for port in ports_of(host, self._stack.pci_vendor))
        firmware = next(filter(re.compile(r"\d+\.\d+\.\d+-[a-z]-\d+").fullmatch, versions), None)
        sources = state_of(host)["bundles"]
        found = firmware if firmware in sources else max(sources, key=numbers_in, default=firmware)
        return str(
            found or facts.required("image_nic_version", f"It is the host's AINIC bundle, like {BUNDLE_WITHOUT_HOST}.")
        )
