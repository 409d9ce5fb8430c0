"""The cluster's container, as Docker describes it."""

import json
import shlex

from support.controller import wait_until
from support.surveys import fresh, plan, with_hardware

NAME = "railup-default"


def described(cluster):
    return cluster.host("n3").docker(NAME).inspect()


def stop_docker(cluster):
    cluster.sh("n3", "service docker stop")
    wait_until(lambda: cluster.ssh("n3", "pgrep -x dockerd").returncode == 1)


def test_it_gets_what_is_planned_and_none_of_roots_client_settings(cluster):
    settings = json.dumps({"proxies": {"default": {"httpProxy": "http://user:secret@127.0.0.1:9"}}})
    cluster.sh("n3", f"docker rm -f {NAME}; mkdir -p /root/.docker; echo '{settings}' >/root/.docker/config.json")
    try:
        cluster.railup("provision")
    finally:
        cluster.sh("n3", "rm /root/.docker/config.json")
    found = described(cluster)
    own, access = found["Config"], found["HostConfig"]
    assert "secret" not in json.dumps(found)
    assert (own["User"], own["Entrypoint"], own["Healthcheck"]) == ("0", ["/bin/sh"], {"Test": ["NONE"]})
    assert (own["Hostname"], access["ExtraHosts"], access["NetworkMode"]) == ("n3", ["n3:198.18.0.3"], "host")
    assert (access["Init"], access["ShmSize"], access["RestartPolicy"]["Name"]) == (True, 32 << 30, "unless-stopped")
    assert [name.removeprefix("CAP_") for name in access["CapAdd"]] == ["IPC_LOCK"]
    assert [mount["RW"] for mount in found["Mounts"]] == [False] * 3


def test_one_that_is_stopped_and_would_not_come_back_is_mended_and_kept(cluster):
    before = described(cluster)["Id"]
    cluster.sh("n3", f"docker update --restart=no {NAME}; docker stop {NAME}")
    assert cluster.railup("provision")["hosts"]["n3"]["changed"] == 1
    found = described(cluster)
    assert (found["Id"], found["HostConfig"]["RestartPolicy"]["Name"]) == (before, "unless-stopped")


def test_what_a_stopped_engine_hid_is_replaced_only_if_it_is_railups(cluster):
    image = cluster.first_run["hosts"]["n3"]["image"]
    other = f"docker rm -f {NAME} >/dev/null; docker create --name {NAME} --network none"
    theirs = cluster.sh("n3", f"{other} {image} true")
    stop_docker(cluster)
    assert ("n3", "container-name-taken") in cluster.railup("provision", "--hosts", "n3", status=1).errors
    assert described(cluster)["Id"] == theirs

    outdated = cluster.sh("n3", f"{other} --label railup.cluster=default --label railup.spec=0 {image} true")
    stop_docker(cluster)
    assert cluster.railup("provision")["hosts"]["n3"]["ready"]
    assert described(cluster)["Id"] != outdated


def test_docker_reads_the_flags_as_the_plan_means_them(cluster, tmp_path):
    """The container is only made: to start, it would need the GPUs."""
    host = with_hardware(fresh(), tmp_path, gpus=["H100", 2], nics=[])
    plan(host)
    spec, image = host.steps["container"], cluster.first_run["hosts"]["n3"]["image"]
    made = cluster.sh("n3", shlex.join(["docker", "create", *spec["flags"], image, "true"]))
    found = json.loads(cluster.sh("n3", f"docker inspect {made}; docker rm {made} >/dev/null"))[0]
    [request] = found["HostConfig"]["DeviceRequests"]
    assert (request["Driver"], request["Count"]) == ("nvidia", -1)
    assert [set(names) for names in request["Capabilities"]] == [{"gpu", "compute", "utility"}]
    assert [device["PathOnHost"] for device in found["HostConfig"]["Devices"]] == spec["devices"]
    assert "NVIDIA_DISABLE_REQUIRE=1" in found["Config"]["Env"]
