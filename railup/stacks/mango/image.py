"""Mango's rdma-core for the image. No distribution has a provider for BoostX."""

from railup.stacks.facts import Facts
from railup.stacks.image import ImageFacts, NicImage
from railup.stacks.stage import File, Stage


class MangoImage(NicImage):
    names = ("mango",)

    def stage(self, facts: ImageFacts, name: str) -> Stage:
        """The package that gave the host its driver serves the image too, so the base follows the host's release."""
        of_host = facts.settings["railup_nic_file"], facts.settings["railup_nic_file_sha256"]
        package = File("nic", "mango-repo-rdma.deb", "Mango's mango-repo-rdma_VERSION_amd64.deb", *of_host)
        return Stage(name, "mango/mango.j2", files=[package], newest_ubuntu=_ubuntu(facts.host))


def _ubuntu(host: Facts | None) -> str:
    """Mango's guide shows only 22.04, which Debian 12 is nearest to."""
    is_later = host and (host.os, host.release) in (
        ("ubuntu", "24.04"),
        ("ubuntu", "26.04"),
        ("debian", "13"),
    )
    return "24.04" if is_later else "22.04"
