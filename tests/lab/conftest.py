import pytest
from support.labs import running_lab


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Three hosts, provisioned from fresh. A test leaves the cluster as it found it."""
    with running_lab(tmp_path_factory.mktemp("cluster"), 3, name="test-cluster") as lab:
        lab.sh("n1", """mkdir /etc/docker; echo '{"max-concurrent-uploads": 2}' >/etc/docker/daemon.json""")
        lab.first_run = lab.railup("provision", "--hosts", "n[1-3]", "--ssh-config", lab.ssh_config, "--vars", lab.vars)
        yield lab


@pytest.fixture(scope="session")
def docker_host(tmp_path_factory):
    """A host that `provision` has given Docker and the image, and that is in no cluster. It is there to be copied.

    Pass it to `running_lab` as `copy_of`, where the install and the first build are not what is tested.
    """
    with running_lab(tmp_path_factory.mktemp("original"), 1, name="test-original") as lab:
        lab.image = lab.railup("provision", "--inventory", lab.inventory)["hosts"]["n1"]["image"]
        lab.railup("teardown")
        lab.sh("n1", "service docker stop")
        yield lab
