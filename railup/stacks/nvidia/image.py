"""The image's collective stage for NVIDIA: CUDA, NCCL and nccl-tests."""

import re
from dataclasses import asdict
from typing import Any

from railup.stacks.facts import Facts, Unsupported, numbers_in
from railup.stacks.nvidia import cuda, tables
from railup.stacks.nvidia.cuda import Driver
from railup.stacks.stage import Stage, tests_source

NAME = "cuda"
USUAL_WITHOUT_HOST = Driver(570, [], data_centre=True)
TESTS_RELEASE, TESTS_COMMIT = "2.17.9", "2535da805b34e96d1dc08be66289be1a6d57f5ad"
TESTS_COMMIT_BEFORE_CUDA_12 = "97ee0985165722717d340f1adb7c162bc8a7491d"  # still C++11
FIRST_TESTS_FOR_CUDA_13, FIRST_TESTS_FOR_HOPPER = [2, 17], [2, 13, 13]


def default_base(hosts: list[Facts], newest_ubuntu: str | None, kept: list[str]) -> str:
    """One for all hosts, as their NCCLs must match. One that members already run is `kept` while it suits."""
    drivers = [Driver.of(facts) for facts in hosts] or [USUAL_WITHOUT_HOST]
    offers = [
        (f"nvidia/cuda:{version}-devel-ubuntu{ubuntu}", release)
        for version, ubuntus, _ in tables.BASES
        for ubuntu in ubuntus
        if (release := cuda.release_in(f"cuda:{version}", {})) and ubuntu <= (newest_ubuntu or ubuntu)
    ]
    usable = [(name, release) for name, release in offers if not any(one.gpu_objection(release) for one in drivers)]
    native = [name for name, release in usable if all(one.branch >= tables.CUDAS[release].branch for one in drivers)]
    in_use = [name for name in native if any(base.endswith(name) for base in kept)]
    return next(iter(in_use + native), (usable or offers)[-1][0])


def driver_of(facts: Facts) -> dict[str, Any]:
    return asdict(Driver.of(facts))


def judge(driver: dict[str, Any], name: str, environment: dict[str, str]) -> str | None:
    return cuda.judge(Driver(**driver), name, environment)


def stage(facts: Facts, base: str) -> Stage:
    pin, nccl = facts.settings["railup_image_tests_version"], facts.settings["railup_image_nccl_version"]
    result = tests_source(facts, Stage(NAME, "nvidia/cuda.j2"), "NVIDIA/nccl-tests")
    by_cuda = not pin and not result.files
    release = pin.removeprefix("v") if pin and re.fullmatch(r"v?\d+\.\d+\.\d+", pin) else None
    result.parts = {
        "nccl": nccl and (nccl if "+" in nccl else f"{nccl.partition('-')[0]}-*+cuda$cuda"),
        "about": f"nccl-tests {pin or (TESTS_RELEASE + ', or an earlier one for CUDA 11' if by_cuda else '')}".strip(),
        "by_cuda": [TESTS_COMMIT_BEFORE_CUDA_12, TESTS_COMMIT] if by_cuda else None,
        "revision": "$revision" if by_cuda else _revision(pin, release),
        "targets": [name.removeprefix("sm_") for name in facts.settings["railup_image_gpu_targets"]],
    }
    if release:
        _suit_release(result, facts, release, base)
    return result


def _revision(pin: str | None, release: str | None) -> str | None:
    return TESTS_COMMIT if release == TESTS_RELEASE else f"v{release}" if release else pin


def _suit_release(result: Stage, facts: Facts, release: str, base: str) -> None:
    if numbers_in(release) < FIRST_TESTS_FOR_CUDA_13 and (cuda.release_in(base, {}) or (0, 0)) >= (13, 0):
        fix = "Leave railup_image_tests_version unset, or choose a base with CUDA 12."
        raise Unsupported(f"nccl-tests {release} does not build with the CUDA 13 of {base}.", fix)
    if facts.survey and numbers_in(release) < FIRST_TESTS_FOR_HOPPER and not result.parts["targets"]:
        host = Driver.of(facts)
        result.parts["targets"] = ["90"] * host.has_hopper + ["100", "120"] * host.has_blackwell
    if result.repositories and release != TESTS_RELEASE:
        evidence = f"nccl-tests {release} is fetched by its tag, which no checksum covers."
        result.advice.append(("source-unpinned", evidence, "Make railup_image_tests_version that tag's commit."))
