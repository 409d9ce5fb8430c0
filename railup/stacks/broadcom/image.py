"""Broadcom's libbnxt_re for the image, from the operator's tarball or from Broadcom's packages."""

import re
from typing import Any

from railup.stacks.broadcom import RELEASE, STACK
from railup.stacks.broadcom.tables import THOR2
from railup.stacks.facts import Facts, Unsupported
from railup.stacks.recipe import Repository, mirror
from railup.stacks.stage import CODENAME, File, Maker, Stage, inbox, is_given, ports_of, rdma_core_in, signed


def choose(facts: Facts, base: str) -> str:
    planned = facts.settings["railup_nic_driver"] == "broadcom" or STACK.has_vendor_driver(facts, "broadcom")
    return "broadcom" if planned or _driver_version(facts) or not STACK.runs_kernels_driver(facts) else "inbox"


def plain_base(facts: Facts) -> str | None:
    return THOR2.base if _has_thor2(facts) and choose(facts, "") == "inbox" else None


def inbox_on(facts: Facts, base: str, may_have_provider: bool) -> Stage:
    """A running member, or a base of the user's, may have a later provider than its distribution."""
    stage, rdma_core = inbox(facts), rdma_core_in(base)
    if _has_thor2(facts) and rdma_core is not None and rdma_core < THOR2.rdma_core:
        evidence = (
            f"Thor2 needs rdma-core {THOR2.rdma_core} or later, and the distribution of {base} has an older one, which"
            " lists the rails and fails in use."
        )
        fix = "Set railup_image_base to an image of Ubuntu 24.04 or later, or railup_nic_driver to broadcom."
        if not may_have_provider:
            raise Unsupported(evidence, fix, "provider-too-old")
        stage.advice.append(("provider-too-old", evidence, fix))
    return stage


def broadcom(facts: Facts) -> Stage:
    _refuse_on_inbox_driver(facts)
    version = facts.settings["railup_image_nic_version"] or _driver_version(facts)
    if facts.settings["railup_broadcom_key_fingerprint"] and not is_given(facts, "nic"):
        return _from_packages(facts, version)
    about = f"Broadcom's libbnxt_re-{version or 'VERSION'}.tar.gz, of the same release as the host's driver"
    tarball = File.chosen(facts, File("nic", "libbnxt_re.tar.gz", about))
    stage = Stage("broadcom", "broadcom/source.j2", files=[tarball])
    named = re.search(r"libbnxt_re-(\d+)\.", tarball.source or "")
    if named and version and named[1] != version.partition(".")[0]:
        evidence = f"{tarball.source} is of release {named[1]}, and the host's bnxt_re is {version}."
        stage.advice.append(("provider-abi-mismatch", evidence, "Supply the tarball of the driver's own release."))
    return stage


def _from_packages(facts: Facts, version: str | None) -> Stage:
    top = mirror(facts, "broadcom")
    key, uri = f"{top}/api/security/keypair/PackagesKey/public", f"{top}/ethernet-nic-debian-public"
    repository = signed(facts, Repository("broadcom", uri, key, [], CODENAME, ["main"]))
    parts: dict[str, Any] = {
        "repository": repository,
        "package": f"bnxt-rocelib={version}*" if version else "bnxt-rocelib",
    }
    # The repository need not have the driver's very version. One that the user names is taken at its word.
    parts["near"] = None if facts.settings["railup_image_nic_version"] else version
    return Stage("broadcom", "broadcom/packages.j2", parts, keys=[repository])


def _driver_version(facts: Facts) -> str | None:
    """Only Broadcom's own build states a version."""
    known = (facts.modules.get("bnxt_re") or facts.system["modules_on_disk"].get("bnxt_re")) if facts.survey else None
    planned = facts.settings["railup_nic_driver_version"] if facts.settings["railup_nic_driver"] == "broadcom" else None
    found = RELEASE.search(known or planned or "")
    return found[0] if found else None


def _has_thor2(facts: Facts) -> bool:
    cards = [port["pci"] for port in ports_of(facts, STACK.pci_vendor)] or (STACK.find(facts) if facts.survey else [])
    return any(card and card["device"] == THOR2.pci_device for card in cards)


def _refuse_on_inbox_driver(facts: Facts) -> None:
    """Broadcom's provider makes the devices of the kernel's own driver vanish."""
    ports = ports_of(facts, STACK.pci_vendor)
    is_inbox = ports and all(port.get("abi_version") == 1 and not port.get("module_version") for port in ports)
    if is_inbox and facts.settings["railup_nic_driver"] in (None, "inbox"):
        device = ports[0]["device"]
        evidence = f"{device} has the kernel's own driver, of ABI 1, which Broadcom's libbnxt_re does not speak."
        raise Unsupported(evidence, "Leave railup_image_nic unset, or make it inbox.", "provider-abi-mismatch")


STAGES: dict[str, Maker] = {"broadcom": broadcom}
