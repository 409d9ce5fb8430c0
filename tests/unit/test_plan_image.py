"""Which image a host gets, and how it gets it."""

import hashlib

import pytest
import yaml
from support.controller import ROOT, Controller
from support.surveys import again, fresh, ids, plan, provisioned, with_engine, with_hardware

from railup import settings
from railup.errors import InputError
from railup.stacks.facts import Unsupported
from railup.stacks.nvidia import cuda

CHECKSUM = "ab" * 32
ON_HOST = {"nic": {"source": "host:/opt/libbnxt_re-233.0.152.2.tar.gz", "sha256": CHECKSUM}}
VENDORS = {"mellanox": "15b3", "broadcom": "14e4", "ainic": "1dd8"}


@pytest.fixture
def host_with(tmp_path):
    def make(gpu=None, driver="570.86.15", nic=None, port=None, number=1, **given):
        host = with_hardware(fresh(number, **given), tmp_path / str(number), gpus=[gpu, 2 if gpu else 0], nics=[])
        if gpu and not gpu.startswith("MI"):
            host.survey["system"] |= {"modules": {"nvidia": driver}, "modules_on_disk": {"nvidia": driver}}
            host.survey["vendors"]["nvidia"] |= {"answers": True, "has_toolkit": True, "nodes": ["/dev/nvidia-uvm"]}
        if nic:
            other = with_hardware(fresh(), tmp_path / f"nic{number}", **CASES[nic])
            host.survey["pci"] += [card for card in other.survey["pci"] if card["vendor"] == VENDORS[nic]]
            host.survey["rdma"] = other.survey["rdma"]
            for each in host.survey["rdma"]["ports"]:
                each |= port or {}
        return with_engine(host)

    return make


def _cases():
    cases = yaml.safe_load((ROOT / "tests/support/hosts.json").read_text()).values()
    return {case["expect"]["nic_stack"]: case for case in reversed(list(cases)) if "nic_stack" in case["expect"]}


CASES = _cases()


def dockerfile(*hosts):
    plan(*hosts)
    assert [ids(host) for host in hosts] == [[]] * len(hosts)
    return hosts[0].steps["image"]["files"]["Dockerfile"]


def warnings(host):
    return [finding.id for finding in host.findings if finding.severity == "warning"]


@pytest.mark.parametrize(
    ("gpu", "drivers", "base"),
    [
        ("H100", ["580.82.07"], "nvidia/cuda:13.0.2-devel-ubuntu24.04"),
        ("H100", ["580.82.07", "535.183.01"], "nvidia/cuda:12.2.2-devel-ubuntu22.04"),
        ("V100", ["580.82.07"], "nvidia/cuda:12.8.1-devel-ubuntu24.04"),
        ("A100", ["470.256.02"], "nvidia/cuda:11.8.0-devel-ubuntu20.04"),
        ("MI300X", [""], "rocm/dev-ubuntu-24.04:7.2.3-complete"),
    ],
)
def test_the_default_base_suits_every_hosts_driver(host_with, gpu, drivers, base):
    hosts = [host_with(gpu, driver, number=number) for number, driver in enumerate(drivers, 1)]
    assert " MPI=1 " in dockerfile(*hosts)
    assert {host.steps["image"]["base"] for host in hosts} == {base}


@pytest.mark.parametrize(
    ("branch", "data_centre", "release", "how"),
    [
        (570, True, "12.8", "on the driver of branch 570"),
        (535, False, "12.8", "minor-version"),
        (535, True, "13.0", "forward"),
        (535, False, "13.0", None),
        (525, True, "13.0", None),
        (580, False, "11.8", "on the driver of branch 580"),
    ],
)
def test_cuda_against_the_driver(branch, data_centre, release, how):
    driver, name = cuda.Driver(branch, [0x20B2], data_centre), f"nvidia/cuda:{release}.0-devel-ubuntu22.04"
    if how:
        assert how in cuda.judge(driver, name, {})
    else:
        with pytest.raises(Unsupported, match="needs the driver 580"):
            cuda.judge(driver, name, {})


def test_an_image_that_says_its_cuda_is_believed_over_its_name():
    with pytest.raises(Unsupported, match=r"CUDA 13\.0"):
        cuda.judge(cuda.Driver(535, [], True), "own/cuda12.2:1", {"CUDA_VERSION": "13.0.1"})


def test_a_base_that_needs_a_newer_driver_is_refused_before_anything_starts(host_with):
    host = host_with("A100", "525.147.05", image_base="nvidia/cuda:13.0.2-devel-ubuntu24.04")
    assert not plan(host).go
    assert ids(host) == ["cuda-driver-too-old"]


def test_old_tests_are_compiled_for_new_gpus_and_refused_with_cuda_13(host_with):
    assert "code=sm_90" in dockerfile(host_with("H100", image_tests_version="2.10.1"))
    newest = host_with("H100", "580.82.07", number=2, image_tests_version="2.10.1")
    assert not plan(newest).go
    assert "does not build with the CUDA 13" in newest.findings[0].evidence


def test_hosts_whose_kernel_abis_differ_get_different_images(host_with):
    inbox = host_with(nic="broadcom", port={"abi_version": 1}, image_files=ON_HOST)
    vendor = host_with(nic="broadcom", port={"abi_version": 8}, number=2, image_files=ON_HOST)
    assert "libbnxt_re" not in dockerfile(inbox, vendor)
    assert "libbnxt_re" in vendor.steps["image"]["files"]["Dockerfile"]
    assert inbox.steps["image"]["tag"] != vendor.steps["image"]["tag"]


def test_a_vendors_provider_is_refused_on_the_kernels_own_driver(host_with):
    port = {"abi_version": 1, "module_version": None}
    host = host_with(nic="broadcom", port=port, image_nic="broadcom", image_files=ON_HOST)
    assert not plan(host).go
    assert ids(host) == ["provider-abi-mismatch"]


def test_the_operators_file_is_asked_for_unless_their_base_may_have_the_provider(host_with):
    host = host_with(nic="broadcom", port={"abi_version": 8})
    assert not plan(host).go
    assert [(item.id, "railup_image_files" in item.fix) for item in host.findings] == [("setting-needed", True)]
    own = again(host, image_base="own/image:1")
    assert plan(own).go
    assert warnings(own) == ["image-stage-left-out"]


def test_ainics_bundle_follows_the_firmware(host_with):
    host = host_with(nic="ainic", port={"abi_version": 4, "fw_ver": "1.117.1-a-63"})
    assert "/amdainic/pensando/ubuntu/1.117.1-a-63" in dockerfile(host)


@pytest.mark.parametrize(
    ("of_host", "of_image", "ubuntu"),
    [
        ("4.3-1.0.1.0", "4.9-6.0.6.0", "20.04"),
        ("4.5-1.0.1.0", "4.9-6.0.6.0", "20.04"),
        ("5.5-1.0.3.2", "5.8-2.0.3.0", "22.04"),
        ("23.10-1.1.9.0", "23.10-1.1.9.0", "22.04"),
    ],
)
def test_the_images_ofed_follows_the_hosts(host_with, of_host, of_image, ubuntu):
    host = host_with(nic="mellanox", image_files={"nic": {"sha256": CHECKSUM}})
    host.survey["rdma"]["ofed"] = f"MLNX_OFED_LINUX-{of_host}:"
    text = dockerfile(host)
    assert f"/MLNX_OFED-{of_image}/" in text
    assert ("--without-neohost-backend" in text) == of_image.startswith("4.")
    assert host.steps["image"]["base"] == f"ubuntu:{ubuntu}"


def test_a_login_never_reaches_a_layer_or_a_message():
    host = fresh(image_apt_mirror="http://ops:hunter2@mirror.example.com")
    assert not plan(host).go
    assert ids(host) == ["secret-in-image"]
    with pytest.raises(InputError) as refusal:
        settings.checked({"railup_registry_logins": {"r.example.com": {"password": "hunter2"}}}, "in the test")
    assert "hunter2" not in str(refusal.value) + str(host.findings)


def test_another_registry_serves_the_base():
    host = fresh(image_registry="mirror.example.com/hub")
    plan(host)
    assert host.steps["image"]["pull"] == "mirror.example.com/hub/library/debian:12"
    assert [image["registry"] for image in host.sources["pull"]] == ["mirror.example.com"]


def test_only_the_builder_needs_sources_and_a_host_with_another_id_gets_the_majoritys():
    hosts = [fresh(number, image_sharing="hosts", image_builder="h2") for number in (1, 2, 3)]
    plan(*hosts)
    assert [bool(host.steps["image"]["build"]) for host in hosts] == [False, True, False]
    assert [bool(host.sources["pull"]) for host in hosts] == [False, True, False]

    hosts = provisioned(*(again(host, image_sharing="hosts") for host in hosts))
    images = hosts[0].survey["docker"]["images"]
    images |= dict.fromkeys(images, "another")
    plan(*hosts)
    assert [(host.steps["image"]["receive"] or {}).get("from") for host in hosts] == ["h2", None, None]


def holding(host, id, *names):
    with_engine(host).survey["docker"]["images"] = dict.fromkeys(("team/train:1", *names), id)
    return host


def test_a_ready_made_image_is_never_outvoted():
    def run(**given):
        given |= {"image": "team/train:1", "image_sharing": "hosts"}
        hosts = [holding(fresh(number, **given), "new" if number == 1 else "old") for number in (1, 2, 3)]
        return plan(*hosts).go, [(host.steps["image"]["receive"] or {}).get("from") for host in hosts]

    assert run() == (False, [None] * 3)
    assert run(image_builder="h1") == (True, [None, "h1", "h1"])


@pytest.mark.parametrize(("sharing", "loads"), [("none", [True, True]), ("hosts", [True, False])])
def test_another_archive_of_the_same_name_is_loaded(sharing, loads):
    def run(mark):
        given = {"image": "team/train:1", "image_files": {"image": {"source": "host:/i.tar", "sha256": CHECKSUM}}}
        marks = [[mark], [mark] if sharing == "none" else []]
        hosts = [holding(fresh(n + 1, **given, image_sharing=sharing), "x", *marks[n]) for n in range(2)]
        assert plan(*hosts).go
        return [bool(host.steps["image"]["load"]) for host in hosts]

    assert run("railup/archive:0123") == loads
    assert run(f"railup/archive:{CHECKSUM[:16]}") == [False, False]


def test_mirrors(host_with):
    assert "radeon\\.com' http://m.example.com" in dockerfile(host_with("MI300X", amd_mirror="http://m.example.com"))
    without_certificates = fresh(image_apt_mirror="https://m.example.com")
    assert not plan(without_certificates).go


def test_a_builder_that_takes_no_part_is_refused():
    hosts = [fresh(number, image_sharing="hosts", image_builder="h9") for number in (1, 2)]
    assert not plan(*hosts).go
    assert "railup_image_builder" in hosts[0].findings[0].evidence


@pytest.mark.parametrize(
    ("example", "group", "needs", "pieces"),
    [
        ("mango-boostx", None, ["files/mango-repo-rdma*.deb"], ["rocm6.3.2_ubuntu22.04", "mango-cli"]),
        ("tensorwave", "ainic", [], ["ubuntu/1.117.5-a-56", "libionic1"]),
        ("tensorwave", "broadcom", ["files/libbnxt_re*.tar.gz"], ["autogen.sh"]),
        ("volcano-engine", None, [], ["cuda:12.0.0-devel", '"2.16.2-*+cuda', "openmpi-4.1.4.tar.bz2", '"v2.10.1"']),
        ("modelarts", None, ["files/MLNX_OFED_LINUX*.tgz"], ["11.1.1-runtime-ubuntu18.04", "4.9-6.0.6.0"]),
    ],
)
def test_the_examples_give_their_guides_versions(tmp_path, example, group, needs, pieces):
    top = yaml.safe_load((ROOT / f"inventory/{example}.yml").read_text())["all"]
    (tmp_path / "vars.yml").write_text(yaml.safe_dump(top["vars"] | (top["children"][group]["vars"] if group else {})))
    answer = Controller(tmp_path)("render-image", "--vars", tmp_path / "vars.yml", "--out", tmp_path / "out")
    assert answer["needs"] == needs
    assert [piece for piece in pieces if piece not in (tmp_path / "out/Dockerfile").read_text()] == []


def test_rendering_copies_a_checked_file_and_overwrites_no_ones_dockerfile(tmp_path):
    railup, file = Controller(tmp_path), tmp_path / "vars.yml"
    (tmp_path / "own.tar.gz").write_bytes(b"source")
    flags = ("--nic", "broadcom", "--vars", file, "--out")
    for checksum, status in ((CHECKSUM, 2), (hashlib.sha256(b"source").hexdigest(), 0)):
        entry = {"source": str(tmp_path / "own.tar.gz"), "sha256": checksum}
        file.write_text(yaml.safe_dump({"railup_image_files": {"nic": entry}}))
        railup("render-image", *flags, tmp_path / "out", status=status)
    assert (tmp_path / "out/files/libbnxt_re.tar.gz").read_bytes() == b"source"
    (tmp_path / "Dockerfile").write_text("FROM mine")
    railup("render-image", *flags, tmp_path, status=2)
    assert (tmp_path / "Dockerfile").read_text() == "FROM mine"
