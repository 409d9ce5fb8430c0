"""Whole jobs from the oldest and the newest controller, on hosts that report templates and shell commands.

The two versions of Ansible differ in what they template. The oldest also drives hosts with Python 3.6.
"""

import json
import shlex

import pytest
from support import conda, logins, pythons
from support.controller import ROOT, Controller
from support.labs import running_lab
from support.logins import TRAP

pytestmark = pytest.mark.slow

OLD_PYTHON = "/opt/python3.6"
RECORD = "/var/lib/railup/clusters/default/cluster.json"
PLANT = f"""
printf %s {shlex.quote(TRAP)} >/tmp/trap
python3 -c 'import socket; socket.sethostname(open("/tmp/trap").read())'
mkdir /etc/docker; echo {shlex.quote(json.dumps({"labels": [f"site={TRAP}"]}))} >/etc/docker/daemon.json
"""
# The host then says that its Python is at a path which, as a template, has an undefined variable.
WRAP = r"""
mkdir '/opt/{{trap}}'; mv /opt/python '/opt/{{trap}}'
printf '#!/bin/sh\nexec "/opt/{{trap}}/python" "$@"\n' >/opt/wrapper; chmod +x /opt/wrapper
"""


@pytest.fixture(scope="module", params=pythons.CONTROLLERS)
def site(request, tmp_path_factory):
    folder, programs = tmp_path_factory.mktemp("fit"), pythons.controller(request.param)
    python = f"{OLD_PYTHON}/bin/python3" if request.param == "3.10" else "/usr/bin/python3"
    with running_lab(folder, 2, name="test-fit") as lab, logins.awkward(lab), pytest.MonkeyPatch.context() as patch:
        lab.sh("n2", PLANT)
        for host in lab.hosts:
            if python.startswith(OLD_PYTHON):
                conda.unpack(lab, host, conda.archive("python3.6-host", OLD_PYTHON, "python=3.6"), "/")
            lab.sh(host, f"ln -s {python} /opt/python{WRAP}")
        patch.setenv("PYTHONPATH", str(ROOT))
        patch.setenv("ANSIBLE_VAULT_PASSWORD_FILE", str(folder / "vault-key"))
        lab.railup, lab.programs = Controller(folder / "home", programs / "invoke"), programs
        lab.awkward = logins.inventory(lab, folder, programs, ansible_python_interpreter="/opt/wrapper")
        lab.first_run = lab.railup("provision", "--inventory", lab.awkward)
        yield lab


def test_fresh_hosts_become_a_cluster_that_passes(site):
    assert site.first_run.of_hosts("ready") == {"n1": True, "n2": True}
    assert site.railup("provision").of_hosts("changed") == {"n1": 0, "n2": 0}
    assert site.railup("bench-allreduce", "--max-bytes", "1M")["verdict"] == "pass"
    assert json.loads(site.sh("n2", "cat /etc/docker/daemon.json"))["labels"] == [f"site={TRAP}"]


def test_the_other_tasks(site, tmp_path):
    assert site.railup("survey").of_hosts("nic_stack") == {"n1": None, "n2": None}
    assert site.railup("run", "--", "true")["exit_code"] == 0
    assert site.railup("verify-image", "--hosts", "n2", "--image", site.first_run["hosts"]["n2"]["image"])["hosts"]
    assert site.railup("report", "--out", tmp_path / "report.html")["path"]


def test_the_playbook_carries_a_hosts_record_as_it_is(site):
    record = json.loads(site.sh("n2", f"cat {RECORD}"))
    record["settings"] |= {"railup_env": {"PLANTED": TRAP}, "railup_allow_reboot": True}
    site.sh("n2", f"printf %s {shlex.quote(json.dumps(record))} >{RECORD}")
    playbook = site.programs / "ansible-playbook"
    done = site.railup.text("-i", site.awkward, "playbooks/provision.yml", program=playbook)
    assert done.returncode == 0, done.stdout[-3000:]
    stored = json.loads(site.sh("n2", f"cat {RECORD}"))["settings"]
    assert stored["railup_env"] == {"PLANTED": TRAP}
    assert "railup_allow_reboot" not in stored


def test_teardown_and_nothing_that_a_host_said_was_run(site):
    assert site.railup("teardown").of_hosts("removed") == {"n1": True, "n2": True}
    assert logins.sprung(site, site.railup) == []
