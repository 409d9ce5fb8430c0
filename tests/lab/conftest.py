import pytest
from support.labs import running_lab


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Three hosts, provisioned from fresh. A test leaves the cluster as it found it."""
    with running_lab(tmp_path_factory.mktemp("cluster"), 3, name="test-cluster") as lab:
        lab.sh("n1", """mkdir /etc/docker; echo '{"max-concurrent-uploads": 2}' >/etc/docker/daemon.json""")
        lab.first_run = lab.railup("provision", "--hosts", "n[1-3]", "--ssh-config", lab.ssh_config, "--vars", lab.vars)
        yield lab
