"""The image's pull and build beside the driver's build, and what happens when either is cut short.

Work is held up and watched through support/stand_ins/relay.py, so the tests judge by the order of events.
"""

import os
import signal

import pytest
from support import bare_gpu_hosts
from support.bare_gpu_hosts import RELAY, WORK
from support.controller import finish, wait_until
from support.labs import running_lab

pytestmark = pytest.mark.slow

REGISTRY = "127.0.0.1:5000"
# Docker, the toolkit and the build cache stay.
UNDO = f"""
rm -f {RELAY}/hold-* {RELAY}/fail-* /etc/modules-load.d/railup-*; : >{RELAY}/events
while pgrep -x apt-get; do sleep 0.5; done
rm -rf /sys/module/nvidia*
dpkg --purge nvidia-open nvidia-kernel-open-dkms
if command -v docker; then
    docker rm -f railup-default; docker image ls --format '{{{{.Repository}}}}:{{{{.Tag}}}}' | xargs -r docker image rm
fi
"""


@pytest.fixture(scope="module")
def gpu_lab(tmp_path_factory):
    with running_lab(tmp_path_factory.mktemp("overlap"), 2, name="test-overlap") as lab:
        lab.gpu_settings = bare_gpu_hosts.without_compiler(bare_gpu_hosts.fit_gpus(lab, lab.hosts))
        for host in lab.hosts:
            bare_gpu_hosts.start_relay(lab, host)
        yield lab


class Hosts:
    """With no driver and no image. The image's last step is the work `build`, and is in no cache."""

    def __init__(self, lab, name):
        self.lab, self.runs = lab, []
        own = {"image_base": f"{REGISTRY}/debian:12", "image_steps": [f"{WORK % 'build'} # {name}"]}
        self.settings = lab.settings(**lab.gpu_settings, **own, docker_daemon={"insecure-registries": [REGISTRY]})
        for host in lab.hosts:
            lab.sh(host, UNDO)

    def provision(self, *flags):
        place = ("--hosts", "n1,n2", "--ssh-config", self.lab.ssh_config, "--vars", self.settings)
        self.runs.append(self.lab.railup.start("provision", "--json", *place, *flags))
        return self.runs[-1]

    def set(self, host, *marks):
        self.lab.sh(host, f"cd {RELAY}; touch {' '.join(marks)}")

    def release(self, *hosts):
        for host in hosts:
            self.lab.sh(host, f"rm -f {RELAY}/hold-* {RELAY}/fail-*")

    def events(self, host):
        return self.lab.ssh(host, f"cat {RELAY}/events").stdout.splitlines()

    def wait_for(self, host, event, times=1):
        def has_happened():
            assert self.runs[-1].poll() is None, "".join(self.runs[-1].communicate())
            return self.events(host).count(event) >= times

        wait_until(has_happened, 600)

    def has(self, host, path):
        return self.lab.ssh(host, f"test -e {path}").returncode == 0

    def assert_prefetch_ends(self, host):
        """While its work is still held up."""
        assert self.lab.ssh(host, "flock --wait 60 /var/cache/railup-build/prefetch/lock true").returncode == 0
        wait_until(lambda: self.lab.ssh(host, "pgrep -x 'docker|docker-buildx'").returncode == 1, 60)


@pytest.fixture
def hosts(gpu_lab, request):
    hosts = Hosts(gpu_lab, request.node.name)
    yield hosts
    for run in hosts.runs:
        if run.poll() is None:
            os.killpg(run.pid, signal.SIGKILL)
            print(*run.communicate())


def assert_ready(run):
    answer = finish(run)
    assert answer.of_hosts("ready") == {"n1": True, "n2": True}
    assert answer["hosts"]["n1"]["gpus"] == {"vendor": "nvidia", "count": 1}


def test_a_slow_pull_and_a_slow_compile_hold_up_nothing_else(hosts):
    hosts.set("n1", "hold-pull")
    hosts.set("n2", "hold-compile")
    run = hosts.provision()
    hosts.wait_for("n1", "compile passed")
    hosts.wait_for("n2", "build passed")
    wait_until(lambda: hosts.has("n1", "/sys/module/nvidia"))
    assert "pull began" in hosts.events("n1")
    assert "pull passed" not in hosts.events("n1")
    assert "compile passed" not in hosts.events("n2")

    hosts.release("n2")
    wait_until(lambda: hosts.has("n1", "/run/cdi/nvidia.yaml"))  # only Docker's restart for the toolkit is left
    hosts.release("n1")
    assert_ready(run)
    for host in ("n1", "n2"):
        assert hosts.events(host).count("build began") == 1
    assert hosts.lab.railup("provision").of_hosts("changed") == {"n1": 0, "n2": 0}


def hold_all(hosts):
    """Start a run, and return it once n1 pulls and n2 builds, while both compile."""
    hosts.set("n1", "hold-pull", "hold-compile")
    hosts.set("n2", "hold-build", "hold-compile")
    run = hosts.provision()
    for host, work in (("n1", "pull"), ("n2", "build"), ("n1", "compile"), ("n2", "compile")):
        hosts.wait_for(host, f"{work} began")
    return run


def test_a_killed_run_leaves_no_prefetch_running_and_is_taken_up(hosts):
    run = hold_all(hosts)
    os.killpg(run.pid, signal.SIGKILL)
    run.communicate()
    for host in ("n1", "n2"):
        hosts.assert_prefetch_ends(host)
    wait_until(lambda: "build cancelled" in hosts.events("n2"), 60)
    hosts.release("n1", "n2")
    assert_ready(hosts.provision())


def test_the_run_survives_a_restart_of_docker_under_the_prefetch(hosts):
    run = hold_all(hosts)
    for host in ("n1", "n2"):
        hosts.lab.sh(host, "service docker restart")
        hosts.assert_prefetch_ends(host)
    hosts.release("n1", "n2")
    assert_ready(run)


def test_a_reboot_starts_the_pull_again_and_the_next_batch_does_not_wait_for_it(hosts):
    for host in ("n1", "n2"):
        hosts.lab.sh(host, "mkdir /sys/module/nouveau; touch /run/before-reboot")
        hosts.set(host, "hold-pull")
    run = hosts.provision("--allow-reboot", "--batch", "1")
    hosts.wait_for("n2", "compile passed")
    assert not hosts.has("n1", "/run/before-reboot")
    hosts.lab.sh("n1", f": >{RELAY}/events")
    hosts.release("n1")
    hosts.wait_for("n1", "build passed")
    assert hosts.has("n2", "/run/before-reboot")
    hosts.release("n2")
    assert_ready(run)
    assert not hosts.has("n2", "/run/before-reboot")
    assert hosts.events("n2").count("build began") == 1


def test_a_failure_in_the_background_is_reported_by_the_usual_step(hosts):
    hosts.set("n1", "fail-pull")
    hosts.set("n2", "fail-build")
    answer = finish(hosts.provision(), status=1)
    assert answer.errors == {("n1", "image-pull-failed"), ("n2", "image-build-failed")}
    assert answer.finding("image-pull-failed")["step"] == "Pull the base image"
    assert "failed in the step `Extra step 1`" in answer.finding("image-build-failed")["evidence"]


def test_the_playbook_prefetches_too_and_a_failed_driver_ends_that(hosts):
    for host in ("n1", "n2"):
        hosts.set(host, "hold-pull", "fail-compile")
    done = hosts.lab.railup.playbook("-i", hosts.lab.inventory, "-e", f"@{hosts.settings}", "playbooks/provision.yml")
    assert (done.returncode, "were removed again" in done.stdout) == (2, True), done.stdout
    for host in ("n1", "n2"):
        assert "pull began" in hosts.events(host)
        hosts.assert_prefetch_ends(host)
