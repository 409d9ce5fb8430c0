"""The image's user space for ConnectX: MLNX_OFED or DOCA. The distribution's serves hosts with either, too."""

import re

from railup.stacks.facts import numbers_in
from railup.stacks.image import ImageFacts, NicImage
from railup.stacks.mellanox import tables
from railup.stacks.recipe import Repository, mirror
from railup.stacks.stage import SYSTEM, File, Stage, is_given, signed

LAST_OFED = "24.10-3.2.5.0"
# For a host's release below each bound: the long-term release for the image, and the newest Ubuntu that it has.
OFED_FOR_HOST = (([5], "4.9-6.0.6.0"), ([5, 9], "5.8-2.0.3.0"))
NEWEST_UBUNTU = (([5, 6], "20.04"), ([24, 4], "22.04"))


class MellanoxImage(NicImage):
    names = ("mlnx-ofed", "doca")
    with_ofed = ("mlnx-ofed",)

    def choose(self, facts: ImageFacts) -> str:
        if (facts.host and "doca-ofed" in facts.host.packages) or facts.settings["railup_nic_driver"] == "doca":
            return "doca" if "ubuntu" in facts.base else "inbox"
        return "mlnx-ofed" if _ofed_of_host(facts) and is_given(facts, "nic") else "inbox"

    def stage(self, facts: ImageFacts, name: str) -> Stage:
        return _doca(facts) if name == "doca" else _mlnx_ofed(facts)


def _mlnx_ofed(facts: ImageFacts) -> Stage:
    version = str(facts.settings["railup_image_nic_version"] or _ofed_for(_ofed_of_host(facts))).removesuffix("-LTS")
    name = f"MLNX_OFED_LINUX-{version}-{SYSTEM}-$(uname -m).tgz"
    folder = f"{mirror(facts, 'mlnx_ofed')}/MLNX_OFED-{version}"
    about = f"MLNX_OFED {version} for the base's system, from {folder}/"
    archive = File("nic", "MLNX_OFED_LINUX.tgz", about, f"{folder}/{name}")
    newest = next((ubuntu for bound, ubuntu in NEWEST_UBUNTU if numbers_in(version) < bound), None)
    return Stage(
        "mlnx-ofed", "mellanox/mlnx_ofed.j2", parts={"version": version}, files=[archive], newest_ubuntu=newest
    )


def _doca(facts: ImageFacts) -> Stage:
    top, version = mirror(facts, "doca"), facts.settings["railup_image_nic_version"] or _doca_for(facts)
    uri = f"{top}/{version}/{SYSTEM}/$(uname -m | sed s/aarch64/arm64-sbsa/)"
    key = f"{top}/public_keys/{tables.DOCA_KEY_FILES['apt']}"
    repository = signed(facts, Repository("doca", uri, key, [tables.DOCA_KEY], "./"))
    return Stage("doca", "mellanox/doca.j2", parts={"version": version, "repository": repository}, keys=[repository])


def _doca_for(facts: ImageFacts) -> str:
    """The host's own, where railup installs or installed that."""
    if facts.settings["railup_nic_driver"] != "doca":
        return tables.DOCA_FOR_IMAGES.version
    if pin := facts.settings["railup_nic_driver_version"]:
        return str(pin)
    host = facts.host
    usual = tables.DOCA[host.distribution.name].version if host and host.distribution else None
    is_usual = host and usual and host.packages.get("doca-ofed", usual).partition("-")[0] == usual
    return usual if usual and is_usual else tables.DOCA_FOR_IMAGES.version


def _ofed_of_host(facts: ImageFacts) -> str | None:
    if facts.settings["railup_nic_driver"] == "mlnx-ofed" and facts.settings["railup_nic_driver_version"]:
        return str(facts.settings["railup_nic_driver_version"])
    found = re.match(r"MLNX_OFED_LINUX-([\d.]+-[\d.]+)", (facts.host and facts.host.survey["rdma"]["ofed"]) or "")
    return found[1] if found else None


def _ofed_for(of_host: str | None) -> str:
    if not of_host:
        return LAST_OFED
    return next((release for bound, release in OFED_FOR_HOST if numbers_in(of_host) < bound), of_host)
