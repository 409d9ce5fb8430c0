"""The image's collective stage for NVIDIA: CUDA, NCCL and nccl-tests."""

import re
from dataclasses import asdict

from railup.stacks.facts import Facts, Unsupported, numbers_in
from railup.stacks.image import GB, DriverFigures, GpuImage, ImageFacts, ImageSizes
from railup.stacks.nvidia import cuda, tables
from railup.stacks.nvidia.cuda import Driver
from railup.stacks.stage import Stage, tests_source

USUAL_WITHOUT_HOST = Driver(570, [], data_centre=True)
TESTS_RELEASE, TESTS_COMMIT = "2.17.9", "2535da805b34e96d1dc08be66289be1a6d57f5ad"
TESTS_COMMIT_BEFORE_CUDA_12 = "97ee0985165722717d340f1adb7c162bc8a7491d"  # still C++11
FIRST_TESTS_FOR_CUDA_13, FIRST_TESTS_FOR_HOPPER = [2, 17], [2, 13, 13]


class CudaImage(GpuImage):
    name = "cuda"
    runtime = variables = "CUDA"
    sizes = ImageSizes(6 * GB, 4 * GB)
    words = ("cuda", "nvcr.io")
    repository = (r"https?://developer\.download\.nvidia\.com/compute/cuda/repos", "railup_nvidia_mirror")
    targets = (r"sm_\d+[a-z]?", "sm_90")

    def default_base(self, facts: ImageFacts) -> str:
        """One for all hosts, as their NCCLs must match. One that members already run is `kept` while it suits."""
        drivers = [Driver.of(host) for host in facts.peers] or [USUAL_WITHOUT_HOST]
        offers = [
            (f"nvidia/cuda:{version}-devel-ubuntu{ubuntu}", release)
            for version, ubuntus, _ in tables.BASES
            for ubuntu in ubuntus
            if (release := cuda.release_in(f"cuda:{version}", {})) and ubuntu <= (facts.newest_ubuntu or ubuntu)
        ]
        usable = [(name, release) for name, release in offers if not any(one.gpu_objection(release) for one in drivers)]
        native = [
            name for name, release in usable if all(one.branch >= tables.CUDAS[release].branch for one in drivers)
        ]
        in_use = [name for name in native if any(base.endswith(name) for base in facts.kept)]
        return next(iter(in_use + native), (usable or offers)[-1][0])

    def stage(self, facts: ImageFacts) -> Stage:
        pin, nccl = facts.settings["railup_image_tests_version"], facts.settings["railup_image_nccl_version"]
        result = tests_source(facts, Stage(self.name, "nvidia/cuda.j2", bases="cuda|nvidia"), "NVIDIA/nccl-tests")
        by_cuda = not pin and not result.files
        release = pin.removeprefix("v") if pin and re.fullmatch(r"v?\d+\.\d+\.\d+", pin) else None
        usual = f"{TESTS_RELEASE}, or an earlier one for CUDA 11"
        result.parts = {
            "nccl": nccl and (nccl if "+" in nccl else f"{nccl.partition('-')[0]}-*+cuda$cuda"),
            "about": f"nccl-tests {pin or (usual if by_cuda else '')}".strip(),
            "by_cuda": [TESTS_COMMIT_BEFORE_CUDA_12, TESTS_COMMIT] if by_cuda else None,
            "revision": "$revision" if by_cuda else _revision(pin, release),
            "targets": [name.removeprefix("sm_") for name in facts.settings["railup_image_gpu_targets"]],
        }
        if release:
            _suit_release(result, facts, release, facts.base)
        return result

    def driver_of(self, facts: Facts) -> DriverFigures:
        return asdict(Driver.of(facts))

    def judge(self, driver: DriverFigures, name: str, environment: dict[str, str]) -> str | None:
        return cuda.judge(Driver(**driver), name, environment)

    def judge_library(self, driver: DriverFigures, version: str, environment: dict[str, str]) -> None:
        if built_for := re.search(r"\+cuda([\d.]+)", version):
            self.judge(driver, f"Its {version}", environment | {"CUDA_VERSION": built_for[1]})

    def explain_refusal(self, said: str) -> Unsupported | None:
        if "unsatisfied condition" not in said:
            return None
        return Unsupported(f"No container starts: {said}", "Use an image with an older CUDA.", "cuda-driver-too-old")


def _revision(pin: str | None, release: str | None) -> str | None:
    return TESTS_COMMIT if release == TESTS_RELEASE else f"v{release}" if release else pin


def _suit_release(result: Stage, facts: ImageFacts, release: str, base: str) -> None:
    if numbers_in(release) < FIRST_TESTS_FOR_CUDA_13 and (cuda.release_in(base, {}) or (0, 0)) >= (13, 0):
        fix = "Leave railup_image_tests_version unset, or choose a base with CUDA 12."
        raise Unsupported(f"nccl-tests {release} does not build with the CUDA 13 of {base}.", fix)
    if facts.host and numbers_in(release) < FIRST_TESTS_FOR_HOPPER and not result.parts["targets"]:
        host = Driver.of(facts.host)
        result.parts["targets"] = ["90"] * host.has_hopper + ["100", "120"] * host.has_blackwell
    if result.repositories and release != TESTS_RELEASE:
        evidence = f"nccl-tests {release} is fetched by its tag, which no checksum covers."
        result.advice.append(("source-unpinned", evidence, "Make railup_image_tests_version that tag's commit."))
