"""Mango's rdma-core for the image. No distribution has a provider for BoostX."""

from railup.stacks.facts import Facts
from railup.stacks.stage import File, Maker, Stage


def choose(facts: Facts, base: str) -> str:
    return "mango"


def mango(facts: Facts) -> Stage:
    """The package that gave the host its driver serves the image too, so the base follows the host's release."""
    of_host = facts.settings["railup_nic_file"], facts.settings["railup_nic_file_sha256"]
    package = File("nic", "mango-repo-rdma.deb", "Mango's mango-repo-rdma_VERSION_amd64.deb", *of_host)
    return Stage("mango", "mango/mango.j2", files=[File.chosen(facts, package)], newest_ubuntu=_ubuntu(facts))


def _ubuntu(facts: Facts) -> str:
    """Mango's guide shows only 22.04, which Debian 12 is nearest to."""
    is_later = facts.survey and (facts.os, facts.release) in (
        ("ubuntu", "24.04"),
        ("ubuntu", "26.04"),
        ("debian", "13"),
    )
    return "24.04" if is_later else "22.04"


STAGES: dict[str, Maker] = {"mango": mango}
