"""NVIDIA's versions, and which of them go together."""

from datetime import date
from typing import NamedTuple

from railup.stacks.tables import Source

_READ = date(2026, 12, 26)
_LIFE = "https://docs.nvidia.com/datacenter/tesla/drivers/{}supported-drivers-and-cuda-toolkit-versions.html"
_LIFE_580, _LIFE_615, _LIFE_620 = (Source(_LIFE.format(edition), _READ) for edition in ("", "615/", "620/"))
_MATRIX = Source("NVIDIA/gpu-driver-container: .github/image-matrix.json", _READ)
_REPOSITORIES = "https://developer.download.nvidia.com/compute/cuda/repos"

Release = tuple[int, int]
Month = tuple[int, int]

# The PCI ids of GPUs that are part of the processor, as DGX Spark's GB10 is. They have no GPUDirect RDMA.
ON_THE_CHIP = ("2e12",)


class Branch(NamedTuple):
    last_month: Month | None  # of its support; None if NVIDIA names none
    source: Source


# An older branch that has no row has ended: NVIDIA lists only those that it maintains.
BRANCHES = {
    535: Branch((2026, 6), _LIFE_615),
    570: Branch((2026, 2), _LIFE_580),
    580: Branch((2028, 6), _LIFE_620),
    595: Branch((2027, 3), _LIFE_620),
    610: Branch((2026, 8), _LIFE_615),
    615: Branch(None, _MATRIX),
    620: Branch((2029, 9), _LIFE_620),
}


class Key(NamedTuple):
    file: str  # in the repository's own folder
    fingerprint: str
    source: Source


# NVIDIA signs each new system's repository with a key of its own. These are as others who fetched them quote them.
_OLD_APT, _OLD_DNF, _DEBIAN_13, _UBUNTU_26, _RHEL_10 = (
    Key(file, fingerprint, Source(f"{_REPOSITORIES}/{folder}/x86_64/{file}, as third parties quote it", _READ))
    for folder, file, fingerprint in (
        ("ubuntu2404", "3bf863cc.pub", "EB693B3035CD5710E231E123A4B469963BF863CC"),
        ("rhel9", "D42D0685.pub", "610C7B14E068A878070DA4E99CD0A493D42D0685"),
        ("debian13", "8793F200.pub", "02182E60104FCDC26EAE1B8597A5D4CB8793F200"),
        ("ubuntu2604", "60DF8A40.pub", "14BAFBC7562AD710CA04E69905FBB6DA60DF8A40"),
        ("rhel10", "CDF6BA43.pub", "327FC5D76A76DC2099AEF71F7ABC4241CDF6BA43"),
    )
)


class Offer(NamedTuple):
    """What NVIDIA's repository has for one system."""

    key: Key
    default: int  # the branch that a bare host gets
    source: Source
    lacks_older: bool = False  # it has no maintained branch before the default
    has_streams: bool = False  # dnf's module streams choose the branch


_STREAMS = Source("https://docs.nvidia.com/datacenter/tesla/driver-installation-guide/620/kernel-modules.html", _READ)
OFFERS = {
    "ubuntu-20.04": Offer(_OLD_APT, 570, Source("inferred: NVIDIA's guide for 580 and later leaves it out", _READ)),
    "ubuntu-22.04": Offer(_OLD_APT, 580, _MATRIX),
    "ubuntu-24.04": Offer(_OLD_APT, 580, _MATRIX),
    "ubuntu-26.04": Offer(_UBUNTU_26, 595, _MATRIX, lacks_older=True),
    "debian-12": Offer(_OLD_APT, 580, Source("https://github.com/NVIDIA/cuda-repo-management/issues/38", _READ)),
    "debian-13": Offer(
        _DEBIAN_13, 595, Source("https://github.com/NVIDIA/cuda-repo-management/issues/38", _READ), lacks_older=True
    ),
    "rhel-8": Offer(_OLD_DNF, 580, _STREAMS, has_streams=True),
    "rhel-9": Offer(_OLD_DNF, 580, _STREAMS, has_streams=True),
    "rhel-10": Offer(_RHEL_10, 580, _STREAMS),
}


class FailedBuild(NamedTuple):
    """A driver that was seen not to build. Earlier drivers and later kernels are taken to fail too."""

    driver: str
    kernel: str
    source: Source
    only_on: str | None = None  # for a kernel whose number hides its backports


_MODULES = "https://github.com/NVIDIA/open-gpu-kernel-modules/issues"
FAILED_BUILDS = (
    FailedBuild("555", "6.17", Source(f"{_MODULES}/1143", _READ)),
    FailedBuild("575", "5.14.0-687", Source(f"{_MODULES}/1176", _READ), only_on="rhel-9"),
    FailedBuild("580.119.02", "7.0", Source("https://github.com/Frogging-Family/nvidia-all/issues/379", _READ)),
)


class Nvlink5(NamedTuple):
    gpus: tuple[str, ...]  # the PCI ids of the boards whose switches Fabric Manager reaches through RDMA
    first_kernel: str
    source: Source


NVLINK5 = Nvlink5(
    ("2901", "3182"), "5.17", Source("https://docs.nvidia.com/datacenter/tesla/fabric-manager-user-guide", _READ)
)


class Cuda(NamedTuple):
    branch: int  # of the driver that it came with
    source: Source


_NOTES = Source("https://docs.nvidia.com/cuda/cuda-toolkit-release-notes, as third parties quote its table", _READ)
CUDAS: dict[Release, Cuda] = {
    (major, minor): Cuda(branch, _NOTES)
    for major, minors in (
        (10, {0: 410, 1: 418, 2: 440}),
        (11, {0: 450, 1: 455, 2: 460, 3: 465, 4: 470, 5: 495, 6: 510, 7: 515, 8: 520}),
        (12, {0: 525, 1: 530, 2: 535, 3: 545, 4: 550, 5: 555, 6: 560, 8: 570, 9: 575}),
        (13, {0: 580, 1: 590, 2: 595, 3: 610}),
    )
    for minor, branch in minors.items()
}


class CudaMajor(NamedTuple):
    first_branch: int  # with minor-version compatibility, any of its releases runs from this branch on
    forward: tuple[int, ...]  # the older branches that its compatibility package serves, on data-centre GPUs
    source: Source


_COMPATIBILITY = Source("https://docs.nvidia.com/deploy/cuda-compatibility", date(2026, 12, 25))
CUDA_MAJORS = {
    10: CudaMajor(410, (), _COMPATIBILITY),
    11: CudaMajor(450, (418, 440), _COMPATIBILITY),
    12: CudaMajor(525, (470,), _COMPATIBILITY),
    13: CudaMajor(580, (535, 550, 565, 570, 575), _COMPATIBILITY),
}


class CudaBase(NamedTuple):
    """A CUDA image. A host gets the newest whose CUDA came with its driver or an earlier one."""

    cuda: str
    ubuntus: tuple[str, ...]  # the releases that NVIDIA offers it on, the newest first
    source: Source


_IMAGES = Source("https://gitlab.com/nvidia/container-images/cuda", date(2026, 12, 25))
BASES = (
    CudaBase("13.0.2", ("24.04", "22.04"), _IMAGES),
    CudaBase("12.8.1", ("24.04", "22.04", "20.04"), _IMAGES),
    CudaBase("12.6.3", ("24.04", "22.04", "20.04"), _IMAGES),
    CudaBase("12.4.1", ("22.04", "20.04"), _IMAGES),
    CudaBase("12.2.2", ("22.04", "20.04"), _IMAGES),
    CudaBase("12.0.1", ("22.04", "20.04"), _IMAGES),
    CudaBase("11.8.0", ("22.04", "20.04"), _IMAGES),
)
