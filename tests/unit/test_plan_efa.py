"""NVIDIA GPUs on EFA: the image's stage, the host's installer, and the way to GPUDirect RDMA."""

import re
import subprocess
import tarfile

import pytest
from support import efa
from support.surveys import again, fresh, ids, plan, provisioned, with_engine, with_hardware

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import rdma as rdma_probe
from railup.stacks.efa import STACK, tables
from railup.stacks.facts import Unsupported

CHECKSUM = "ab" * 32
PINNED = "fa6dff8593d866866c13cb4640d9059835cd4efa427971f100ab40c97bef2841"
DRIVER = "580.82.07"


@pytest.fixture
def p4d(tmp_path):
    def make(gpus=2, device="0xefa0", p2p=None, is_open=True, switches=False, **given):
        nic = {"driver": "efa", "names": ["rdmap16s27"], "model": device, "link": "Unknown", "rate": 100}
        host = with_hardware(fresh(**given), tmp_path, gpus=["A100", gpus], nics=[nic])
        if p2p is not None:
            (tmp_path / "sys/class/infiniband/rdmap16s27/device/p2p").write_text(f"{p2p}\n")
            host.survey["rdma"] = rdma_probe.probe(Machine(str(tmp_path)))
            host.survey["vendors"]["efa"]["installed"] = True
        if switches:
            host.survey["pci"].append(host.survey["pci"][0] | {"vendor": "10de", "device": "1af1", "class": "068000"})
        host.survey["system"] |= {"modules": {"nvidia": DRIVER}, "modules_on_disk": {"nvidia": DRIVER}}
        state = {"answers": True, "open": is_open, "has_toolkit": True, "nodes": ["/dev/nvidia-uvm"]}
        host.survey["vendors"]["nvidia"] |= state
        return with_engine(host)

    return make


def dockerfile(host):
    plan(host)
    assert ids(host) == []
    return host.steps["image"]["files"]["Dockerfile"]


def installer(version):
    return {"image_nic_version": version, "image_files": {"nic": {"sha256": CHECKSUM}}}


def found(host, *wanted):
    return [(finding.id, finding.severity) for finding in host.findings if finding.id in wanted]


def test_the_defaults_bring_the_plugin(p4d):
    host = p4d()
    text = dockerfile(host)
    address = "https://efa-installer.amazonaws.com/aws-efa-installer-1.50.0.tar.gz"
    assert f'fetch "{address}" /tmp/railup/aws-efa-installer.tar.gz {PINNED}' in text
    assert "LD_PRELOAD=libnccl-net.so" in text
    assert found(host, "no-gpudirect", "image-stage-left-out") == []


def test_without_gpus_the_distributions_libfabric_is_enough(p4d):
    assert "efa_installer" not in dockerfile(p4d(gpus=0))


@pytest.mark.parametrize(
    ("version", "flags"),
    [
        ("1.47.0", []),
        ("1.48.0", ["--disable-ngc", "--disable-build-ngc"]),
        ("1.49.0", ["--disable-ngc"]),
        ("1.100.0", ["--disable-ngc"]),
    ],
)
def test_the_flags_against_ngc_follow_the_version(p4d, tmp_path, version, flags):
    words = re.search(r"efa_installer\.sh (.*) \\", dockerfile(p4d(p2p="NVIDIA", **installer(version))))[1].split()
    assert [word for word in words if "ngc" in word] == flags
    with tarfile.open(efa.archive(tmp_path, version)) as archive:
        script = archive.extractfile("aws-efa-installer/efa_installer.sh").read().decode()
    parse = re.search(r"^getopt .*", script, re.M)[0]
    assert subprocess.run(["sh", "-c", parse, "sh", *words]).returncode == 0


def test_a_copy_of_a_known_archive_needs_no_checksum(p4d):
    text = dockerfile(p4d(image_files={"nic": {"source": "https://example.com/aws-efa-installer-1.49.0.tar.gz"}}))
    assert tables.ARCHIVES["1.49.0"].sha256 in text


@pytest.mark.parametrize(
    ("given", "id"), [({"image_nic_version": "1.52.0"}, "setting-needed"), (installer("1.37.0"), "net-plugin-missing")]
)
def test_the_stage_is_never_left_out_even_on_a_running_member(p4d, given, id):
    host = again(provisioned(p4d())[0], **given)
    assert (plan(host).go, ids(host)) == (False, [id])


def test_an_old_installer_serves_those_who_add_the_plugin_themselves(p4d):
    assert "LD_PRELOAD" not in dockerfile(p4d(**installer("1.37.0"), image_steps=["make install"]))


def test_leaving_the_stage_out_is_warned_of(p4d):
    plan(host := p4d(image_nic="inbox"))
    assert found(host, "image-stage-left-out") == [("image-stage-left-out", "warning")]


@pytest.mark.parametrize(
    ("machine", "modules", "severity"),
    [
        ({}, [], None),
        ({"is_open": False}, [], "warning"),
        ({"is_open": False, "p2p": "NVIDIA"}, [], None),
        (installer("1.48.0"), [], "warning"),
        (installer("1.48.0") | {"switches": True}, [], "error"),
        (installer("1.48.0") | {"switches": True, "device": "0xefa3"}, [], None),
        (installer("1.48.0") | {"switches": True, "p2p": "NVIDIA peermem"}, [], None),
        (installer("1.48.0") | {"switches": True, "p2p": ""}, ["efa_nv_peermem"], None),
        (installer("1.48.0") | {"switches": True, "nic_driver": "efa"}, [], None),
        (installer("1.48.0") | {"switches": True, "nvidia_gpudirect": "none"}, [], None),
        ({"nvidia_gpudirect": "peermem", "p2p": ""}, ["efa_nv_peermem"], None),
        ({"nvidia_gpudirect": "peermem"}, [], "warning"),
        ({"switches": True, "is_open": False}, [], "error"),
        ({"switches": True, "is_open": False, "p2p": "NVIDIA"}, [], None),
        ({"switches": True, "is_open": False, "nvidia_gpudirect": "none"}, [], None),
        ({"switches": True, "is_open": False, "nvidia_branch": "590", "allow_reboot": True}, [], None),
        ({"switches": True, "is_open": False, "env": {"OFI_NCCL_DISABLE_GDR_REQUIRED_CHECK": 1}}, [], "warning"),
        ({"switches": True, "nvidia_gpudirect": "peermem"}, [], "warning"),
    ],
)
def test_the_way_to_gpudirect(p4d, machine, modules, severity):
    plan(host := p4d(**machine))
    assert found(host, "no-gpudirect") == ([("no-gpudirect", severity)] if severity else [])
    assert host.steps.get("gpu_services", {}).get("optional_modules", []) == modules
    assert all("railup_nic_driver to efa" in finding.fix for finding in host.findings if finding.id == "no-gpudirect")


@pytest.mark.parametrize(("version", "severity"), [(None, "error"), ("1.14.2g", "warning")])
def test_an_old_kernel_stops_the_run_unless_its_efa_is_a_build_of_amazons(p4d, version, severity):
    host = p4d(switches=True)
    host.survey["system"]["kernel"] = "5.4.0-1100-aws"
    host.survey["rdma"]["ports"][0]["module_version"] = version
    plan(host)
    assert found(host, "no-gpudirect") == [("no-gpudirect", severity)]


def test_amazons_driver_is_no_way_where_it_cannot_link_to_the_proprietary_modules(p4d):
    assert (plan(host := p4d(switches=True, is_open=False, p2p="")).go, ids(host)) == (False, ["no-gpudirect"])


@pytest.mark.parametrize(
    ("machine", "errors"),
    [
        ({}, []),
        ({"nvidia_modules": "proprietary"}, ["no-gpudirect"]),
        ({"nvidia_modules": "proprietary", "p2p": ""}, []),
    ],
)
def test_a_bare_host_is_judged_by_the_driver_that_it_will_get(p4d, machine, errors):
    host = p4d(switches=True, is_open=False, **machine)
    host.survey["system"] |= {"modules": {}, "modules_on_disk": {}}
    host.survey["vendors"]["nvidia"]["answers"] = False
    assert (plan(host).go, ids(host)) == (not errors, errors)


def test_the_hosts_installer_has_the_same_default(p4d):
    host = p4d(nic_driver="efa")
    file = STACK.vendor_driver(host.facts, "efa").file
    assert (file.source.rpartition("/")[2], file.sha256) == ("aws-efa-installer-1.50.0.tar.gz", PINNED)
    host.survey["system"]["version"] = "20.04"
    with pytest.raises(Unsupported, match=r"only before 1\.43"):
        STACK.vendor_driver(host.facts, "efa")
