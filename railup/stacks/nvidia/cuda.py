"""Which CUDA release runs on which driver and GPU."""

import re
from dataclasses import dataclass

from railup.stacks.facts import Facts, Unsupported, numbers_in
from railup.stacks.nvidia import driver
from railup.stacks.nvidia.tables import BRANCHES, CUDA_MAJORS, CUDAS, Release

FIRST_HOPPER, PAST_HOPPER = 0x2300, 0x2400
FIRST_FOR_BLACKWELL, FIRST_FOR_HOPPER, FIRST_WITHOUT_VOLTA = (12, 8), (11, 8), (13, 0)


@dataclass(frozen=True)
class Driver:
    """What decides whether a CUDA runs on a host."""

    branch: int
    devices: list[int]  # the GPUs' PCI ids
    data_centre: bool

    @classmethod
    def of(cls, facts: Facts) -> "Driver":
        """As it will be once the host is provisioned."""
        usual = str(driver.default_branch(facts))
        version = (
            facts.settings["railup_nvidia_branch"] or driver.on_disk(facts) or facts.modules.get("nvidia") or usual
        )
        gpus = driver.find_gpus(facts)
        # Cards with no display output are 3D controllers.
        is_3d = all(gpu["class"].startswith("0302") for gpu in gpus)
        return cls(numbers_in(version)[0], sorted({int(gpu["device"], 16) for gpu in gpus}), is_3d)

    @property
    def has_blackwell(self) -> bool:
        return any(device >= driver.FIRST_BLACKWELL for device in self.devices)

    @property
    def has_hopper(self) -> bool:
        return any(FIRST_HOPPER <= device < PAST_HOPPER for device in self.devices)

    def gpu_objection(self, cuda: Release) -> str | None:
        if self.has_blackwell and cuda < FIRST_FOR_BLACKWELL:
            return "Blackwell GPUs need 12.8 or later"
        if self.has_hopper and cuda < FIRST_FOR_HOPPER:
            return "Hopper GPUs need 11.8 or later"
        if cuda >= FIRST_WITHOUT_VOLTA and any(device < driver.FIRST_TURING for device in self.devices):
            return "GPUs older than Turing need 12 or earlier"
        return None


def release_in(name: str, environment: dict[str, str]) -> Release | None:
    """From what the image says of itself, or else from its name."""
    stated = re.match(r"(\d+)\.(\d+)", environment.get("CUDA_VERSION", ""))
    required = re.search(r"cuda>=(\d+)\.(\d+)", environment.get("NVIDIA_REQUIRE_CUDA", ""))
    found = stated or required or re.search(r"cuda:?(1\d)\.(\d+)", name.rpartition("/")[2])
    return (int(found[1]), int(found[2])) if found else None


def judge(host: Driver, name: str, environment: dict[str, str]) -> str | None:
    """How the image's CUDA runs on the host, in words; None if the image does not show that it has any."""
    cuda = release_in(name, environment)
    if not cuda:
        return None
    subject, major = f"CUDA {cuda[0]}.{cuda[1]}", CUDA_MAJORS.get(cuda[0])
    if objection := host.gpu_objection(cuda):
        raise Unsupported(f"{name} has {subject}, and {objection}.", "Choose an image with such a CUDA.")
    if _is_native(host.branch, cuda):
        return f"{subject} runs on the driver of branch {host.branch}"
    if major and host.branch >= major.first_branch:
        doubt = "" if cuda in CUDAS else " at least: railup does not know which driver this release came with"
        return f"{subject} runs on branch {host.branch} by minor-version compatibility{doubt}"
    if not major and host.branch > max(BRANCHES):
        return f"{subject} and branch {host.branch} are both newer than railup's tables, and were not judged"
    # NVIDIA's images list the branches that their own compatibility package serves.
    listed = [int(branch) for branch in re.findall(r"driver>=(\d+),", environment.get("NVIDIA_REQUIRE_CUDA", ""))]
    may_have_package = not environment or "_CUDA_COMPAT_PATH" in environment
    usual = major.forward if major and may_have_package else ()
    if host.data_centre and host.branch in (listed or usual):
        return f"{subject} runs on branch {host.branch} by forward compatibility"
    needed = f"{major.first_branch} or later" if major else f"later than {max(BRANCHES)}"
    raise Unsupported(
        f"{name} has {subject}, which needs the driver {needed}. The host has branch {host.branch}, "
        "which neither minor-version nor forward compatibility serves.",
        f"Choose an image with an older CUDA, or set railup_nvidia_branch to {needed}.",
        "cuda-driver-too-old",
    )


def _is_native(branch: int, cuda: Release) -> bool:
    """Whether the driver came with this release or a later one."""
    return cuda < min(CUDAS) or any(release >= cuda and row.branch <= branch for release, row in CUDAS.items())
