"""An awkward way to the hosts gives the same cluster as the plain one."""

import os
import subprocess

import pexpect
import pytest
from support import logins
from support.connections import connected
from support.controller import PROGRAMS, ROOT, Controller

from railup.errors import RailupError
from railup.remote.outcome import Outcome

DRIFT = "rm -f /var/lib/railup/clusters/default/mpi/mca-params.conf"


@pytest.fixture(scope="module")
def lab(cluster):
    with logins.awkward(cluster):
        yield cluster


@pytest.fixture
def railup(tmp_path, monkeypatch):
    (tmp_path / "ansible.cfg").write_text(
        f"[defaults]\nvault_password_file={tmp_path}/vault-key\n[privilege_escalation]\nbecome_ask_pass=true\n"
    )
    monkeypatch.setenv("ANSIBLE_CONFIG", str(tmp_path / "ansible.cfg"))
    return Controller(tmp_path / "home")


def test_the_login_is_as_awkward_as_it_is_meant_to_be(lab, tmp_path):
    command = ["ssh", "-F", logins.ssh_config(lab, tmp_path), "-oStrictHostKeyChecking=accept-new", f"-p{logins.PORT}"]
    done = subprocess.run([*command, f"anna@{logins.address('n2')}", "sudo -n true"], input=b"", capture_output=True)
    assert done.stdout == b"Zutritt nur f\xfcr Befugte " + logins.TRAP.encode()
    assert b"Passwort" in done.stderr


def test_a_commands_output_is_its_own_and_sudos_refusal_is_kept(lab, tmp_path):
    host, config, login = logins.address("n2"), logins.ssh_config(lab, tmp_path), {"user": "anna", "port": logins.PORT}
    with connected(host, config, become_password=logins.PASSWORD, **login) as connection:
        assert connection.run(["sh", "-c", "id -u; echo $LC_ALL >&2; exit 3"], 120) == Outcome(3, "0\nC\n")
    with connected(host, config, **login) as connection, pytest.raises(RailupError, match="a password is required"):
        connection.run(["true"], 120)


def test_vault_a_jump_host_ipv6_another_port_a_sudo_password_banners_and_german(lab, railup, tmp_path):
    lab.sh("n2", DRIFT)
    answer = railup("provision", "--inventory", logins.inventory(lab, tmp_path))
    assert answer.of_hosts("changed") == {host: int(host == "n2") for host in lab.hosts}
    assert answer.of_hosts("address") == {host: lab.first_run["hosts"][host]["address"] for host in lab.hosts}
    assert railup("bench-allreduce", "--max-bytes", "64K")["verdict"] == "pass"
    assert not [finding for finding in railup("survey")["findings"] if finding["severity"] != "info"]
    assert logins.sprung(lab, railup) == []


def test_a_wrong_password_is_named_in_any_language(lab, railup, tmp_path):
    inventory = logins.inventory(lab, tmp_path, password="wrong")
    assert railup("provision", "--inventory", inventory, "--hosts", "n2", status=1).errors == {("n2", "sudo-failed")}


@pytest.mark.slow
def test_a_password_at_the_prompt_and_hosts_that_are_named_by_ipv6_addresses(lab, tmp_path):
    hosts = ", ".join(f"anna@[{logins.address(host).upper()}]:{logins.PORT}" for host in lab.hosts)
    flags = ["--hosts", hosts, "--ssh-config", str(logins.ssh_config(lab, tmp_path))]
    lab.sh("n2", DRIFT)
    for task, said in ((["provision", *flags], "ready, trust proven, 1 change"), (["run", "--", "id", "-un"], "anna")):
        arguments = ["--prompt-for-sudo-password", *task]
        with pexpect.spawn(str(PROGRAMS / "invoke"), arguments, cwd=ROOT, env=os.environ, timeout=600) as terminal:
            terminal.expect("password")
            terminal.waitnoecho()
            terminal.sendline(logins.PASSWORD)
            output = terminal.read().decode()
        assert terminal.exitstatus == 0, output
        assert said in output
