import json

import pytest
from support.surveys import again, container, fresh, ids, install, plan, roles, with_engine

from railup.plan.image.context import tag_of
from railup.plan.install import daemon_json, docker


def test_the_repository_follows_the_host_and_the_mirror():
    host = fresh(docker_mirror="https://mirror.example/docker-ce/", docker_version="28.3")
    plan(host)
    (repository,) = host.steps["docker"]["repositories"]
    assert (repository["uri"], repository["suite"]) == ("https://mirror.example/docker-ce/linux/ubuntu", "jammy")
    assert "docker-ce=5:28.3.*" in host.steps["docker"]["job"]["stages"][-1]


@pytest.mark.parametrize("package", ["docker-ce", "docker.io"])
def test_a_working_engine_is_adopted(package):
    host = with_engine(fresh(), package)
    plan(host)
    assert "docker" not in roles(host)


@pytest.mark.parametrize(
    ("pin", "fits"), [("27", True), ("27.3", True), ("27.3.1", True), ("2", False), ("27.30", False)]
)
def test_pins(pin, fits):
    assert docker.satisfies("5:27.3.1-1~ubuntu.22.04~jammy", pin) is fits


def test_nothing_is_removed_to_make_room():
    kubernetes, pinned = fresh(), with_engine(fresh(2, docker_version="28"), "docker.io", "26.1.3-0ubuntu1")
    install(kubernetes, "containerd 1.7")
    plan(kubernetes, pinned)
    assert ids(kubernetes) == ids(pinned) == ["docker-conflict"]


def test_merging_loses_nothing():
    current = {"data-root": "/d", "runtimes": {"nvidia": {"path": "n"}}, "dns": ["a"], "exec-opts": ["driver=x", "b=1"]}
    wanted = {"runtimes": {"own": {"path": "o"}}, "dns": ["b", "a"], "exec-opts": ["driver=y"]}
    merged = daemon_json.merge(current, wanted)
    assert merged == {
        "data-root": "/d",
        "runtimes": {"nvidia": {"path": "n"}, "own": {"path": "o"}},
        "dns": ["a", "b"],
        "exec-opts": ["b=1", "driver=y"],
    }
    assert daemon_json.merge(merged, wanted) == merged


@pytest.mark.parametrize("text", ["{,}", "[]"])
def test_a_broken_daemon_json_stops_the_run(text):
    host = with_engine(fresh())
    host.survey["docker"]["config"] = text
    assert not plan(host).go
    assert ids(host) == ["daemon-json-broken"]


def test_a_key_that_dockerd_has_as_a_flag_is_refused():
    host = with_engine(fresh(docker_daemon={"default-ulimits": {}}))
    host.survey["docker"]["flags"] = ["H", "default-ulimit"]
    plan(host)
    assert ids(host) == ["daemon-json-conflict"]


def test_only_a_restart_that_stops_containers_needs_consent():
    host = with_engine(fresh())
    host.survey["docker"]["containers"] = [container("their-training")]
    reload, restart = again(host, docker_daemon={"live-restore": True}), again(host, docker_daemon={"mtu": 1400})
    plan(reload)
    plan(restart)
    assert (reload.status, reload.steps["docker"]["config"]["action"]) == ("ok", "reload")
    assert restart.status == "blocked"
    assert "their-training" in restart.findings[0].evidence
    host.survey["docker"]["live_restore"] = True
    assert plan(again(host, docker_daemon={"mtu": 1400})).go


def test_cdi_is_turned_on_by_a_restart():
    host = with_engine(fresh(docker_daemon={"features": {"cdi": True}}))
    plan(host)
    assert host.steps["docker"]["config"]["action"] == "restart"


def test_an_interrupted_change_is_finished():
    host = with_engine(fresh(docker_daemon={"mtu": 1400}))
    host.survey["docker"] |= {"config": json.dumps({"mtu": 1400}), "pending": "restart"}
    plan(host)
    assert host.steps["docker"]["config"]["action"] == "restart"


def test_the_tag_follows_the_recipe():
    hosts = [fresh(1), fresh(2), fresh(3, image_base="ubuntu:24.04")]
    plan(*hosts)
    first, second, third = (host.steps["image"] for host in hosts)
    assert first["tag"] == second["tag"] != third["tag"]
    assert tag_of(first["files"] | {"allreduce.c": ""}) != first["tag"]


def test_a_containerd_that_serves_something_else_and_gpu_containers_need_consent():
    kubernetes, disabled = fresh(1), with_engine(fresh(2))
    install(kubernetes, "containerd.io 1.7.1-1")
    disabled.survey["docker"] |= {"enabled": False, "containers": [container("theirs", has_gpus=True)]}
    plan(kubernetes, disabled)
    assert (kubernetes.status, disabled.status) == ("blocked", "blocked")
    assert "containerd.io" not in kubernetes.steps["docker"]["job"]["stages"][-1]
