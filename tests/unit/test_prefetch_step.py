"""The prefetch on a host, and the pull and the build that follow it, with a `docker` that the test holds up."""

import json
import os
import socket
import subprocess
import sys
import uuid

import pytest
from support.controller import ROOT, wait_until

from ansible_collections.railup.cluster.plugins.module_utils.containers import builds

BASE, TAG = "registry.example.com/base:1", "railup/node:abc"
CALL = """
import importlib, json, pathlib, sys
from ansible_collections.railup.cluster.plugins.module_utils import background
from ansible_collections.railup.cluster.plugins.module_utils.containers import builds
top, lock, step, arguments = json.load(sys.stdin)
background.LOCK = lock
for name in ("PREFETCH", "PREFETCH_LOCK", "PREFETCH_PULL_LOCK", "TOP"):
    setattr(builds, name, pathlib.Path(top) / getattr(builds, name).relative_to(builds.TOP))
run = importlib.import_module(f"{background.__package__}.steps.{step}").run
print(json.dumps(run(check=False, **arguments)))
"""
DOCKER = """#!/bin/sh
cd "$(dirname "$0")"
case "$*" in
    "image inspect"*) test -e pulled && echo '[{"Id": "sha256:1"}]'; exit ;;
    "image rm"*) exec rm pulled ;;
    *cacheonly*) work=cache ;;
    *) work=$1 ;;
esac
echo $$ >$work.pid; echo "$* $http_proxy" >$work.words
echo "==> In the $work"; echo "$work began" >>events
while [ -e hold-$work ]; do sleep 0.05; done
[ ! -e fail-$work ] || { echo "$work failed" | tee -a events >&2; exit 1; }
[ $work != pull ] || touch pulled
echo "$work ended" >>events
"""
RECIPE = {"tag": TAG, "files": {"Dockerfile": f"FROM {BASE}\n"}, "staged": [], "proxy": {}}


class StandInHost:
    def __init__(self, folder):
        self.folder, self.address, self.lock = folder, f"\0railup-test-{uuid.uuid4()}", socket.socket(socket.AF_UNIX)
        (folder / "docker").write_text(DOCKER)
        (folder / "docker").chmod(0o755)
        self.set("events")
        self.lock.bind(self.address)
        self.lock.listen()

    def begin(self, step, **arguments):
        environment = os.environ | {"PATH": f"{self.folder}:{os.environ['PATH']}"}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = subprocess.Popen([sys.executable, "-c", CALL], cwd=ROOT, env=environment, **pipes)
        with process.stdin:
            json.dump([str(self.folder / "jobs"), self.address, step, arguments], process.stdin)
        return process

    def call(self, step, **arguments):
        return result(self.begin(step, **arguments))

    def prefetch(self, **changes):
        return self.call("image_prefetch", **RECIPE | {"state": "started", "pull": BASE, "build": True} | changes)

    def pull(self):
        return self.begin("image_transfer", verb="pull", image=BASE, is_prefetched=True)

    def start_build(self):
        self.call("image_build", state="started", rebuild=False, **RECIPE)

    def follow_build(self):
        while (followed := self.call("image_build", state="followed", tag=TAG))["building"]:
            pass
        return followed

    def set(self, *marks):
        for mark in marks:
            (self.folder / mark).touch()

    def release(self):
        for mark in self.folder.glob("hold-*"):
            mark.unlink()

    @property
    def events(self):
        return (self.folder / "events").read_text().splitlines()

    def wait_for(self, event):
        wait_until(lambda: event in self.events)

    def assert_ended(self, work):
        wait_until(lambda: not builds.is_held(self.folder / "jobs/prefetch/lock"))
        assert not os.path.exists(f"/proc/{(self.folder / f'{work}.pid').read_text().strip()}")
        assert not (self.folder / "jobs/prefetch/context").exists()


def result(process):
    with process:
        return json.load(process.stdout)


@pytest.fixture
def host(tmp_path):
    host = StandInHost(tmp_path)
    yield host
    host.lock.close()
    host.release()


def test_the_step_returns_at_once_and_the_build_follows_the_pull_unasked(host):
    host.set("hold-pull")
    assert host.prefetch(proxy={"http_proxy": "http://ops:s3cret@proxy"}) == {"changed": True}
    host.wait_for("pull began")
    host.release()
    host.call("image_prefetch", state="finished")
    assert host.events == ["pull began", "pull ended", "cache began", "cache ended"]
    *words, proxy = (host.folder / "cache.words").read_text().split()
    assert (proxy, "--build-arg=http_proxy" in words, "--tag" in words) == ("http://ops:s3cret@proxy:80", True, False)
    assert "s3cret" not in "".join(words)


def test_the_usual_steps_wait_for_their_part_and_the_image_is_pulled_once(host):
    host.set("hold-pull", "hold-cache")
    host.prefetch()
    pull = host.pull()
    host.wait_for("pull began")
    (host.folder / "hold-pull").unlink()
    assert result(pull)["id"] == "sha256:1"
    host.start_build()
    host.release()
    assert host.follow_build() == {"building": False, "changed": True}
    assert host.events == [f"{work} {end}" for work in ("pull", "cache", "build") for end in ("began", "ended")]


@pytest.mark.parametrize("work", ["pull", "cache"])
def test_it_ends_with_the_runs_lock(host, work):
    host.set(f"hold-{work}")
    host.prefetch()
    host.wait_for(f"{work} began")
    host.lock.close()
    host.assert_ended(work)
    assert host.events[-1] == f"{work} began"


def test_a_build_that_waits_for_the_prefetch_still_outlives_the_run(host):
    host.set("hold-cache")
    host.prefetch()
    host.wait_for("cache began")
    host.start_build()
    host.lock.close()
    host.wait_for("build ended")


@pytest.mark.parametrize("is_mended", [True, False])
def test_a_pull_that_failed_in_the_background_is_made_again(host, is_mended):
    host.set("fail-pull")
    host.prefetch()
    assert "failed" not in host.call("image_prefetch", state="finished")
    if is_mended:
        (host.folder / "fail-pull").unlink()
    pulled = result(host.pull())
    assert host.events == ["pull began", "pull failed", "pull began", "pull ended" if is_mended else "pull failed"]
    assert pulled.get("msg", "").startswith(f"Could not pull {BASE}") != is_mended


def test_a_build_that_failed_in_the_background_is_reported_from_its_own_log(host):
    host.set("fail-cache", "fail-build")
    host.prefetch()
    host.start_build()
    assert host.follow_build()["msg"].startswith("The build failed in the step `In the build`.")


def test_after_a_reboot_it_goes_on_from_what_the_host_has(host):
    host.set("pulled")
    assert host.prefetch() == {"changed": False}
    host.call("image_prefetch", state="finished")
    assert host.events == ["cache began", "cache ended"]


def test_an_interrupted_runs_build_is_not_doubled(host):
    host.set("pulled", "hold-build")
    host.start_build()
    host.wait_for("build began")
    host.prefetch()
    host.call("image_prefetch", state="finished")
    assert host.events == ["build began"]


def test_a_prefetch_of_the_wrong_base_is_stopped_and_removed(host):
    host.set("hold-cache")
    host.prefetch()
    host.wait_for("cache began")
    assert host.call("image_prefetch", state="absent", pull=BASE) == {"changed": True}
    host.assert_ended("cache")
    assert not (host.folder / "pulled").exists()


def test_a_context_that_cannot_be_written_is_left_to_the_usual_build(host):
    started = host.prefetch(staged=[{"source": str(host.folder / "absent"), "name": "file"}])
    assert ("failed" in started, host.events) == (False, [])
