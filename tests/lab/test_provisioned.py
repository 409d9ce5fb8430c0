"""What `provision` leaves on the hosts and in their containers."""

import json

import pytest
from support.controller import Controller, wait_until

HOSTS = ["n1", "n2", "n3"]
UNCHANGED = dict.fromkeys(HOSTS, 0)
FOLDER = "/var/lib/railup/clusters/default"


def test_the_first_run_reports_its_work(cluster):
    assert cluster.first_run.of_hosts("status") == dict.fromkeys(HOSTS, "ok")
    assert all(cluster.first_run.of_hosts("changed").values())
    assert "n2: Build the image: changed" in cluster.first_run.stderr
    assert "TASK [" not in cluster.first_run.stderr


def test_docker_ce_is_installed_and_its_settings_are_merged(cluster):
    host = cluster.host("n1")
    assert host.package("docker-ce").is_installed
    config = json.loads(host.file("/etc/docker/daemon.json").content_string)
    assert config == {"max-concurrent-uploads": 2, "insecure-registries": ["198.18.0.254"]}


@pytest.mark.parametrize("name", HOSTS)
def test_each_container_reaches_every_other_with_plain_ssh(cluster, name):
    host = cluster.host(name)
    assert host.docker("railup-default").is_running
    for number, peer in enumerate(HOSTS, 1):
        assert host.check_output(f"docker exec railup-default ssh -p 2222 198.18.0.{number} hostname") == peer


def test_sshd_takes_keys_only_and_on_the_cluster_address_only(cluster):
    host = cluster.host("n2")
    assert {socket for socket in host.socket.get_listening_sockets() if ":2222" in socket} == {"tcp://198.18.0.2:2222"}
    stranger = cluster.ssh("n2", "ssh -p 2222 -oStrictHostKeyChecking=no -oUserKnownHostsFile=/dev/null 198.18.0.2 :")
    assert "Permission denied (publickey)." in stranger.stderr
    assert not host.docker("railup-default").inspect()["HostConfig"]["Privileged"]


def test_private_keys_stay_on_their_host_and_out_of_the_image(cluster):
    host, image = cluster.host("n1"), cluster.first_run["hosts"]["n1"]["image"]
    assert (host.file(FOLDER).mode, host.file(f"{FOLDER}/ssh/id_ed25519").mode) == (0o700, 0o600)
    assert len({cluster.sh(name, f"cksum <{FOLDER}/ssh/id_ed25519") for name in HOSTS}) == 3
    assert (
        host.check_output(f"docker run --rm --network none {image} find /etc/ssh /root -name '*_key' -o -name 'id_*'")
        == ""
    )
    assert not [file for file in cluster.railup.home.rglob("*.*") if "PRIVATE KEY" in file.read_text()]


def test_the_image_has_the_rdma_and_mpi_tools(cluster):
    for program in ("ibv_devinfo", "ib_write_bw", "mpirun", "railup-allreduce"):
        assert cluster.host("n3").run(f"docker exec railup-default which {program}").succeeded


def test_a_second_run_changes_nothing(cluster):
    before = cluster.container_id("n1")
    assert cluster.railup("provision").of_hosts("changed") == UNCHANGED
    assert cluster.container_id("n1") == before


def test_a_second_controller_adopts_the_cluster_from_behind_a_bastion(cluster, tmp_path):
    """It has no settings, other names for the hosts, and SSH addresses that are not the cluster's."""
    config = tmp_path / "config"
    lines = [
        f"Include {cluster.ssh_config}",
        "Host far*",
        "ProxyJump n1",
        "User ops",
        f"UserKnownHostsFile {tmp_path}/known",
    ]
    lines.append(f"IdentityFile {cluster.ssh_config.replace('ssh_config', 'key')}")
    for number, name in enumerate(HOSTS, 1):
        cluster.sh(name, f"ip address replace 198.19.0.{number}/24 dev eth0")
        lines += [f"Host far{number}", f"HostName 198.19.0.{number}"]
    config.write_text("\n".join(lines))
    colleague = Controller(tmp_path / "home")
    answer = colleague("provision", "--hosts", "far[1-3]", "--ssh-config", config)
    assert answer.of_hosts("changed") == {"far1": 0, "far2": 0, "far3": 0}
    assert answer["hosts"]["far2"]["address"] == "198.18.0.2"
    assert colleague("bench-allreduce", "--hosts", "far2,far3", "--max-bytes", "1M")["hosts"] == ["far2", "far3"]


def test_drift_is_repaired_without_touching_the_healthy(cluster):
    before = cluster.container_id("n3")
    cluster.sh(
        "n1", f": >{FOLDER}/ssh/authorized_keys; : >{FOLDER}/ssh/id_ed25519; echo '{{}}' >/etc/docker/daemon.json"
    )
    cluster.sh("n2", "docker rm -f railup-default")
    assert cluster.railup("bench-allreduce", status=1).errors == {("n2", "container-down")}
    assert all(cluster.railup("provision").of_hosts("ready").values())
    assert "insecure-registries" in cluster.sh("n1", "cat /etc/docker/daemon.json")
    assert cluster.container_id("n3") == before
    cluster.sh("n1", """sed -i 's/^{/{"max-concurrent-uploads": 2,/' /etc/docker/daemon.json""")


def test_the_container_comes_back_after_a_reboot(cluster):
    before = cluster.container_id("n2")
    cluster.reboot("n2")
    wait_until(lambda: cluster.ssh("n1", "docker exec railup-default ssh n2 true").returncode == 0)
    assert cluster.container_id("n2") != before
