"""Every stage of the image, really built from stand-ins for the vendors' files.

The bases name Debian's and NVIDIA's own servers, which the lab cannot reach: only the mirror settings lead anywhere.
"""

import shlex
import shutil

import pytest
from support import debian, efa, image_vendors
from support.image_vendors import BNXT, OFED, ImageVendors, entry
from support.labs import running_lab
from support.repositories import SHARE

from railup.lab.inside.common import BASE_SUITE

pytestmark = pytest.mark.slow

DEBIAN = "198.18.0.254/debian:12"
TWO_RANKS = "mpirun --allow-run-as-root --oversubscribe -np 2 all_reduce_perf"


def inside(lab, image, script):
    return lab.sh("n1", f"docker run --rm --network host {image} sh -ec {shlex.quote(script)}")


def docker_build(lab, name, *dockerfile):
    lab.sh("n1", f"printf '%s\\n' {shlex.join(dockerfile)} | docker build -q --network host --tag {name} -")


def make_base(lab, name, parent, source, key, *lines):
    word = name.partition(":")[0].replace("/", "-")
    (lab.share / f"{word}.asc").write_text(key.public)
    dockerfile = [
        f"FROM {parent}",
        f"ADD --chmod=644 {SHARE}/{word}.asc /etc/apt/keyrings/",
        f"RUN echo 'deb [signed-by=/etc/apt/keyrings/{word}.asc] {source} ./' >/etc/apt/sources.list.d/{word}.list",
        *lines,
    ]
    docker_build(lab, name, *dockerfile)


@pytest.fixture(scope="module")
def lab(tmp_path_factory, docker_host):
    with running_lab(tmp_path_factory.mktemp("stages"), 1, name="test-stages", copy_of=docker_host) as lab:
        lab.railup("provision", "--hosts", "n1", "--ssh-config", lab.ssh_config, "--vars", lab.vars)
        status = inside(lab, DEBIAN, "cat /var/lib/dpkg/status")
        _, key = debian.download(lab, "more", [f"{BASE_SUITE} main"], status, image_vendors.DEBIAN_PACKAGES)
        make_base(lab, "plain:1", DEBIAN, "http://deb.debian.org/more", key)
        lab.vendors = ImageVendors(lab)
        yield lab


@pytest.fixture
def build(lab):
    def run(tag, status=0, **settings):
        file = lab.settings(**{"image_base": "plain:1", "image_apt_mirror": SHARE} | settings)
        return lab.railup("build-image", "--vars", file, "--tag", tag, status=status)

    return run


def version_of(lab, image, package):
    return inside(lab, image, f"dpkg-query -W -f '${{Version}}' {package}")


def test_inbox_with_extras_and_a_mirror_that_is_restored(lab, build, tmp_path):
    (tmp_path / "motd").write_text("from the controller")
    extras = {"image_packages": ["bzip2"], "image_files": {"motd": entry(tmp_path / "motd")}}
    build("inbox", **extras, image_steps=["cp /opt/railup/files/motd /etc/motd\necho \", and 'quoted'\" >>/etc/motd"])
    assert inside(lab, "inbox", "cat /etc/motd; bzip2 -V >/dev/null 2>&1") == "from the controller, and 'quoted'"
    assert "http://deb.debian.org/more" in inside(lab, "inbox", "cat /etc/apt/sources.list.d/plain.list")
    assert lab.railup("verify-image", "--image", "inbox")["verdict"] == "pass"
    names = lab.sh("n1", "cd $(mktemp -d); docker save inbox | tar x; for f in blobs/*/*; do tar tf $f || true; done")
    assert "usr/sbin/sshd" in names
    assert "ssh_host_" not in names


def test_broadcom_from_the_tarball_takes_the_inbox_providers_place_and_does_not_rebuild_mpi(lab, build):
    build("bnxt", image_nic="broadcom", **lab.vendors.libbnxt_re())
    assert inside(lab, "bnxt", "LD_PRELOAD=libbnxt_re-rdmav34.so /bin/true") == f"libbnxt_re {BNXT}"
    assert inside(lab, "bnxt", "cd /usr/lib/*/libibverbs; ls libbnxt*") == "libbnxt_re-rdmav34.so.inbox"
    made = "stat -c %y /opt/railup/mpi/from /usr/local/bin/railup-allreduce | tail -n 1"
    assert inside(lab, "bnxt", made) == inside(lab, "inbox", made)


def test_broadcom_from_packages(lab, build):
    build("rocelib", image_nic="broadcom", **lab.vendors.bnxt_rocelib())
    assert version_of(lab, "rocelib", "bnxt-rocelib") == BNXT
    assert "/usr/local/lib/libbnxt_re-rdmav34.so" in inside(lab, "rocelib", "ldconfig -p")


def test_broadcoms_library_is_the_nearest_to_a_driver_that_the_repository_lacks(lab, build):
    settings = lab.vendors.bnxt_rocelib() | {"image_nic": "broadcom", "image_nic_version": None}
    try:
        lab.sh("n1", "mkdir /sys/module/bnxt_re; echo 235.2.88.0 >/sys/module/bnxt_re/version")
        build("nearest", **settings)
        assert version_of(lab, "nearest", "bnxt-rocelib") == "235.2.86.0-1"
        lab.sh("n1", "echo 236.1.1.0 >/sys/module/bnxt_re/version")
        [finding] = build("nearest", status=1, **settings)["findings"]
        assert "no bnxt-rocelib of release 236" in finding["evidence"]
    finally:
        lab.sh("n1", "rm -r /sys/module/bnxt_re")


def test_ainic(lab, build):
    settings = lab.vendors.libionic() | {"image_nic": "ainic"}
    refused = build("ainic", status=1, **settings | {"ainic_key_fingerprint": "A" * 40})
    assert refused.errors == {("n1", "key-mismatch")}
    build("ainic", **settings)
    assert inside(lab, "ainic", "cat /etc/libibverbs.d/ionic.driver") == "driver ionic"


def test_doca(lab, build):
    build("doca", image_nic="doca", **lab.vendors.doca_user_space())
    assert version_of(lab, "doca", "rdma-core") == "2510.0.11-1"


def test_mlnx_ofed_runs_only_if_its_checksum_fits(lab, build):
    settings = lab.vendors.mlnx_ofed() | {"image_nic": "mlnx-ofed"}
    refused = build("ofed", status=1, **settings | {"image_files": {"nic": {"sha256": "ab" * 32}}})
    assert f"RDMA: MLNX_OFED {OFED}" in refused.finding("checksum-mismatch")["evidence"]
    build("ofed", **settings)
    checks = lab.railup("verify-image", "--image", "ofed")["hosts"]["n1"]["checks"]
    assert [(check["ok"], OFED in check["detail"]) for check in checks if check["name"] == "ofed"] == [(True, True)]


def test_mango_from_a_file_on_the_host_removes_ofed(lab, build):
    package = lab.vendors.mango_repository()
    shutil.copy(package, lab.share / "mango.deb")
    lab.sh("n1", f"/usr/lib/apt/apt-helper download-file {SHARE}/mango.deb /tmp/mango.deb")
    build("mango", image_base="ofed", image_nic="mango", image_files={"nic": entry(package, "host:/tmp/mango.deb")})
    assert version_of(lab, "mango", "rdma-core") == "39.0-mango1"
    assert inside(lab, "mango", "dpkg -l | grep -oE '^ii +(ofed|mlnx|mango-cli)' | tr -s ' '") == "ii mango-cli"


def test_efa_through_a_proxy_that_does_not_stay(lab, build):
    """The name resolves nowhere: only the lab's server, asked as a proxy, knows it."""
    settings = {"image_nic": "efa", "efa_mirror": "http://efa.invalid/share/efa"}
    settings["image_files"] = {"nic": {"sha256": efa.serve(lab)[1]}}
    assert build("efa", status=1, **settings).errors == {("n1", "source-unusable")}
    build("efa", **settings, proxy="http://ops:hunter2@198.18.0.254")
    assert "/opt/amazon/ofi-nccl/lib/libnccl-net.so" in inside(lab, "efa", "ldconfig -p")
    assert "hunter2" not in lab.sh("n1", "docker history --no-trunc efa; docker inspect efa")


def test_cuda_with_the_versions_of_a_recipe(lab, build):
    settings = lab.vendors.cuda() | {"image_mpi_mirror": f"{SHARE}/ompi", "image_files": lab.vendors.open_mpi()}
    repository = "https://developer.download.nvidia.com/compute/cuda/repos/debian12/x86_64"
    make_base(lab, "cuda:12.0.0-runtime", "plain:1", repository, lab.vendors.key, "ENV CUDA_VERSION=12.0.0")
    settings |= {"image_base": "cuda:12.0.0-runtime", "image_gpu": "cuda", "image_gpu_targets": ["sm_80"]}
    settings |= {"image_mpi_version": "4.1.4", "image_tests_version": "2.10.1"}
    build("cuda", **settings, image_nccl_version="2.16.2")
    assert inside(lab, "cuda", TWO_RANKS).splitlines() == ["tests 2.10.1, NCCL version 2.16.2+cuda12.0, 2 ranks"] * 2
    assert inside(lab, "cuda", "cat /opt/railup/mpi/from /targets").split() == [
        "/opt/railup/openmpi/bin",
        "-gencode=arch=compute_80,code=sm_80",
    ]
    assert repository in inside(lab, "cuda", "cat /etc/apt/sources.list.d/cuda.list")

    build("cuda-unpinned", **settings)
    assert "NCCL version 2.18.5+cuda12.0" in inside(lab, "cuda-unpinned", TWO_RANKS)


def test_rocm_from_a_rendered_context_with_plain_docker_build(lab, tmp_path):
    make_base(lab, "rocm:6.3.2", "inbox", f"{SHARE}/rocm", lab.vendors.key, "RUN mkdir /opt/rocm")
    file = lab.settings(image_files=lab.vendors.rocm(), image_gpu_targets=["gfx942"], image_apt_mirror=SHARE)
    rendered = lab.railup(
        "render-image", "--gpu", "rocm", "--base", "rocm:6.3.2", "--vars", file, "--out", tmp_path / "c"
    )
    assert rendered["needs"] == []
    shutil.make_archive(lab.share / "context", "gztar", tmp_path / "c")
    lab.sh("n1", f"docker build -q --network host --tag rocm {SHARE}/context.tar.gz")
    assert inside(lab, "rocm", TWO_RANKS).splitlines() == ["tests develop, RCCL version 2.21.5, 2 ranks"] * 2
    assert inside(lab, "rocm", "cat /targets") == "--offload-arch=gfx942"


def test_rocm_that_came_as_python_wheels(lab, build):
    """Such a base has no /opt/rocm, and names its folder only once rocm[devel] is there."""
    sdk = 'printf \'#!/bin/sh\\ntest "$*" = "path --root" && ls -d /opt/devel\\n\' >/usr/bin/rocm-sdk'
    hide = "mv /opt/rocm /opt/%s && rm /usr/local/bin/all_reduce_perf && ldconfig && chmod +x /usr/bin/rocm-sdk"
    for name in ("devel", "libraries"):
        docker_build(lab, f"wheels:{name}", "FROM rocm", f"RUN {sdk}; {hide % name}")
    settings = {"image_gpu": "rocm", "image_files": lab.vendors.rocm(), "image_gpu_targets": ["gfx942"]}
    build("from-wheels", image_base="wheels:devel", **settings)
    assert inside(lab, "from-wheels", TWO_RANKS).splitlines() == ["tests develop, RCCL version 2.21.5, 2 ranks"] * 2
    [finding] = build("from-wheels", status=1, image_base="wheels:libraries", **settings)["findings"]
    assert "without rocm[devel]" in finding["evidence"]


def test_the_nic_stage_alone_in_a_users_dockerfile_with_the_file_that_it_needs(lab, tmp_path):
    flags = ("--nic", "mango", "--nic-only", "--base", "inbox", "--vars", lab.settings(image_apt_mirror=SHARE))
    assert lab.railup("render-image", *flags, "--out", tmp_path / "c")["needs"] == ["files/mango-repo-rdma*.deb"]
    shutil.copy(lab.vendors.mango_repository(), tmp_path / "c/files")
    with (tmp_path / "c/Dockerfile").open("a") as dockerfile:
        dockerfile.write("\nFROM rdma\nRUN dpkg-query -W mango-cli >/own\n")
    shutil.make_archive(lab.share / "own", "gztar", tmp_path / "c")
    lab.sh("n1", f"DOCKER_BUILDKIT=0 docker build -q --network host --tag own {SHARE}/own.tar.gz")
    assert inside(lab, "own", "cat /own").split() == ["mango-cli", "26.1"]
