"""Amazon's EFA software for the image. NCCL cannot drive EFA without its plugin."""

from railup.stacks.efa import tables
from railup.stacks.facts import Configuration, Unsupported, numbers_in
from railup.stacks.image import ImageFacts, NicImage
from railup.stacks.recipe import mirror
from railup.stacks.stage import File, Stage, is_given

NEWEST_UBUNTU = "24.04"  # that the plugin's makers list


class EfaImage(NicImage):
    names = ("efa",)

    def choose(self, facts: ImageFacts) -> str:
        """Without GPUs, the distribution's libfabric is enough."""
        wanted = facts.settings["railup_nic_driver"] == "efa" or is_given(facts, "nic") or self.is_needed(facts)
        return "efa" if wanted else "inbox"

    def is_needed(self, facts: ImageFacts) -> bool:
        """Whether the image is for NCCL."""
        return bool(facts.settings["railup_image_gpu"] == "cuda" or (facts.host and facts.host.pci("10de", "03")))

    def stage(self, facts: ImageFacts, name: str) -> Stage:
        version, like_host = version_of(facts), _is_like_host(facts)
        address = f"{mirror(facts, 'efa')}/aws-efa-installer-{version or 'VERSION'}.tar.gz"
        source = (like_host and facts.settings["railup_nic_file"]) or (address if version else None)
        sha256 = (like_host and facts.settings["railup_nic_file_sha256"]) or tables.checksum_of(version)
        archive = File("nic", "aws-efa-installer.tar.gz", f"Amazon's EFA installer, {address}", source, sha256)
        number = version if numbers_in(version or "") else None  # Amazon also serves `latest`
        has_plugin = not number or tables.PLUGIN.covers(number)
        if self.is_needed(facts) and not has_plugin and not may_bring_own_plugin(facts):
            evidence = f"The EFA installer {version} has no plugin, without which NCCL cannot use EFA."
            raise Unsupported(evidence, f"Set railup_image_nic_version to {tables.DEFAULT}.", "net-plugin-missing")
        parts = {"flags": tables.ngc_flags(number) if number else None, "plugin": self.is_needed(facts) and has_plugin}
        newest_ubuntu = NEWEST_UBUNTU if self.is_needed(facts) else None
        return Stage(name, "efa/efa.j2", parts=parts, files=[archive], newest_ubuntu=newest_ubuntu)


def version_of(facts: Configuration) -> str | None:
    """None if the operator's archive does not tell."""
    if _is_like_host(facts):
        named, source = facts.settings["railup_nic_driver_version"], facts.settings["railup_nic_file"]
    else:
        named, source = facts.settings["railup_image_nic_version"], None
    source = facts.settings["railup_image_files"].get("nic", {}).get("source") or source
    return named or (tables.version_in(source) if source else tables.DEFAULT)


def may_bring_own_plugin(facts: Configuration) -> bool:
    return any(facts.settings[name] for name in ("railup_image", "railup_image_base", "railup_image_steps"))


def _is_like_host(facts: Configuration) -> bool:
    """One archive serves every distribution, so the host's is used where it has one."""
    return facts.settings["railup_nic_driver"] == "efa" and not facts.settings["railup_image_nic_version"]
