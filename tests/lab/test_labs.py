"""The labs themselves: copies of a host, and what becomes of the labs of a test run that is killed."""

import os
import subprocess
import sys
from pathlib import Path

from support.controller import ROOT, Controller, wait_until
from support.labs import running_lab

RUN = """
import pathlib, sys
from support.labs import running_lab
with running_lab(pathlib.Path(sys.argv[1]), 1) as lab:
    print(lab.ssh_config, flush=True)
    input()
"""


def answers(ssh_config):
    return subprocess.run(["ssh", "-n", "-F", ssh_config, "n1", "true"], capture_output=True).returncode == 0


def test_a_later_run_removes_a_killed_runs_lab_and_no_other(tmp_path):
    user = Controller(tmp_path / "user")
    with running_lab(tmp_path, 1) as live:
        lookalike = f"{live.name[:-1]}x"
        try:
            users = user("lab-up", "--name", lookalike, "--nodes", 1)["ssh_config"]
            command, environment = [sys.executable, "-c", RUN, tmp_path], os.environ | {"PYTHONPATH": f"{ROOT}/tests"}
            with subprocess.Popen(command, env=environment, stdin=-1, stdout=-1, text=True) as run:
                killed = run.stdout.readline().strip()
                assert answers(killed)
                run.kill()
            with running_lab(tmp_path, 1) as later:
                assert [answers(config) for config in (live.ssh_config, users, later.ssh_config)] == [True] * 3
                wait_until(lambda: not Path(killed).parent.exists())  # another run may be the one that removes it
        finally:
            user("lab-down", "--name", lookalike)


def test_copies_have_the_image_and_share_no_key_and_no_change(tmp_path, docker_host):
    with running_lab(tmp_path, 2, copy_of=docker_host) as lab:
        run = f"docker run --rm --network none {docker_host.image}"
        lab.sh("n1", f"echo changed >>/etc/docker/daemon.json; {run} sh -c 'echo changed >>/etc/debian_version'")
        lab.sh("n1", f"docker image rm {docker_host.image}; docker builder prune --all --force")
        assert "changed" not in lab.sh("n2", f"cat /etc/docker/daemon.json; {run} cat /etc/debian_version")
        assert "changed" not in docker_host.sh("n1", "cat /etc/docker/daemon.json")
        key = "cat /etc/ssh/ssh_host_ed25519_key.pub"
        assert len({lab.sh("n1", key), lab.sh("n2", key), docker_host.sh("n1", key)}) == 3
        assert [lab.sh(host, "hostname") for host in lab.hosts] == ["n1", "n2"]
