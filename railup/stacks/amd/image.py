"""The image's collective stage for AMD: ROCm, RCCL and rccl-tests."""

from collections.abc import Iterator

from railup import stacks
from railup.stacks.amd import tables
from railup.stacks.amd.driver import find_gpus
from railup.stacks.amd.tables import RocmBase, Version
from railup.stacks.facts import Facts, numbers_in
from railup.stacks.image import GB, GpuImage, ImageFacts, ImageSizes
from railup.stacks.stage import Advice, Stage, tests_source

TESTS_COMMIT = "40b1b17901370a7880d4a56854b5361c89f8d324"  # rccl-tests has no releases


class RocmImage(GpuImage):
    """A ROCm and a driver outside AMD's matrix are untested rather than broken, so the stage only warns of them."""

    name = "rocm"
    runtime = "ROCm"
    sizes = ImageSizes(10 * GB, 4 * GB)
    words = ("rocm",)
    repository = (r"https?://repo\.radeon\.com", "railup_amd_mirror")
    targets = (r"gfx[\da-f]+", "gfx942")

    def default_base(self, facts: ImageFacts) -> str:
        return _base_for(facts.peers, facts.newest_ubuntu, facts.kept)

    def stage(self, facts: ImageFacts) -> Stage:
        release = tables.rocm_in(facts.base)
        parts = {
            "rccl": facts.settings["railup_image_nccl_version"],
            "revision": facts.settings["railup_image_tests_version"] or TESTS_COMMIT,
            "targets": facts.settings["railup_image_gpu_targets"] or (_targets(facts.host) if facts.host else []),
            "may_be_wheels": not release or release >= tables.WHEELS.release,
        }
        advice = list(_advice(facts.host, facts.base, release)) if release and facts.host else []
        stage = Stage(self.name, "amd/rocm.j2", parts=parts, bases="rocm", advice=advice)
        return tests_source(facts, stage, "ROCm/rccl-tests")


def _base_for(hosts: list[Facts], newest_ubuntu: str | None, kept: list[str]) -> str:
    """The one that members run, while it suits; else the newest that is no later than the oldest driver."""
    ubuntu = "22.04" if newest_ubuntu and newest_ubuntu < "24.04" else "24.04"
    drivers = [driver for facts in hosts if (driver := _driver(facts))]
    for_gpus = [row for row in tables.BASES if all(_release(row) >= _oldest_for_gpus(facts) for facts in hosts)]
    suiting = [row for row in for_gpus if all(_serves(row, driver) for driver in drivers)] or for_gpus
    if any(map(_has_pollara, hosts)):
        suiting = [row for row in suiting if _release(row) >= tables.AINIC_TRANSPORT.release] or suiting
    names = {row: f"rocm/dev-ubuntu-{ubuntu}:{row.release}-complete" for row in suiting}
    running = [row for row in suiting if any(base.endswith(names[row]) for base in kept)]
    no_later = [row for row in suiting if all(row.came_with <= driver for driver in drivers)]
    return names[(running or no_later or suiting[-1:])[0]]


def _advice(facts: Facts, base: str, release: Version) -> Iterator[Advice]:
    driver, suiting = _driver(facts), _base_for([facts], None, [])
    fix = f"Unset railup_image_base, or use one with the ROCm of {suiting}."
    if suiting in base or not facts.settings["railup_image_base"]:
        fix = f"Give every host amdgpu {tables.DRIVERS[0].version} or later."
    row = next((row for row in tables.BASES if _release(row)[:2] == release[:2]), None)
    if release < (oldest := _oldest_for_gpus(facts)):
        yield "rocm-unsuited", f"The GPUs need ROCm {_text(oldest)} or later, and the base is {base}.", fix
    elif row and driver and not _serves(row, driver):
        yield "rocm-unsuited", f"AMD does not support the ROCm of {base} on the amdgpu module {_text(driver)}.", fix
    elif _has_pollara(facts) and release < (first := tables.AINIC_TRANSPORT.release):
        evidence = f"RCCL has AMD's transport for Pollara from ROCm {_text(first)}. In {base} it uses plain verbs"
        yield "rocm-unsuited", f"{evidence}, unless NCCL_NET_PLUGIN names AMD's plugin.", fix


def _driver(facts: Facts) -> Version:
    """The kernel's own amdgpu states no version, and neither does one that is yet to be installed."""
    stated = facts.modules.get("amdgpu") or facts.system["modules_on_disk"].get("amdgpu") or ""
    return tuple(numbers_in(stated)[:2])


def _serves(row: RocmBase, driver: Version) -> bool:
    return row.oldest_driver <= driver <= (row.newest_driver or driver)


def _release(row: RocmBase) -> Version:
    return tuple(numbers_in(row.release))


def _text(version: Version) -> str:
    return ".".join(map(str, version))


def _oldest_for_gpus(facts: Facts) -> Version:
    targets = _targets(facts)
    return max((row.oldest_rocm for row in tables.MODELS if row.target in targets), default=())


def _has_pollara(facts: Facts) -> bool:
    pollara = stacks.nics()["ainic"]
    has_ports = any(map(pollara.owns, facts.survey["rdma"]["ports"]))
    return facts.settings["railup_nic"] in ("auto", "ainic") and bool(has_ports or pollara.find(facts))


def _targets(facts: Facts) -> list[str]:
    """With a GPU that is not listed, the tests are built for all that their Makefile knows."""
    devices = {gpu["device"] for gpu in find_gpus(facts)}
    targets = {device: row.target for row in tables.MODELS for device in row.names}
    return sorted({targets[device] for device in devices}) if devices <= targets.keys() else []
