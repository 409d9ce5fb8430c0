"""Runs on fresh hosts that must change nothing, or must take back what they changed."""

import pytest
from support.connections import connected
from support.labs import running_lab
from support.repositories import SHARE, Key

from railup.errors import RailupError


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("fresh"), 4) as lab:
        yield lab


def test_hosts_start_without_docker_and_with_an_ordinary_login(lab):
    host = lab.host("n1")
    assert not host.exists("docker")
    assert host.exists("tc")
    assert host.exists("ss")
    assert host.interface("eth0").addresses[0] == "198.18.0.1"
    assert lab.sh("n1", "echo $SUDO_USER") == "ops"
    assert "0" not in [line.split()[1] for line in lab.sh("n1", "cat /proc/self/uid_map").splitlines()]


def test_check_shows_the_changes_and_makes_none(lab):
    before = lab.snapshot("n1")
    answer = lab.railup("provision", "--inventory", lab.inventory, "--hosts", "n1,n2", "--dry")
    assert answer["hosts"]["n1"]["changed"] == len(answer["hosts"]["n1"]["changes"]) > 0
    assert "Install docker-ce" in answer["hosts"]["n1"]["changes"][0]
    assert lab.snapshot("n1") == before
    assert not (lab.railup.home / "clusters").exists()


def test_the_roles_honour_check_mode_in_a_users_own_playbook(lab, tmp_path):
    roles = ", ".join(
        f"railup.cluster.{role}" for role in ("preflight", "docker", "image", "ssh_trust", "container", "proof")
    )
    (tmp_path / "own.yml").write_text(f"- {{hosts: n1, become: true, gather_facts: false, roles: [{roles}]}}")
    before = lab.snapshot("n1")
    done = lab.railup.playbook("-i", lab.inventory, "--check", tmp_path / "own.yml")
    assert done.returncode == 0, done.stdout
    assert "changed=0" not in done.stdout
    assert lab.snapshot("n1") == before


def test_preflight_reports_every_fault_and_changes_no_host(lab):
    lab.sh("n2", "echo 'import socket, time; s = socket.create_server((\"\", 2222)); time.sleep(600)' >/tmp/hold.py")
    lab.sh(
        "n2",
        "start-stop-daemon --start --background -m --pidfile /run/hold.pid --startas /usr/bin/python3 /tmp/hold.py",
    )
    lab.sh("n2", "mkdir /etc/docker; echo '{oops' >/etc/docker/daemon.json")
    lab.sh("n3", "rm /etc/sudoers.d/lab")
    before = lab.snapshot("n1")
    hosts = "n1,n2,n3,127.0.0.1:1"
    answer = lab.railup("provision", "--hosts", hosts, "--ssh-config", lab.ssh_config, "--vars", lab.vars, status=1)
    lab.sh("n2", "kill $(cat /run/hold.pid); rm -r /etc/docker")
    assert answer.errors == {
        ("n2", "port-in-use"),
        ("n2", "daemon-json-broken"),
        ("n3", "sudo-failed"),
        ("127.0.0.1", "unreachable"),
    }
    assert answer.of_hosts("status") == {"n1": "ok", "n2": "failed", "n3": "failed", "127.0.0.1": "unreachable"}
    assert lab.snapshot("n1") == before
    assert not (lab.railup.home / "clusters").exists()


def test_a_firewall_rule_is_named(lab):
    lab.sh("n4", "apt-get update -qq; apt-get install -qy --no-install-recommends nftables")
    chain = "chain in { type filter hook input priority 0; tcp dport 32768-65535 ct state new drop; }"
    lab.sh("n4", f"echo 'table inet site {{ {chain}; }}' | nft -f -")
    answer = lab.railup("provision", "--inventory", lab.inventory, "--exclude", "n3", status=1)
    assert answer.errors == {("n4", "socket-connect-failed")}
    finding = answer.finding("socket-connect-failed")
    assert "tcp dport 32768-65535" in finding["evidence"]
    assert "nft insert rule inet site in ip saddr 198.18.0.1" in finding["fix"]


def test_a_key_with_another_fingerprint_is_refused(lab):
    before = lab.snapshot("n1")
    settings = lab.settings(docker_key_fingerprint="AB" * 20)
    done = lab.railup.text("provision", "--hosts", "n1", "--ssh-config", lab.ssh_config, "--vars", settings)
    assert done.returncode == 1
    assert "[key-mismatch] n1: Preflight: The key at" in done.stderr
    assert "Fix: " in done.stderr
    assert f"Log: {lab.railup.home}/runs/" in done.stderr
    assert lab.snapshot("n1") == before


def test_sources_are_tried_from_the_host_before_any_change(lab):
    settings = lab.settings(docker_mirror="http://198.18.0.254/absent", image_base="198.18.0.254:81/debian:12")
    answer = lab.railup("provision", "--hosts", "n1", "--ssh-config", lab.ssh_config, "--vars", settings, status=1)
    evidence = [item["evidence"] for item in answer["findings"] if item["id"] == "source-unusable"]
    assert len(evidence) == 2
    assert "404" in evidence[0]
    assert "registry 198.18.0.254:81" in evidence[1]


def whole_state(lab, host):
    caches = r"find /var/cache /var/log/apt /tmp /var/tmp ! -type d -printf '%p %s %T@\n' 2>/dev/null | sort"
    return lab.snapshot(host), lab.sh(host, caches + " || true")


def test_what_cannot_be_had_stops_the_task_and_the_playbook_before_any_change(lab):
    settings = lab.settings(docker_version="99", image_base="198.18.0.254/debian:99", min_free_gb=1_000_000)
    before = whole_state(lab, "n1")
    answer = lab.railup("provision", "--hosts", "n1", "--ssh-config", lab.ssh_config, "--vars", settings, status=1)
    assert answer.errors == {("n1", "package-unavailable"), ("n1", "image-unavailable"), ("n1", "disk-full")}
    package = answer.finding("package-unavailable")
    assert "docker-ce=5:99.*" in package["evidence"]
    assert "5:26.0.0-1" in package["evidence"]
    assert "railup_docker_version" in package["fix"]
    assert "railup_image_base" in answer.finding("image-unavailable")["fix"]

    for mode in ([], ["--check"]):
        only = ("-i", lab.inventory, "-l", "n1", "-e", f"@{settings}")
        done = lab.railup.playbook(*only, *mode, "playbooks/provision.yml")
        assert done.returncode == 2
        assert all(finding["fix"] in done.stdout for finding in answer["findings"]), done.stdout
    assert whole_state(lab, "n1") == before


def test_the_distributions_mirror_must_answer_and_other_sources_need_not(lab):
    flags = ("--hosts", "n1", "--ssh-config", lab.ssh_config, "--vars", lab.vars)
    lab.sh("n1", f"echo 'deb {SHARE}/gone ./' >/etc/apt/sources.list.d/other.list")
    assert f"{SHARE}/gone" in lab.railup("provision", *flags, "--check").finding("source-skipped")["evidence"]
    lab.sh("n1", "rm /etc/apt/sources.list.d/other.list; sed -i s,254/,254/moved/, /etc/apt/sources.list")
    before = whole_state(lab, "n1")
    answer = lab.railup("provision", *flags, status=1)
    after = whole_state(lab, "n1")
    lab.sh("n1", "sed -i s,/moved/,/, /etc/apt/sources.list")
    assert (answer.errors, after) == ({("n1", "source-unusable")}, before)
    assert "distribution's own mirror" in answer.finding("source-unusable")["evidence"]


def test_the_plan_sets_the_space_that_the_images_file_system_needs(lab):
    lab.sh("n1", "mkdir /var/lib/containerd; mount -t tmpfs -o size=1g tmpfs /var/lib/containerd")
    flags = ("--hosts", "n1", "--ssh-config", lab.ssh_config, "--check", "--vars")
    answer = lab.railup("provision", *flags, lab.settings(min_free_gb=None), status=1)
    lab.railup("provision", *flags, lab.settings(min_free_gb=1))
    lab.sh("n1", "umount /var/lib/containerd; rmdir /var/lib/containerd")
    assert answer.errors == {("n1", "disk-full")}
    evidence = answer.finding("disk-full")["evidence"]
    assert evidence.startswith("/var/lib/containerd has 1.1 GB free")
    assert "debian:12 packed and unpacked" in evidence
    assert "packages" not in evidence


def test_a_repository_that_apt_cannot_use_is_refused_or_else_taken_back(lab):
    """Its key has the expected fingerprint, and is not the one that signed it."""
    key = Key(lab.folder / "gnupg")
    (lab.share / "other.key").write_text(key.public)
    wrong = {"docker_key_fingerprint": key.fingerprint, "repositories": {"docker": {"key_url": f"{SHARE}/other.key"}}}
    flags = ("--cluster", "other", "--hosts", "n2", "--ssh-config", lab.ssh_config, "--vars")
    assert lab.railup("provision", *flags, lab.settings(**wrong), status=1).errors == {("n2", "source-unusable")}
    unchecked = lab.settings(**wrong, skip_checks=["packages"])
    assert lab.railup("provision", *flags, unchecked, status=1).errors == {("n2", "repository-failed")}
    assert lab.sh("n2", "apt-get update -qq; find /etc/apt -name '*docker*'") == ""


def test_a_changed_host_key_is_refused_even_if_the_user_turned_checking_off(lab, tmp_path):
    (tmp_path / "known").write_text("n1 " + lab.sh("n2", "cat /etc/ssh/ssh_host_ed25519_key.pub") + "\n")
    config = tmp_path / "config"
    config.write_text(f"UserKnownHostsFile {tmp_path}/known\nStrictHostKeyChecking no\nInclude {lab.ssh_config}\n")
    flags = ("--cluster", "keys", "--hosts", "n1,n4", "--ssh-config", config, "--vars", lab.vars)
    answer = lab.railup("provision", *flags, "--check", status=1)
    assert answer.errors == {("n1", "ssh-host-key")}
    with connected("n1", config) as connection, pytest.raises(RailupError) as refusal:
        connection.run(["true"], 30)
    assert refusal.value.finding.id == "ssh-host-key"
