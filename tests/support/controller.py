"""Drive railup as a user does: through its commands."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import testinfra
import yaml

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(sys.executable).parent


@dataclass
class Answer:
    status: int
    data: dict
    stderr: str

    def __getitem__(self, key):
        return self.data[key]

    def of_hosts(self, key):
        return {name: host[key] for name, host in self.data["hosts"].items()}

    @property
    def errors(self):
        return {(item["host"], item["id"]) for item in self.data["findings"] if item["severity"] == "error"}

    def finding(self, id):
        return next(item for item in self.data["findings"] if item["id"] == id)


class Controller:
    def __init__(self, home, program=PROGRAMS / "invoke", cwd=ROOT):
        self.home, self.program, self.cwd = Path(home), program, cwd

    def start(self, *arguments, program=None, **environment):
        return subprocess.Popen(
            [program or self.program, *map(str, arguments)],
            cwd=self.cwd,
            env=os.environ | {"RAILUP_HOME": str(self.home)} | environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    def text(self, *arguments, program=None):
        process = self.start(*arguments, program=program)
        stdout, stderr = _output_of(process)
        assert "Traceback" not in stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def __call__(self, task, *arguments, status=0):
        return finish(self.start(task, "--json", *arguments), status)

    def playbook(self, *arguments):
        return self.text(*arguments, program=PROGRAMS / "ansible-playbook")


def _output_of(process):
    """One that hangs is ended, so that it does not hold its hosts through the later tests."""
    try:
        return process.communicate(timeout=3000)
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        raise


def finish(process, status=0):
    stdout, stderr = _output_of(process)
    assert process.returncode == status, stderr + stdout
    assert "Traceback" not in stderr
    return Answer(process.returncode, json.loads(stdout), stderr)


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.3)


class Lab:
    def __init__(self, answer, folder):
        self.hosts, self.folder = answer["hosts"], folder
        self.inventory, self.ssh_config, self.vars = answer["inventory"], answer["ssh_config"], answer["vars"]
        self.share = Path(answer["share"])
        self.name = self.share.parent.name
        self.railup = Controller(folder / "home")

    def ssh(self, host, script):
        command = ["ssh", "-F", self.ssh_config, host, shlex.join(["sudo", "sh", "-ec", script])]
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def sh(self, host, script):
        """Run a script as root, and return what it printed."""
        done = self.ssh(host, script)
        assert done.returncode == 0, done.stdout[-1000:] + done.stderr[-1000:]
        return done.stdout.strip()

    def host(self, name):
        return testinfra.get_host(f"ssh://{name}", ssh_config=self.ssh_config, sudo=True, controlpersist=0)

    def settings(self, **changes):
        """A settings file: the lab's, with these changes."""
        values = yaml.safe_load(Path(self.vars).read_text()) | {f"railup_{key}": item for key, item in changes.items()}
        file = self.folder / f"vars-{len(list(self.folder.glob('vars-*')))}.yml"
        file.write_text(yaml.safe_dump(values))
        return file

    def snapshot(self, host):
        """Every file that a change of packages, settings or keys would touch."""
        return self.sh(host, r"find /etc /usr /opt /var/lib -xdev ! -type d -printf '%p %s %m %T@\n' | sort | cksum")

    def forget_runs(self):
        """The history that controllers share through the hosts."""
        for host in self.hosts:
            self.sh(host, "rm -rf /var/log/railup/runs")

    def container_id(self, host):
        return self.sh(host, "docker inspect --format '{{.Id}} {{.State.StartedAt}}' railup-default")

    def reboot(self, host):
        self.sh(host, "touch /run/before-reboot")
        self.ssh(host, "reboot")
        wait_until(lambda: self.ssh(host, "test ! -e /run/before-reboot").returncode == 0, 600)
