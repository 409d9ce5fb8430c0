"""Choose a recipe's pieces, from the settings and from what the hosts have."""

import re
from dataclasses import dataclass, replace

from railup import settings, stacks
from railup.plan.image import names
from railup.plan.image.context import ImageRecipe, Mpi
from railup.stacks import stage
from railup.stacks.facts import Unsupported
from railup.stacks.image import GpuImage, ImageFacts, NicImage
from railup.stacks.stage import File, Stage

PLAIN_BASE = "debian:12"
DISTRIBUTIONS = r"https?://([a-z0-9.-]*archive|security|ports)\.ubuntu\.com|https?://(deb|security)\.debian\.org"
MPI_VERSION = "4.1.8"
MPI_CHECKSUMS = {
    "4.1.4": "92912e175fd1234368c8730c03f4996fe5942e7479bb1d10059405e7f2b3930d",
    "4.1.6": "f740994485516deb63b5311af122c265179f5328a0d857a567b85db00b11e415",
    "4.1.8": "466f68e3132a1dc02710cc2011fafced8336d98359fa2dae4dddcfd5719f12a9",
    "5.0.8": "53131e1a57e7270f645707f8b0b65ba56048f5b5ac3f68faabed3eb0d710e449",
}
OWN_FILES = ("image", "mpi", "nic", "tests")  # the other keys of railup_image_files are extra files


@dataclass(frozen=True)
class Subject:
    """What an image is chosen for."""

    facts: ImageFacts
    gpu: GpuImage | None = None  # of the host's stacks
    nic: NicImage | None = None
    is_running: bool = False  # the cluster's container is there


def choose(subject: Subject) -> ImageRecipe:
    facts, wanted = subject.facts, subject.facts.settings["railup_image_gpu"]
    vendor = subject.gpu if wanted == "auto" else stacks.gpu_images().get(wanted)
    nic = _nic(subject, replace(facts, base=_base(subject, vendor, Stage.inbox())))
    base = _base(subject, vendor, nic)
    gpu = _with_given_files(facts, vendor.stage(replace(facts, base=base))) if vendor else None
    if gpu:
        gpu.optional = wanted == "auto" and bool(facts.settings["railup_image_base"])
    taken = {*OWN_FILES, *(file.key for file in nic.files + (gpu.files if gpu else []))}
    extras = [File(name, name, f"The extra file {name}") for name in facts.settings["railup_image_files"]]
    return ImageRecipe(
        *(base, _mpi(facts), gpu, nic, _mirrors(facts, base, vendor)),
        packages=facts.settings["railup_image_packages"],
        extra_files=[File.chosen(facts, file) for file in extras if file.key not in taken],
        steps=facts.settings["railup_image_steps"],
    )


def _base(subject: Subject, vendor: GpuImage | None, nic: Stage) -> str:
    base = subject.facts.settings["railup_image_base"]
    if not base and vendor:
        base = vendor.default_base(replace(subject.facts, newest_ubuntu=nic.newest_ubuntu))
    elif not base and nic.name != "inbox":
        base = f"ubuntu:{nic.newest_ubuntu or '22.04'}"  # what the NICs' vendors all build for
    elif not base and subject.nic:
        base = subject.nic.plain_base(subject.facts)
    return names.at_registry(base or PLAIN_BASE, subject.facts.settings["railup_image_registry"])


def _nic(subject: Subject, facts: ImageFacts) -> Stage:
    wanted, vendor = facts.settings["railup_image_nic"], subject.nic
    if wanted not in ("auto", "inbox"):
        return _with_given_files(facts, stacks.nic_images()[wanted].stage(facts, wanted))
    if wanted == "inbox" or not vendor:
        return Stage.inbox()
    name = vendor.choose(facts)
    may_have_provider = (subject.is_running and not vendor.is_needed(facts)) or bool(
        facts.settings["railup_image_base"]
    )
    if name == "inbox":
        return vendor.inbox(facts, may_have_provider)
    try:
        chosen = _with_given_files(facts, vendor.stage(facts, name))
        lacking = next((lack(file) for file in chosen.files if not file.is_settled), None)
    except Unsupported as refusal:
        lacking = refusal
        if not may_have_provider:
            raise
    else:
        if not lacking or not may_have_provider:
            return chosen
    # A running member, or a base of the user's, may work as it is. The proof fails it if its rails do not show.
    plain = Stage.inbox()
    evidence = f"The image goes without its {name} stage. {lacking.finding.evidence}"
    plain.advice.append(("image-stage-left-out", evidence, lacking.finding.fix))
    return plain


def _with_given_files(facts: ImageFacts, made: Stage) -> Stage:
    return replace(made, files=[File.chosen(facts, file) for file in made.files])


def lack(file: File) -> Unsupported:
    """Ask the operator for a file, or for its checksum."""
    entry = f"{file.key}: {{{'' if file.source else 'source: PATH, '}sha256: CHECKSUM}}"
    where = "" if file.source else " PATH is on the controller, or is host:PATH or an address."
    return Unsupported(
        f"The image needs {'the checksum of ' if file.source else ''}this file: {file.about}.",
        f"Set railup_image_files to {{{entry}}}.{where}",
        "setting-needed",
    )


def _mpi(facts: ImageFacts) -> Mpi:
    kind, version = facts.settings["railup_image_mpi"], facts.settings["railup_image_mpi_version"]
    if version or stage.is_given(facts, "mpi"):
        if kind in ("base", "package"):
            cause = f"railup_image_mpi is {kind}, and a version or a file of Open MPI is set too."
            raise Unsupported(cause, "Those are for a build from source: unset one or the other.", "bad-input")
        kind = "source"
    if kind in ("base", "package"):
        return Mpi(kind, None)
    version = version or MPI_VERSION
    folder = f"{str(facts.settings['railup_image_mpi_mirror']).rstrip('/')}/v{version.rpartition('.')[0]}"
    address = f"{folder}/openmpi-{version}.tar.bz2"
    archive = File("mpi", "openmpi.tar.bz2", f"Open MPI's source, {address}", address, MPI_CHECKSUMS.get(version))
    return Mpi(kind, File.chosen(facts, archive))


def _mirrors(facts: ImageFacts, base: str, gpu: GpuImage | None) -> dict[str, str]:
    mirrors = {DISTRIBUTIONS: facts.settings["railup_image_apt_mirror"] or ""}
    if mirrors[DISTRIBUTIONS].startswith("https:") and re.match(r"(.*/)?(debian|ubuntu):", base):
        cause = f"railup_image_apt_mirror uses HTTPS, and {base} has no certificates until it has reached a mirror."
        raise Unsupported(cause, "Use its http:// address; apt checks the packages' signatures.", "bad-input")
    if gpu and gpu.repository:
        pattern, setting = gpu.repository
        address = facts.setting(setting.removeprefix(settings.PREFIX))
        mirrors[pattern] = address if address != settings.catalogue()[setting]["default"] else ""
    return {pattern: address.rstrip("/") for pattern, address in mirrors.items() if address}
