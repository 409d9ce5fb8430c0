"""`survey` on live hosts."""

import json
import subprocess
from pathlib import Path

import pytest
from support.controller import Controller
from support.labs import running_lab

from railup.remote import lock

RECORD = "/var/lib/railup/clusters/default/cluster.json"


def test_members_are_read_while_another_run_holds_them(cluster):
    stored = json.loads(cluster.sh("n1", f"cp -p {RECORD} /run/record; cat {RECORD}"))
    stored["settings"]["railup_env"] = {"NCCL_STORED": "private"}
    cluster.sh("n1", f"echo '{json.dumps(stored)}' >{RECORD}")
    target = {"host": "n1", "options": ["-F", cluster.ssh_config], "python": None, "socket": None}
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as owner:
        holder, held = lock.acquire_for(owner.pid, {"n1": target}, 30)
        try:
            answer = cluster.railup("survey")
        finally:
            lock.release(holder)
            cluster.sh("n1", f"cp -p /run/record {RECORD}")
    assert "uid" in held["n1"]
    assert answer.of_hosts("address") == cluster.first_run.of_hosts("address")
    assert answer["hosts"]["n1"]["env"] == {"NCCL_SOCKET_IFNAME": "=eth0", "NCCL_STORED": "private"}
    assert {(item["id"], item["severity"]) for item in answer["findings"]} == {("no-rdma-device", "info")}
    record = max(cluster.railup.home.glob("runs/*-survey-*/run.json"))
    assert ("kernel" in record.read_text(), "private" in record.read_text()) == (True, False)


@pytest.mark.slow
def test_fresh_hosts_are_read_with_whatever_rights_the_login_has(tmp_path):
    with running_lab(tmp_path, 3, name="test-survey") as lab:
        before = lab.snapshot("n1")
        lab.sh("n2", "ip link set eth0 down; ip link set eth0 name ens7; ip link set ens7 up")
        lab.sh("n2", "echo ops:hunter2 | chpasswd; echo 'ops ALL=(ALL) ALL' >/etc/sudoers.d/lab")
        lab.sh("n3", "rm /etc/sudoers.d/lab")
        listed = Path(lab.inventory).read_text().replace("n2: {}", "n2: {ansible_become_password: hunter2}")
        (tmp_path / "hosts.yml").write_text(listed)
        railup = Controller(tmp_path / "other")

        answer = railup("survey", "--inventory", tmp_path / "hosts.yml")
        assert answer.of_hosts("interface") == {"n1": "eth0", "n2": "ens7", "n3": "eth0"}
        assert [item["host"] for item in answer["findings"] if item["id"] == "survey-partial"] == ["n3"]
        assert not [file for file in railup.home.rglob("*.*") if "hunter2" in file.read_text()]

        done = railup.text("survey", "--hosts", "n1,n2,127.0.0.1:1", "--ssh-config", lab.ssh_config, "--print-env")
        assert (done.returncode, "[unreachable] 127.0.0.1" in done.stderr) == (1, True)
        for host, interface in (("n1", "eth0"), ("n2", "ens7")):
            script = done.stdout + "printenv NCCL_SOCKET_IFNAME\n"
            said = subprocess.run(
                ["ssh", "-F", lab.ssh_config, host, "sh"], input=script, text=True, capture_output=True
            )
            assert said.stdout == f"={interface}\n"

        (tmp_path / "hosts.yml").write_text(listed.replace("n1: {}", "n1: {ansible_python_interpreter: /absent}"))
        answer = railup("survey", "--inventory", tmp_path / "hosts.yml", "--hosts", "n1", status=1)
        assert answer.errors == {("n1", "python-missing")}
        assert lab.snapshot("n1") == before
        assert not (railup.home / "clusters").exists()
