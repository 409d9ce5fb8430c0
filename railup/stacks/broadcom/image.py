"""Broadcom's libbnxt_re for the image, from the operator's tarball or from Broadcom's packages."""

import re
from typing import Any

from railup.stacks.base import NicStack
from railup.stacks.broadcom.tables import RELEASE, THOR2
from railup.stacks.facts import Facts, Unsupported
from railup.stacks.image import ImageFacts, NicImage
from railup.stacks.recipe import Repository, mirror
from railup.stacks.stage import CODENAME, File, Stage, is_given, ports_of, rdma_core_in, signed


class BroadcomImage(NicImage):
    names = ("broadcom",)

    def __init__(self, stack: NicStack) -> None:
        self._stack = stack

    def choose(self, facts: ImageFacts) -> str:
        host = facts.host
        has_own = host and (
            self._stack.has_vendor_driver(host, "broadcom") or not self._stack.runs_kernels_driver(host)
        )
        return (
            "broadcom"
            if has_own or facts.settings["railup_nic_driver"] == "broadcom" or _driver_version(facts)
            else "inbox"
        )

    def plain_base(self, facts: ImageFacts) -> str | None:
        return THOR2.base if self._has_thor2(facts.host) and self.choose(facts) == "inbox" else None

    def inbox(self, facts: ImageFacts, may_have_provider: bool) -> Stage:
        """A running member, or a base of the user's, may have a later provider than its distribution."""
        stage, rdma_core = Stage.inbox(), rdma_core_in(facts.base)
        if self._has_thor2(facts.host) and rdma_core is not None and rdma_core < THOR2.rdma_core:
            evidence = (
                f"Thor2 needs rdma-core {THOR2.rdma_core} or later, and the distribution of {facts.base} has an older"
                " one, which lists the rails and fails in use."
            )
            fix = "Set railup_image_base to an image of Ubuntu 24.04 or later, or railup_nic_driver to broadcom."
            if not may_have_provider:
                raise Unsupported(evidence, fix, "provider-too-old")
            stage.advice.append(("provider-too-old", evidence, fix))
        return stage

    def stage(self, facts: ImageFacts, name: str) -> Stage:
        self._refuse_on_inbox_driver(facts)
        version = facts.settings["railup_image_nic_version"] or _driver_version(facts)
        if facts.settings["railup_broadcom_key_fingerprint"] and not is_given(facts, "nic"):
            return _from_packages(facts, version)
        about = f"Broadcom's libbnxt_re-{version or 'VERSION'}.tar.gz, of the same release as the host's driver"
        tarball = File.chosen(facts, File("nic", "libbnxt_re.tar.gz", about))
        stage = Stage(name, "broadcom/source.j2", files=[tarball])
        named = re.search(r"libbnxt_re-(\d+)\.", tarball.source or "")
        if named and version and named[1] != version.partition(".")[0]:
            evidence = f"{tarball.source} is of release {named[1]}, and the host's bnxt_re is {version}."
            stage.advice.append(("provider-abi-mismatch", evidence, "Supply the tarball of the driver's own release."))
        return stage

    def _has_thor2(self, host: Facts | None) -> bool:
        cards = [port["pci"] for port in ports_of(host, self._stack.pci_vendor)] or (
            self._stack.find(host) if host else []
        )
        return any(card and card["device"] == THOR2.pci_device for card in cards)

    def _refuse_on_inbox_driver(self, facts: ImageFacts) -> None:
        """Broadcom's provider makes the devices of the kernel's own driver vanish."""
        ports = ports_of(facts.host, self._stack.pci_vendor)
        is_inbox = ports and all(port.get("abi_version") == 1 and not port.get("module_version") for port in ports)
        if is_inbox and facts.settings["railup_nic_driver"] in (None, "inbox"):
            device = ports[0]["device"]
            evidence = f"{device} has the kernel's own driver, of ABI 1, which Broadcom's libbnxt_re does not speak."
            raise Unsupported(evidence, "Leave railup_image_nic unset, or make it inbox.", "provider-abi-mismatch")


def _from_packages(facts: ImageFacts, version: str | None) -> Stage:
    top = mirror(facts, "broadcom")
    key, uri = f"{top}/api/security/keypair/PackagesKey/public", f"{top}/ethernet-nic-debian-public"
    repository = signed(facts, Repository("broadcom", uri, key, [], CODENAME, ["main"]))
    parts: dict[str, Any] = {
        "repository": repository,
        "package": f"bnxt-rocelib={version}*" if version else "bnxt-rocelib",
    }
    # The repository need not have the driver's very version. One that the user names is taken at its word.
    parts["near"] = None if facts.settings["railup_image_nic_version"] else version
    return Stage("broadcom", "broadcom/packages.j2", parts=parts, keys=[repository])


def _driver_version(facts: ImageFacts) -> str | None:
    """Only Broadcom's own build states a version."""
    host = facts.host
    known = (host.modules.get("bnxt_re") or host.system["modules_on_disk"].get("bnxt_re")) if host else None
    planned = facts.settings["railup_nic_driver_version"] if facts.settings["railup_nic_driver"] == "broadcom" else None
    found = RELEASE.search(known or planned or "")
    return found[0] if found else None
