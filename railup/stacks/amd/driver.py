"""amdgpu-dkms, in the version that suits the host's system and kernels."""

from railup.model.hardware import PciDevice
from railup.stacks.amd import tables
from railup.stacks.facts import Facts, HardwareFacts, Unsupported, numbers_in
from railup.stacks.recipe import Recipe, Repository, mirror

KEY_PATH = "/rocm/rocm.gpg.key"
PCI_VENDOR, INSTINCT_CLASSES = "1002", ("0380", "1200")
KEY_FINGERPRINT = "CA8BB4727A47B4D09B4EE8969386B48A1A693C5C"
KEYRING = "/etc/apt/keyrings/rocm.gpg"
# AMD serves Debian from its Ubuntu tree.
SUITES = {"bookworm": "jammy", "trixie": "noble"}


def find_gpus(facts: HardwareFacts) -> list[PciDevice]:
    """A VGA device is a CPU's or a BMC's graphics, unless the user says that the host has AMD GPUs."""
    instinct = facts.pci(PCI_VENDOR, *INSTINCT_CLASSES)
    return instinct or (facts.pci(PCI_VENDOR, "0300") if facts.settings["railup_gpu"] == "amd" else [])


def install(facts: Facts) -> Recipe:
    facts.only_on("amdgpu-dkms", "ubuntu", "debian", "rhel", arm=False)
    version = _version(facts)
    return Recipe(
        f"amdgpu-dkms {version}",
        repositories=[_repository(facts, version)],
        base=facts.extra_modules("amdgpu"),  # for the helpers that the kernel's own amdgpu comes with
        packages=facts.settings["railup_gpu_packages"] or ["amdgpu-dkms"],
        builds_modules=True,
        dkms=["amdgpu"],
    )


def _repository(facts: Facts, version: str) -> Repository:
    top = mirror(facts, "amd")
    if facts.os == "rhel":
        folder = facts.release if int(facts.release) >= 10 else _release(facts)
        return Repository("amd", f"{top}/amdgpu/{version}/el/{folder}/main/x86_64", top + KEY_PATH, [KEY_FINGERPRINT])
    codename = facts.known_distribution("amdgpu-dkms").codename
    suite = SUITES.get(codename, codename)
    return Repository(
        "amd", f"{top}/amdgpu/{version}/ubuntu", top + KEY_PATH, [KEY_FINGERPRINT], suite, ["main"], KEYRING
    )


def _version(facts: Facts) -> str:
    """DKMS builds for every installed kernel, and one failure stops the package."""
    named, limit = facts.settings["railup_amd_driver_version"], facts.settings["railup_amd_newest_kernel"]
    kernels = sorted({facts.system["kernel"], *facts.system["kernels"]}, key=numbers_in)
    offered = [row for row in tables.DRIVERS if _release(facts) in row.systems.get(facts.os, ())]
    if not named and not offered:
        raise _no_driver(facts)
    suiting = next((row for row in offered if _series(row.newest_kernel) >= _series(kernels[-1])), None)
    version: str = named or (suiting or offered[-1]).version
    limit = limit or _newest_kernel(version)
    if too_new := [kernel for kernel in kernels if _series(kernel) > _series(limit)]:
        evidence = f"amdgpu {version} is known to build up to kernel {limit}, and the host has {', '.join(too_new)}."
        raise Unsupported(evidence, _pair_that_works(suiting, offered), "unsupported-kernel")
    return version


def _release(facts: Facts) -> str:
    """AMD builds for each minor release of RHEL."""
    return str(facts.system["version"] if facts.os == "rhel" else facts.release)


def _series(version: str) -> list[int]:
    return numbers_in(version)[:2]


def _newest_kernel(version: str) -> str:
    """A version that is not in the table builds for as much as the one before it."""
    earlier = [row.newest_kernel for row in tables.DRIVERS if _series(row.version) <= _series(version)]
    return max(earlier, key=_series, default=tables.NEWEST_KERNEL_OF_OLDER_DRIVERS)


def _pair_that_works(suiting: tables.AmdgpuRelease | None, offered: list[tables.AmdgpuRelease]) -> str:
    settings = "railup_amd_driver_version and railup_amd_newest_kernel"
    if suiting:
        return (
            f"Unset {settings}: the host then gets amdgpu {suiting.version}, for kernels up to {suiting.newest_kernel}."
        )
    newest = (offered or tables.DRIVERS)[-1]
    return (
        f"Keep only kernels up to {newest.newest_kernel}, for which amdgpu {newest.version} builds. If AMD has a later"
        f" driver for this kernel, set {settings} to that pair."
    )


def _no_driver(facts: Facts) -> Unsupported:
    pairs = (f"amdgpu {row.version} on {', '.join(row.systems[facts.os])}" for row in tables.DRIVERS)
    return Unsupported(
        f"railup knows no amdgpu-dkms for {facts.system['id']} {facts.system['version']}.",
        f"AMD offers {', and '.join(pairs)}. Move to one of these releases, name a driver for this one in"
        " railup_amd_driver_version, or install it yourself: railup adopts a driver that works.",
        "unsupported-os",
    )
