"""AMD's libionic for the image, from the bundle that the host runs."""

import re

from railup.stacks.ainic import STACK, tables
from railup.stacks.amd.driver import KEY_FINGERPRINT, KEY_PATH
from railup.stacks.facts import Facts, numbers_in
from railup.stacks.recipe import Repository, mirror
from railup.stacks.stage import CODENAME, Maker, Stage, ports_of, rdma_core_in, signed

BUNDLE_WITHOUT_HOST = "1.117.5-a-56"


def choose(facts: Facts, base: str) -> str:
    """Only a recent rdma-core has a provider for ionic, and that one speaks ABI 1 alone."""
    abis = {port.get("abi_version") or 1 for port in ports_of(facts, STACK.pci_vendor)}
    speaks_first_abi = abis == {1} or (not abis and facts.settings["railup_nic_driver"] == "inbox")
    return "inbox" if speaks_first_abi and (rdma_core_in(base) or 0) >= tables.UPSTREAM.rdma_core else "ainic"


def ainic(facts: Facts) -> Stage:
    top, bundle = mirror(facts, "ainic"), _bundle(facts)
    uri = f"{top}/amdainic/pensando/ubuntu/{bundle}"
    repository = signed(facts, Repository("ainic", uri, top + KEY_PATH, [KEY_FINGERPRINT], CODENAME, ["main"]))
    return Stage("ainic", "ainic/ainic.j2", {"version": bundle, "repository": repository}, keys=[repository])


def _bundle(facts: Facts) -> str:
    """The provider must suit the kernel's driver. The firmware's version is only a hint at that driver's bundle."""
    if named := facts.settings["railup_image_nic_version"] or facts.settings["railup_nic_driver_version"]:
        return str(named)
    if not facts.survey:
        return BUNDLE_WITHOUT_HOST
    if STACK.runs_kernels_driver(facts) and not STACK.has_vendor_driver(facts, "ainic"):
        return tables.UPSTREAM.bundle
    versions = (port.get("fw_ver") or "" for port in ports_of(facts, STACK.pci_vendor))
    firmware = next(filter(re.compile(r"\d+\.\d+\.\d+-[a-z]-\d+").fullmatch, versions), None)
    state = facts.survey["rdma"]["ainic"]
    sources = state["bundles"] if state else []
    found = firmware if firmware in sources else max(sources, key=numbers_in, default=firmware)
    return str(
        found or facts.required("image_nic_version", f"It is the host's AINIC bundle, like {BUNDLE_WITHOUT_HOST}.")
    )


STAGES: dict[str, Maker] = {"ainic": ainic}
