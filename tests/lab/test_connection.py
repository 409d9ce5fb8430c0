"""A task logs in to each host once, and as Ansible would."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml
from support import workloads
from support.connections import connected
from support.controller import Controller, wait_until

from railup.remote import parallel
from railup.remote.outcome import Outcome

HOSTS = ("n1", "n2")
DRIFT = "rm -f /var/lib/railup/clusters/default/mpi/mca-params.conf"
SMALL = ("--max-bytes", "1K")


@pytest.fixture
def railup(cluster, tmp_path):
    """With a home of its own, which has yet to learn how the hosts are reached."""
    yield Controller(tmp_path / "home")
    workloads.clear(cluster, *HOSTS)


@contextmanager
def second_sshd(lab, folder, options=""):
    """Yields an SSH configuration that leads to an sshd of the test's own on each host, whose log `logins` reads."""
    for host in lab.hosts:
        lab.sh(host, f"/usr/sbin/sshd -p 2202 -E /run/second.log -o PidFile=/run/second.pid {options}")
    config = folder / "second_sshd"
    config.write_text(f"ProxyCommand ssh -F {lab.ssh_config} -W 127.0.0.1:2202 %h\nInclude {lab.ssh_config}\n")
    try:
        yield config
    finally:
        for host in lab.hosts:
            lab.sh(host, "kill $(cat /run/second.pid); rm /run/second.log")


def logins(lab):
    """On each of the two hosts, since this was last asked."""
    return [lab.sh(host, "cat /run/second.log; : >/run/second.log").count("Accepted publickey") for host in HOSTS]


def inventory(lab, folder, **variables):
    listed = yaml.safe_load(Path(lab.inventory).read_text())
    listed["all"]["vars"] |= variables
    (folder / "inventory.json").write_text(json.dumps(listed))
    return folder / "inventory.json"


def test_each_task_logs_in_once(cluster, railup, tmp_path):
    with second_sshd(cluster, tmp_path) as config:
        listed = inventory(cluster, tmp_path, ansible_ssh_common_args=f"-F {config}")
        flags, counted = ("--inventory", listed, "--hosts", ",".join(HOSTS)), {}
        cluster.sh("n2", DRIFT)
        assert railup("provision", *flags).of_hosts("changed")["n2"] == 1
        counted["provision, with a change"] = logins(cluster)
        for task, *more in (
            ("provision",),
            ("survey",),
            ("bench-allreduce", *SMALL),
            ("check-fabric",),
            ("run", "--command", "true"),
            ("workload-run", "--yes", "--gpus", "0", "--app", "cluster", "--command", "true"),
        ):
            railup(task, *flags, *more)
            counted[task] = logins(cluster)
        cluster.sh("n2", DRIFT)
        assert railup.playbook("-i", listed, "playbooks/provision.yml").returncode == 0
        counted["the playbook"] = logins(cluster)
    assert counted == {task: [1, 1] for task in counted}


def test_commands_at_once_take_no_sessions(cluster, tmp_path):
    """Three times as many as sshd allows sessions, and none ends before all have begun."""
    meet = 'touch /run/met/$1; until [ "$(ls /run/met | wc -l)" = 30 ]; do sleep 0.2; done; echo $1'
    with second_sshd(cluster, tmp_path) as config, connected("n1", config) as connection:
        connection.run(["mkdir", "/run/met"], 60)
        outcomes = parallel.each(range(30), lambda number: connection.run(["sh", "-c", meet, "sh", str(number)], 120))
        connection.run(["rm", "-r", "/run/met"], 60)
        assert (outcomes, logins(cluster)) == ([Outcome(0, f"{number}\n") for number in range(30)], [1, 0])


def test_a_change_and_a_job_work_with_one_session_a_login(cluster, railup, tmp_path):
    with second_sshd(cluster, tmp_path, "-o MaxSessions=1") as config:
        flags = ("--hosts", ",".join(HOSTS), "--ssh-config", config, "--vars", cluster.vars)
        cluster.sh("n2", DRIFT)
        assert railup("provision", *flags).of_hosts("changed")["n2"] == 1
        logins(cluster)
        assert railup("run", *flags, "--command", "true")["exit_code"] == 0
        assert logins(cluster) == [2, 2]  # the lock's is the second


def test_every_task_takes_the_inventorys_become_method(cluster, railup, tmp_path):
    """The login has no sudo, and knows root's password."""
    opening = (
        "cp -p /etc/shadow /run/shadow; echo root:su-s3cret | chpasswd;"
        "useradd -m sue; cp -r ~ops/.ssh ~sue; chown -R sue: ~sue"
    )
    become = {"ansible_user": "sue", "ansible_become_method": "su", "ansible_become_password": "su-s3cret"}
    flags = ("--inventory", inventory(cluster, tmp_path, **become), "--hosts", ",".join(HOSTS))
    for host in HOSTS:
        cluster.sh(host, opening)
    try:
        assert railup("bench-allreduce", *flags, *SMALL)["verdict"] == "pass"
        assert railup("run", *flags, "--command", "test $(id -un) = sue")["exit_code"] == 0
        assert "survey-partial" not in {finding["id"] for finding in railup("survey", *flags)["findings"]}
        inventory(cluster, tmp_path, **become | {"ansible_become_password": "wrong"})
        refusal = railup("workload-list", *flags, status=1).finding("sudo-failed")
        assert ("su: " in refusal["evidence"], "ansible_become" in refusal["fix"]) == (True, True)
    finally:
        for host in HOSTS:
            cluster.sh(host, "pkill -9 -u sue || true; userdel -fr sue; cp -p /run/shadow /etc/shadow")


def test_a_hosts_identity_agent_is_not_used_for_the_next(cluster, railup, tmp_path, monkeypatch):
    """Each host takes only its own key. The first names its agent, and the second has the user's usual one."""
    agents, config = [], tmp_path / "config"
    proxy = next(line for line in Path(cluster.ssh_config).read_text().splitlines() if "ProxyCommand" in line)
    common = f"User kim\nUserKnownHostsFile {tmp_path}/known\nIdentityFile none\n{proxy}\n"
    config.write_text(f"{common}Host n1\nIdentityAgent {tmp_path}/n1.sock\n")
    try:
        for host in HOSTS:
            key, socket = tmp_path / host, tmp_path / f"{host}.sock"
            agents.append(subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.DEVNULL))
            subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", key], check=True)
            wait_until(socket.exists)
            monkeypatch.setenv("SSH_AUTH_SOCK", str(socket))
            subprocess.run(["ssh-add", "-q", key], check=True)
            allowed = f"mkdir ~kim/.ssh; echo {key.with_suffix('.pub').read_text().strip()} >~kim/.ssh/authorized_keys"
            cluster.sh(host, f"useradd -mp '*' kim; {allowed}; echo 'kim ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/kim")
        flags = ("--hosts", ",".join(HOSTS), "--ssh-config", config)
        assert railup("bench-allreduce", *flags, *SMALL)["verdict"] == "pass"
    finally:
        for agent in agents:
            agent.terminate()
            agent.wait()
        for host in HOSTS:
            cluster.ssh(host, "rm /etc/sudoers.d/kim; pkill -9 -u kim || true; userdel -fr kim")
