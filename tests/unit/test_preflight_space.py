"""The disk space that a plan asks for."""

import json

import pytest
from support.private_hosts import CARDS
from support.surveys import again, fresh, ids, plan, provisioned, with_engine

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import disks

GB = 10**9


def with_gpu(**settings):
    host = fresh(**settings)
    host.survey["pci"] = CARDS[:1]
    return host


def judged(host, free, apart=(), layers=None):
    """The host after preflight. Its folders share one file system, but for those that are `apart` with their own GB."""
    plan(host)
    later = again(host)
    later.given = host.given
    found = {folder: {"free": free * GB, "device": 0} for folder in host.steps["sources"]["sources"]["folders"]}
    found |= {folder: {"free": size * GB, "device": folder} for folder, size in dict(apart).items()}
    image = host.steps["image"]["pull"]
    later.fetched = {"disks": found, "packages": {"download": GB // 2, "installed": 2 * GB}}
    later.fetched["images"] = {image: [{"size": size * GB, "is_packed": True} for size in layers]} if layers else {}
    plan(later)
    return later


def evidence(host):
    return next(finding.evidence for finding in host.findings if finding.id == "disk-full")


def test_a_small_root_disk_is_refused_for_a_cuda_base_and_not_for_a_plain_one():
    assert "nvidia/cuda" in evidence(judged(with_gpu(), 25))
    assert ids(judged(with_gpu(), 40)) == []
    assert ids(judged(fresh(), 7)) == []


def test_the_registrys_sizes_replace_the_estimate():
    assert ids(judged(with_gpu(), 25, layers=[2, 1])) == []
    assert "36.0 GB for nvidia/cuda" in evidence(judged(with_gpu(), 40, layers=[5, 4]))


def test_each_file_system_bears_its_own_part():
    assert ids(judged(with_gpu(), 4, apart={"/var/lib/containerd": 30})) == []
    host = judged(with_gpu(), 3, apart={"/var/lib/containerd": 30})
    assert evidence(host).startswith("/usr has 3.0 GB free, and 3.6 GB are needed: 2.0 GB for packages")


@pytest.mark.parametrize(
    ("settings", "folder"),
    [
        ({}, "/var/lib/containerd"),
        ({"docker_daemon": {"data-root": "/data"}}, "/var/lib/containerd"),
        ({"docker_version": "28.3", "docker_daemon": {"data-root": "/data"}}, "/data"),
        ({"docker_daemon": {"features": {"containerd-snapshotter": False}}}, "/var/lib/docker"),
    ],
)
def test_images_are_counted_where_the_new_engine_will_keep_them(settings, folder):
    assert evidence(judged(fresh(**settings), 100, apart={folder: 1})).startswith(folder)


def test_an_adopted_engine_says_where_it_keeps_them():
    host = with_engine(fresh())
    host.survey["docker"] |= {"data_root": "/raid/docker", "config": json.dumps({"data-root": "/raid/docker"})}
    assert ids(judged(host, 0, apart={"/raid/docker": 10})) == []


def test_the_setting_replaces_the_need():
    assert ids(judged(with_gpu(min_free_gb=5), 6)) == []
    assert "50.0 GB are needed" in evidence(judged(fresh(min_free_gb=50), 40))


def test_an_image_of_unknown_size_is_a_warning():
    host = judged(with_gpu(image="registry.example.com/team/train:1"), 10)
    assert ids(host) == []
    assert "disk-may-fill" in [finding.id for finding in host.findings]
    roomy = judged(with_gpu(image="registry.example.com/team/train:1"), 10, layers=[1])
    assert "disk-may-fill" not in [finding.id for finding in roomy.findings]


@pytest.mark.parametrize(("free", "faults"), [(GB, []), (10**7, ["disk-full"])])
def test_a_run_with_nothing_to_do_asks_the_host_nothing_more(free, faults):
    (host,) = provisioned(fresh())
    host.survey["docker"]["free_bytes"] = {"/var/lib/docker": free}
    plan(host)
    assert (ids(host), "sources" in host.steps) == (faults, False)


def test_containerds_folder_is_read_from_its_settings(tmp_path):
    (tmp_path / "etc/containerd").mkdir(parents=True)
    config = tmp_path / "etc/containerd/config.toml"
    config.write_text('#root = "/old"\n[plugins.x]\nroot = "/other"\n')
    assert disks.containerd_root(Machine(tmp_path), {}) == "/var/lib/containerd"
    config.write_text('version = 2\nroot = "/raid/containerd"\n')
    assert disks.containerd_root(Machine(tmp_path), {}) == "/raid/containerd"
