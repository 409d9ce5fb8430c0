"""Pollara, Thor2 and BoostX: their drivers, their providers in the image, and Pollara's traffic classes."""

import pytest
from support.amd_hosts import AmdTree, warnings
from support.surveys import ids, plan
from support.trees import alarms

from railup import stacks
from railup.explain import read_lines
from railup.launch import torchrun
from railup.stacks import stage
from railup.stacks.ainic import probe as ainic_probe
from railup.stacks.amd import tables
from railup.stacks.broadcom.tables import THOR2

FINGERPRINT = {"broadcom_key_fingerprint": "A" * 40}
CARD = """
NIC  : 00000000-0000-0000-0000-000000000001  ({address})

Port : 00000000-0001-4242-4242-000000000000

  Classification type         : {kind}

  DSCP-to-priority :
    DSCP bitmap               : 0xffffffffffffffff ==> priority : 0
{dscps}

  PFC :
    PFC priority bitmap       : 0x8
    PFC no-drop priorities    : {lossless}

  Scheduling :
    Priority  Scheduling  Bandwidth Rate-limit
    0         DWRR        10        N/A
    {strict}  N/A       10
"""
USUAL = {0: "0-25, 27-47, 49-63", 3: "26", 6: "48"}


def card(number=1, dscps=USUAL, lossless="3", strict="6         strict", kind="DSCP"):
    """nicctl names a bridge above the NIC."""
    lines = "\n".join(f"    DSCP          : {listed} ==> priority : {priority} " for priority, listed in dscps.items())
    return CARD.format(address=f"0000:{number}2:01.0", kind=kind, dscps=lines, lossless=lossless, strict=strict)


def classes(tmp_path, said, **given):
    tree = AmdTree(tmp_path, "ionic", "MI355X")
    survey = tree.survey()
    survey["vendors"]["ainic"]["qos"] = ainic_probe.parse_qos(said)
    node = tree.hardware(survey, **given)
    assert node.env["RCCL_AINIC_ROCE"] == "1"
    return node.env.get("NCCL_IB_TC"), node.env.get("NCCL_IB_FIFO_TC"), alarms(node)


@pytest.mark.parametrize(
    ("said", "data", "control"),
    [
        (card() + card(2), "104", "192"),
        (card(dscps={0: "0-23, 25-45, 47-63", 3: "24", 6: "46"}), "96", "184"),
        (card(dscps={0: "10", 1: "0-9, 11-45, 47-63", 6: "46"}, lossless="0"), "40", "184"),
        (card(lossless="0,3"), "104", "192"),
        (card(strict="6         DWRR"), "104", "104"),
        (card() + card(2) + card(9, lossless=""), "104", "192"),
        (card(dscps={0: "0-63"}, lossless=""), None, None),
    ],
    ids=["usual", "other DSCPs", "priority 0", "two lossless", "no strict", "a front-end card", "a lossy fabric"],
)
def test_the_traffic_classes_follow_the_cards(tmp_path, said, data, control):
    assert classes(tmp_path, said) == (data, control, [])


@pytest.mark.parametrize(
    "said", ["", "No AMD NICs detected", card() + card(2, lossless=""), card(lossless="4"), card(kind="PCP")]
)
def test_classes_that_cannot_be_derived_are_warned_of(tmp_path, said):
    assert classes(tmp_path, said) == (None, None, ["traffic-class-unset"])


@pytest.mark.parametrize(
    ("said", "given", "data", "control"),
    [
        ("", {"traffic_class": 0}, "0", None),
        ("", {"env": {"NCCL_IB_TC": None}}, None, None),
        (card(), {"traffic_class": 106}, "106", "192"),
        (card(), {"env": {"NCCL_IB_TC": 41, "NCCL_IB_FIFO_TC": 185}}, "41", "185"),
        (card(strict=""), {"traffic_class": 106}, "106", "106"),
    ],
)
def test_the_user_has_the_last_word_on_the_classes(tmp_path, said, given, data, control):
    assert classes(tmp_path, said, **given) == (data, control, [])


@pytest.mark.parametrize(
    ("given", "both"), [({}, "96"), ({"traffic_class": 106}, "106"), ({"env": {"NCCL_IB_TC": None}}, None)]
)
def test_control_messages_follow_the_class_that_wins(tmp_path, given, both):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/rccl.conf").write_text("NCCL_IB_TC=96")
    assert classes(tmp_path, card(strict=""), **given)[:2] == (both, both)


def dockerfile(host):
    plan(host)
    assert ids(host) == []
    return host.steps["image"]["files"]["Dockerfile"]


def pollara(tmp_path, firmware="1.117.5-a-196", **more):
    tree = AmdTree(tmp_path, "ionic", "MI355X", **{"modules": {"ionic_rdma": "26.03.3.001"}} | more)
    for number in range(2):
        tree.put(f"sys/class/infiniband/rdma{number}", fw_ver=firmware)
    return tree


def test_amds_ionic_at_abi_1_and_with_no_package_gets_amds_provider(tmp_path):
    host = pollara(tmp_path, abi=1).host(nic_driver="ainic")
    assert "pensando/ubuntu/1.117.5-a-196" in dockerfile(host)
    assert host.steps["nic_driver"]["job"] is None
    assert "pensando/ubuntu/1.117.5-a-196" in dockerfile(pollara(tmp_path / "auto", abi=1).host())


def test_the_bundle_of_the_hosts_source_goes_before_the_firmwares_name(tmp_path):
    address = "https://repo.radeon.com/amdainic/pensando/ubuntu"
    sources = {
        "a.list": f"# deb {address}/1.117.5-a-99 noble main\ndeb {address}/1.117.5-a-56 noble main",
        "b.sources": f"Types: deb\nURIs: {address}/1.117.5-a-88\nEnabled: no",
    }
    host = pollara(tmp_path).put("etc/apt/sources.list.d", **sources).host()
    assert f"{address}/1.117.5-a-56" in dockerfile(host)


@pytest.mark.parametrize(
    ("abi", "base", "bundle"),
    [(1, None, "1.117.5-a-77"), (1, "rocm/dev-ubuntu-26.04:10.1.0-full", None), (4, "ubuntu:26.04", "1.117.1-a-63")],
)
def test_the_distributions_provider_serves_ionic_only_if_it_is_recent_and_the_abi_is_1(tmp_path, abi, base, bundle):
    modules = {"ionic_rdma": "" if abi == 1 else "25.08.4.004"}
    tree = pollara(tmp_path, "1.117.1-a-63", kernel="7.0.0-28-generic", modules=modules, abi=abi)
    text = dockerfile(tree.host(image_base=base))
    assert f"pensando/ubuntu/{bundle}" in text if bundle else "amdainic" not in text


def without_devices(tree, **more):
    host = tree.host(**more)
    host.survey["rdma"] |= {"ports": [], "nodes": []}
    host.survey["system"]["has_headers"] = True
    plan(host)
    return host


def test_ainic_on_rhel_9(tmp_path):
    host = without_devices(AmdTree(tmp_path, "ionic"), system=("rocky", "9.6"), nic_driver_version="1.117.5-a-77")
    step = host.steps["nic_driver"]
    assert step["repositories"][0]["uri"].endswith("/amdainic/pensando/el9/1.117.5-a-77")
    assert step["job"]["stages"][-1] == ["ionic-dkms", "pds-dkms", "tawk-ipc-dkms"]


@pytest.mark.parametrize(
    ("driver", "kernel", "given", "id", "fix"),
    [
        ("ionic", "7.0.0-28", {"system": ("ubuntu", "26.04")}, "unsupported-os", "railup_nic_driver to inbox"),
        ("ionic", "6.12.0-211", {"system": ("rocky", "10.2")}, "unsupported-os", "Install AMD's driver yourself"),
        ("ionic", "6.8.0-90", {"nic_driver": "inbox"}, "unsupported-kernel", "Unset railup_nic_driver"),
        ("bnxt_en", "5.15.0-119", {}, "unsupported-kernel", "railup_nic_driver to broadcom"),
        ("bnxt_en", "6.8.0-90", {"nic_driver": "broadcom", "nic_driver_version": "1.10"}, "bad-input", "235.2.86.0"),
    ],
)
def test_a_driver_that_cannot_work_is_refused_first(tmp_path, driver, kernel, given, id, fix):
    host = without_devices(AmdTree(tmp_path, driver, kernel=kernel), **given)
    assert [(finding.id, fix in finding.fix) for finding in host.findings] == [(id, True)]


@pytest.mark.parametrize(
    ("kernel", "more", "system"),
    [("6.8.0-90", {}, "24.04"), ("5.15.0-119", {"model": "0x1750"}, "22.04"), ("5.14.0-570", {}, "9.6")],
)
def test_the_kernels_bnxt_re_is_taken_where_it_knows_the_card(tmp_path, kernel, more, system):
    system = ("rocky" if system == "9.6" else "ubuntu", system)
    assert ids(without_devices(AmdTree(tmp_path, kernel=kernel, **more), system=system)) == []


@pytest.mark.parametrize("version", ["235.2.86.0", "1.10.3.235.2.86.0", "235.2.86.0-1"])
def test_broadcoms_three_packages_are_pinned_together(tmp_path, version):
    host = without_devices(AmdTree(tmp_path), nic_driver="broadcom", nic_driver_version=version, **FINGERPRINT)
    pins = ["bnxt-en-dkms=1.10.3.235.2.86.0*", "bnxt-re-dkms=235.2.86.0*", "bnxt-re-conf=235.2.86.0*"]
    assert host.steps["nic_driver"]["job"]["stages"][-1] == pins


def test_a_rhel_kernels_version_on_bnxt_re_is_not_broadcoms(tmp_path):
    host = AmdTree(tmp_path, modules={"bnxt_re": "4.18.0-240.1.1.el8_3.x86_64"}).host()
    assert "libbnxt_re" not in dockerfile(host)


@pytest.mark.parametrize(
    ("model", "given", "base", "warned"),
    [
        ("0x1760", {"gpu": "none"}, "ubuntu:24.04", []),
        ("0x1750", {"gpu": "none"}, "debian:12", []),
        ("0x1760", {}, "rocm/dev-ubuntu-24.04:7.2.3-complete", []),
        ("0x1760", {"image_base": "own:ubuntu22.04"}, "own:ubuntu22.04", ["provider-too-old"]),
        ("0x1760", {"image_base": "debian:11"}, "debian:11", ["provider-too-old"]),
        ("0x1750", {"image_base": "own:ubuntu22.04"}, "own:ubuntu22.04", []),
    ],
)
def test_thor2_needs_a_base_whose_provider_knows_it(tmp_path, model, given, base, warned):
    host = AmdTree(tmp_path, model=model).host(**given)
    assert plan(host).go
    assert (host.steps["image"]["base"], warnings(host)) == (base, warned)


@pytest.mark.parametrize(("system", "ubuntu"), [(("ubuntu", "22.04"), "22.04"), (("ubuntu", "24.04"), "24.04")])
@pytest.mark.parametrize(("gpu", "base"), [("auto", "rocm/dev-ubuntu-{}:7.2.3-complete"), ("none", "ubuntu:{}")])
def test_mangos_base_follows_the_host(tmp_path, system, ubuntu, gpu, base):
    host = AmdTree(tmp_path, "mango").host(system=system, gpu=gpu, nic_file="host:/m.deb", nic_file_sha256="ab" * 32)
    assert dockerfile(host).startswith(f"ARG BASE={base.format(ubuntu)}\n")


@pytest.mark.parametrize(
    ("before", "source", "is_amds"),
    [
        (["RCCL version : 2.27.7-HEAD:0d2c4fd"], "misc/ibvwrap.cc", True),
        ([], "/src/rccl/build/hipify/src/misc/ibvwrap.cc", True),
        (["NCCL version 2.28.9+cuda13.0"], "misc/ibvwrap.cc", False),
    ],
)
def test_a_bad_address_is_explained_in_the_librarys_own_words(before, source, is_amds):
    line = f"gpu-a:71:91 [0] {source}:203 NCCL WARN Call to ibv_reg_mr_iova2 failed with error Bad address"
    [finding] = read_lines([*before, line]).findings
    assert (finding.id, "NCCL_DMABUF_ENABLE=1" in finding.fix) == ("gpu-memory-registration", is_amds)


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("Memory access fault by GPU node-4 (Agent handle: 0x55d0) on address 0x7f00. Reason: Unknown.", "amdgpu"),
        ("RuntimeError: HIP error: an illegal memory access was encountered", "amdgpu"),
        ("RuntimeError: HIP error: uncorrectable ECC error encountered", "amdgpu"),
        ("RuntimeError: CUDA error: an illegal memory access was encountered", "Xid"),
    ],
)
def test_a_gpus_fault_points_at_its_own_drivers_lines(line, word):
    [finding] = read_lines([line]).findings
    assert [known for known in ("amdgpu", "Xid") if known in finding.fix] == [word]


def test_the_default_image_of_a_schedulers_job_serves_thor2_and_pollara():
    image = torchrun.image_for(stacks.gpus()["amd"])
    assert stage.rdma_core_in(image) >= THOR2.rdma_core
    assert tables.rocm_in(image) >= tables.AINIC_TRANSPORT.release
