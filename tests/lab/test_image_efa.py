"""The efa stage on a base that the installer takes for one of NVIDIA's, built by the real Docker, dpkg and loader."""

import shutil

import pytest
from support import efa
from support.labs import running_lab
from support.repositories import SHARE, write

from railup import settings
from railup.plan.image import choice, context
from railup.stacks.image import ImageFacts

pytestmark = pytest.mark.slow

LOADED = "env -i LD_TRACE_LOADED_OBJECTS=1 LD_PRELOAD=libnccl-net.so /bin/sh"


@pytest.fixture(scope="module")
def lab(tmp_path_factory, docker_host):
    with running_lab(tmp_path_factory.mktemp("efa"), 1, name="test-efa", copy_of=docker_host) as lab:
        lab.railup("provision", "--hosts", "n1", "--ssh-config", lab.ssh_config, "--vars", lab.vars)
        image = lab.railup("build-image")["hosts"]["n1"]["image"]
        marks = "RUN mkdir /opt/nvidia && touch /opt/nvidia/nvidia_entrypoint.sh"
        lab.sh("n1", f"printf 'FROM {image}\\n{marks}' | docker build -q --network none --tag cuda -")
        yield lab


@pytest.fixture
def build(lab, tmp_path):
    """The stage alone, as it is for NVIDIA GPUs."""

    def run(file, without=None):
        given = {"image_base": "cuda", "image_gpu": "cuda", "image_nic": "efa"}
        given["image_files"] = {"nic": {"source": str(file), "sha256": efa.checksum(file)}}
        facts = ImageFacts(settings=settings.effective({}, {f"railup_{name}": value for name, value in given.items()}))
        texts = context.render(choice.choose(choice.Subject(facts)), nic_only=True)
        if without:
            assert without in texts["Dockerfile"]
            texts["Dockerfile"] = texts["Dockerfile"].replace(without, "")
        folder = tmp_path / "context"
        for name, content in (texts | {"files/aws-efa-installer.tar.gz": file.read_bytes()}).items():
            write(folder / name, content)
        shutil.make_archive(lab.share / tmp_path.name, "gztar", folder)
        return lab.ssh("n1", f"docker build --progress plain --network host --tag efa {SHARE}/{tmp_path.name}.tar.gz")

    return run


def assert_plugin_loads(lab, built):
    assert built.returncode == 0, built.stderr[-2000:]
    loaded = lab.sh("n1", f"docker run --rm --network none efa {LOADED}")
    assert "libnccl-net.so => /" in loaded
    assert "libfabric.so.1 => /opt/amazon/efa/lib/" in loaded


@pytest.mark.parametrize("version", ["1.43.2", "1.48.0", "1.50.0"])
def test_each_version_gets_flags_that_it_knows(lab, build, tmp_path, version):
    assert_plugin_loads(lab, build(efa.archive(tmp_path, version)))


@pytest.mark.parametrize("version", ["1.48.0", "1.50.0"])
def test_an_archive_of_no_known_version(lab, build, tmp_path, version):
    assert_plugin_loads(lab, build(efa.archive(tmp_path, version).rename(tmp_path / "efa.tar.gz")))


@pytest.mark.parametrize(("version", "flag"), [("1.48.0", " --disable-build-ngc"), ("1.50.0", " --disable-ngc")])
def test_the_installer_fails_without_them(build, tmp_path, version, flag):
    assert "libfabric1-aws depends on rdma-core (>= 59)" in build(efa.archive(tmp_path, version), flag).stderr


def test_a_plugin_with_another_name_that_needs_the_hosts_driver(lab, build, tmp_path):
    assert_plugin_loads(lab, build(efa.archive(tmp_path, names=["libnccl-net-ofi.so"], needs=["libcuda.so.1"])))


@pytest.mark.parametrize(
    ("shape", "said"),
    [({"names": []}, "The EFA installer has no NCCL plugin"), ({"needs": ["libcudart.so.12"]}, "The loader does not")],
)
def test_a_plugin_that_nccl_could_not_load_fails_the_build(build, tmp_path, shape, said):
    built = build(efa.archive(tmp_path, **shape))
    assert (built.returncode, f"railup-build: {said}" in built.stderr) == (1, True), built.stderr[-2000:]
