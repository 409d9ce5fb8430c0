"""Hosts are resolved by Ansible itself, with no play."""

import subprocess

import pytest
from support.controller import PROGRAMS

from railup.errors import RailupError
from railup.flows.run.reach import reach
from railup.flows.run.selection import Flags, resolve

INVENTORY = """
all:
  vars:
    railup_shm_gb: "{{ 4 * 2 }}"
    ansible_user: "{{ hostvars['b'].login }}"
  hosts:
    a: {ansible_port: 2200, ansible_ssh_common_args: -J gate}
    b: {login: bob, ansible_host: 127.0.0.1, ansible_become_method: su}
"""


def reached(tmp_path, text):
    (tmp_path / "hosts.yml").write_text(text)
    return reach(resolve(Flags(inventory=[str(tmp_path / "hosts.yml")]), "provision"))


def test_templates_vault_and_the_configuration_all_count(tmp_path, monkeypatch):
    secrets = tmp_path / "host_vars/a.yml"
    secrets.parent.mkdir()
    secrets.write_text("ansible_become_password: open sesame\n")
    (tmp_path / "password").write_text("vault key")
    (tmp_path / "ansible.cfg").write_text("[defaults]\nprivate_key_file=/keys/one\nvault_password_file=password\n")
    monkeypatch.setenv("ANSIBLE_CONFIG", str(tmp_path / "ansible.cfg"))
    encrypt = [PROGRAMS / "ansible-vault", "encrypt", secrets]
    subprocess.run(encrypt, stdin=subprocess.DEVNULL, capture_output=True, check=True)

    a, b = reached(tmp_path, INVENTORY)
    assert a.target.options[-5:] == ['-oPort="2200"', '-oIdentityFile="/keys/one"', '-oUser="bob"', "-J", "gate"]
    assert (a.become.password, a.become.is_usual, a.settings["railup_shm_gb"]) == ("open sesame", True, 8)
    assert (b.target.host, b.become.password, b.become.is_usual) == ("127.0.0.1", None, False)
    assert "2200" not in str(b.target.options)


@pytest.mark.parametrize(
    ("variables", "said"),
    [("ansible_connection: local", "works over OpenSSH"), ("ansible_user: '{{ nobody }}'", "cannot be evaluated")],
)
def test_a_host_that_cannot_be_resolved_is_refused(tmp_path, variables, said):
    with pytest.raises(RailupError, match=said) as refusal:
        reached(tmp_path, f"all: {{hosts: {{a: {{{variables}}}}}}}")
    assert refusal.value.finding.id == "bad-input"
