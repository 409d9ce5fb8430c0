"""The texts are sudo 1.9's, sudo-rs's, the shells' and Ansible's. tests/lab/test_mishaps.py provokes the usual ones."""

import pytest

from railup.login_faults import sudo
from railup.plan.host import Host
from railup.plan.preflight import contact

NO_NAME = "sudo: unable to resolve host gpu01: Name or service not known\n"


@pytest.mark.parametrize(
    ("said", "fix"),
    [
        ("sudo: sorry, you must have a tty to run sudo", "`Defaults:anna !requiretty`"),
        ("sudo: a password is required", "set ansible_become_password"),
        ("sudo-rs: interactive authentication is required", "set ansible_become_password"),
        ("Missing sudo password", "set ansible_become_password"),
        ("Sorry, try again.\nsudo: no password was provided\nsudo: 1 incorrect password attempt", "password of anna"),
        ("sudo-rs: Maximum 3 incorrect authentication attempts", "password of anna"),
        ("Incorrect sudo password", "password of anna"),
        ("anna is not in the sudoers file.", "`anna ALL=(ALL) NOPASSWD: ALL`"),
        ("Sorry, user anna is not allowed to execute '/usr/bin/python3' as root on gpu01.", "`anna ALL="),
        ("sudo-rs: I'm sorry anna. I'm afraid I can't do that", "`anna ALL="),
        ("sh: 1: exec: sudo: not found", "Install sudo"),
        ("env: 'sudo': No such file or directory", "Install sudo"),
        ("sudo: /usr/bin/sudo must be owned by uid 0 and have the setuid bit set", "setuid root"),
        ('sudo: The "no new privileges" flag is set, which prevents sudo from running as root.', "NoNewPrivileges"),
        ("sudo: account validation failure, is your account locked?\nsudo: a password is required", "chage -l anna"),
        ("sudo: /etc/sudoers is world writable\nsudo: no valid sudoers sources found, quitting", "visudo -c"),
        ("sudo: Für diese Aktion ist ein Passwort notwendig", "set ansible_become_password"),
    ],
)
def test_each_refusal_has_its_own_fix(said, fix):
    finding = fault_of(NO_NAME + said)
    assert (finding.id, fix in finding.fix) == ("sudo-failed", True)
    assert finding.evidence.endswith(" ".join(said.split()))
    assert "resolve host" not in finding.evidence


def test_sudo_is_not_blamed_for_what_follows_its_warning():
    assert fault_of(NO_NAME + "MemoryError").id == "survey-failed"
    assert sudo.refusal_in(NO_NAME, "anna") is None


def fault_of(said):
    host = Host("gpu01", {}, {"version": [3, 12], "uid": 1000, "user": "anna"}, {"failed": True, "msg": said})
    contact.check(host, (3, 6))
    [finding] = host.findings
    return finding
