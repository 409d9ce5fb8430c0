"""The amdgpu that a host gets, and the ROCm base that goes with its driver, GPUs and NICs."""

import re
import subprocess

import pytest
from support.amd_hosts import AmdTree, warnings
from support.repositories import write
from support.surveys import ids, plan

from railup.stacks.amd import image, tables
from railup.stacks.image import ImageFacts

NOBLE = ("ubuntu", "24.04")


@pytest.fixture
def bare(tmp_path):
    def make(system, *kernels, **settings):
        host = AmdTree(tmp_path, None, kernel=kernels[0]).host(system=system, **settings)
        host.survey["system"] |= {"modules": {}, "kernels": list(kernels), "has_headers": True}
        host.survey["vendors"]["amd"]["has_kfd"] = False
        plan(host)
        return host

    return make


@pytest.mark.parametrize(
    ("system", "kernels", "given", "place"),
    [
        (("ubuntu", "22.04"), ["5.15.0-119-generic"], {}, "30.30.3/ubuntu jammy"),
        (NOBLE, ["6.17.0-5-generic"], {}, "30.30.3/ubuntu noble"),
        (NOBLE, ["6.8.0-90-generic", "7.0.0-28-generic"], {}, "31.40.1/ubuntu noble"),
        (("ubuntu", "26.04"), ["7.0.0-28-generic"], {}, "31.40.1/ubuntu resolute"),
        (("debian", "13"), ["6.12.48+deb13-amd64"], {}, "30.30.3/ubuntu noble"),
        (("rocky", "9.6"), ["5.14.0-570.el9.x86_64"], {}, "30.30.3/el/9.6/main/x86_64"),
        (("rocky", "9.8"), ["5.14.0-687.el9.x86_64"], {}, "31.40.1/el/9.8/main/x86_64"),
        (("almalinux", "10.2"), ["6.12.0-211.el10.x86_64"], {}, "31.40.1/el/10/main/x86_64"),
        (NOBLE, ["6.8.0-90-generic"], {"amd_driver_version": "30.20"}, "30.20/ubuntu noble"),
        (NOBLE, ["7.0.0-28-generic"], {"amd_driver_version": "31.60"}, "31.60/ubuntu noble"),
        (NOBLE, ["6.17.0-5"], {"amd_driver_version": "30.20.1", "amd_newest_kernel": "6.17"}, "30.20.1/ubuntu noble"),
        (NOBLE, ["7.2.0-5-generic"], {"amd_newest_kernel": "7.2"}, "31.40.1/ubuntu noble"),
        (("ubuntu", "20.04"), ["5.4.0-200-generic"], {"amd_driver_version": "6.3.4"}, "6.3.4/ubuntu focal"),
    ],
)
def test_the_driver_suits_the_system_and_every_installed_kernel(bare, system, kernels, given, place):
    host = bare(system, *kernels, **given)
    assert ids(host) == []
    [repository] = host.steps["gpu_driver"]["repositories"]
    assert f"{repository['uri']} {repository['suite']}".strip() == f"https://repo.radeon.com/amdgpu/{place}"


@pytest.mark.parametrize(
    ("system", "kernels", "given", "id", "fix"),
    [
        (NOBLE, ["6.8.0-90", "7.2.0-5"], {}, "unsupported-kernel", "up to 7.0, for which amdgpu 31.40.1"),
        (NOBLE, ["6.17.0-5"], {"amd_driver_version": "30.20"}, "unsupported-kernel", "30.30.3, for kernels up to 6.17"),
        (NOBLE, ["6.17.0-5"], {"amd_newest_kernel": "6.14"}, "unsupported-kernel", "30.30.3, for kernels up to 6.17"),
        (("ubuntu", "20.04"), ["5.4.0-200"], {}, "unsupported-os", "30.30.3 on 22.04, 24.04"),
        (("rocky", "10.3"), ["6.12.0-250"], {}, "unsupported-os", "31.40.1 on 8.10, 9.4, 9.6, 9.8, 10.0, 10.2"),
    ],
)
def test_a_refusal_names_a_pair_that_works(bare, system, kernels, given, id, fix):
    [finding] = [finding for finding in bare(system, *kernels, **given).findings if finding.severity == "error"]
    assert (finding.id, fix in finding.fix) == (id, True)


def test_a_driver_that_works_is_adopted_where_amd_offers_none(tmp_path):
    host = AmdTree(tmp_path, None, kernel="6.12.0-250").host(system=("rocky", "10.3"))
    assert plan(host).go
    assert host.steps["gpu_driver"]["job"] is None


@pytest.mark.parametrize(("kernel", "is_split"), [("6.17.0-5-generic", True), ("7.0.0-28-generic", False)])
def test_the_extra_modules_are_asked_for_only_where_ubuntu_has_them(bare, kernel, is_split):
    assert (f"linux-modules-extra-{kernel}" in bare(NOBLE, kernel).sources["packages"]) == is_split


def hosts_with(tmp_path, drivers, gpu="MI300X", nic=None, **settings):
    trees = (AmdTree(tmp_path / str(n), nic, gpu, modules={"amdgpu": driver}) for n, driver in enumerate(drivers))
    return [tree.host(number, image_nic_version="1.117.5-a-77", **settings) for number, tree in enumerate(trees, 1)]


@pytest.mark.parametrize(
    ("drivers", "gpu", "nic", "running", "release"),
    [
        (["6.16.13"], "MI300X", None, None, "7.2.3"),
        (["6.19.14.31400100", ""], "MI300X", None, None, "7.2.3"),
        (["6.16.6", "6.14.14"], "MI300X", None, None, "7.0.2"),
        (["6.12.12"], "MI300X", None, None, "6.4.4"),
        (["6.8.5"], "MI210", None, None, "6.2.4"),
        (["6.12.12", "6.19.14"], "MI300X", None, None, "7.0.2"),
        (["6.12.12"], "MI355X", None, None, "7.0.2"),
        (["6.14.14"], "MI355X", "ionic", None, "7.2.3"),
        (["6.16.13"], "MI300X", None, "7.0.2", "7.0.2"),
        (["6.19.14"], "MI300X", None, "6.4.4", "7.2.3"),
        (["6.16.13"], "MI355X", "ionic", "7.0.2", "7.2.3"),
    ],
)
def test_the_base_suits_every_driver_and_stays_while_it_does(tmp_path, drivers, gpu, nic, running, release):
    hosts = hosts_with(tmp_path, drivers, gpu, nic)
    kept = [f"rocm/dev-ubuntu-24.04:{running}-complete"] if running else []
    facts = ImageFacts(settings=hosts[0].settings, peers=[host.facts for host in hosts], kept=kept)
    assert image.RocmImage().default_base(facts) == f"rocm/dev-ubuntu-24.04:{release}-complete"


@pytest.mark.parametrize(
    ("driver", "gpu", "nic", "base", "said"),
    [
        ("6.16.13", "MI355X", None, "rocm/pytorch:rocm6.4.1_ubuntu24.04_py3.12", "need ROCm 7.0"),
        ("6.19.14", "MI300X", None, "rocm/pytorch:rocm6.3.2_ubuntu22.04_py3.10", "amdgpu module 6.19"),
        ("6.16.13", "MI355X", "ionic", "rocm/dev-ubuntu-24.04:7.1.1-complete", "transport for Pollara"),
        ("6.10.5", "MI300X", "ionic", None, "transport for Pollara"),
        ("6.16.13", "MI355X", "ionic", "rocm/pytorch:rocm7.2.2_ubuntu22.04_py3.10", None),
        ("6.16.13", "MI355X", "ionic", "own/image:1.0", None),
    ],
)
def test_a_base_that_does_not_suit_is_a_warning(tmp_path, driver, gpu, nic, base, said):
    [host] = hosts_with(tmp_path, [driver], gpu, nic, image_base=base)
    assert plan(host).go
    assert warnings(host) == ["rocm-unsuited"] * bool(said)
    assert all(said in finding.evidence for finding in host.findings if finding.id == "rocm-unsuited")


@pytest.mark.parametrize(("device", "model", "target"), [("74b9", "MI325X", "gfx942"), ("75b3", "MI355X", "gfx950")])
def test_a_clouds_virtual_functions_are_known(tmp_path, device, model, target):
    tree = AmdTree(tmp_path, None)
    for index in range(2):
        tree.put(tree.gpu(index), device=f"0x{device}")
    assert {(gpu.model, gpu.architecture) for gpu in tree.hardware().gpus} == {(model, target)}
    host = tree.host()
    plan(host)
    assert f"GPU_TARGETS={target} " in host.steps["image"]["files"]["Dockerfile"]


@pytest.mark.parametrize(
    ("name", "release"),
    [
        ("rocm/dev-ubuntu-24.04:7.2.3-complete", (7, 2, 3)),
        ("mirror:5000/rocm/dev-almalinux-8:10.1.0-full", (10, 1, 0)),
        ("rocm/pytorch:rocm7.14_ubuntu24.04_py3.12_pytorch_release_2.12.0", (7, 14)),
        ("rocm/pytorch:latest", None),
        ("rocm/pytorch-training:v25.9", None),
    ],
)
def test_the_release_in_an_images_name(tmp_path, name, release):
    assert tables.rocm_in(name) == release
    [host] = hosts_with(tmp_path, ["6.16.13"], image_base=name)
    plan(host)
    assert ("rocm-sdk" in host.steps["image"]["files"]["Dockerfile"]) == (release != (7, 2, 3))


@pytest.mark.parametrize(("wanted", "status"), [("auto", 0), ("rocm", 1)])
def test_wheels_without_a_compiler_stop_the_build_only_if_the_stage_was_asked_for(tmp_path, wanted, status):
    """Such a base still serves torchrun."""
    [host] = hosts_with(tmp_path, ["6.16.13"], image_base="rocm/pytorch:latest", image_gpu=wanted)
    plan(host)
    step = re.search(
        r"RUN (railup-build step 'ROCm and RCCL'.*?)\n\n", host.steps["image"]["files"]["Dockerfile"], re.S
    )
    for name, body in {"rocm-sdk": "exit 1", "railup-build": 'echo "$*"; [ "$1" = step ]'}.items():
        write(tmp_path / "bin" / name, f"#!/bin/sh\n{body}\n")
    script = step[1].replace("/opt/rocm", f"{tmp_path}/rocm")
    done = subprocess.run(["/bin/sh", "-c", script], env={"PATH": f"{tmp_path}/bin"}, capture_output=True, text=True)
    assert (done.returncode, "without rocm[devel]" in done.stdout) == (status, True)
