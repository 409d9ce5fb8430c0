"""The code that runs on hosts, on files."""

import itertools
import shutil
import socket
import subprocess
from pathlib import Path

import pytest

from ansible_collections.railup.cluster.plugins.module_utils import background
from ansible_collections.railup.cluster.plugins.module_utils.checks import logins, ports
from ansible_collections.railup.cluster.plugins.module_utils.fetch import openpgp
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.packages import repositories
from ansible_collections.railup.cluster.plugins.module_utils.probes import docker as docker_probe
from ansible_collections.railup.cluster.plugins.module_utils.probes import host as host_probe
from ansible_collections.railup.cluster.plugins.module_utils.probes import network as network_probe
from ansible_collections.railup.cluster.plugins.module_utils.probes import system as system_probe
from railup.stacks.nvidia import probe as nvidia_probe

KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")


@pytest.mark.skipif(not (KEYRING.exists() and shutil.which("gpg")), reason="needs gpg and Debian's keyring")
def test_fingerprints_and_armour_agree_with_gpg(tmp_path):
    armoured = openpgp.armour(KEYRING.read_bytes())
    command = ["gpg", "--homedir", tmp_path, "--show-keys", "--with-colons"]
    lines = subprocess.run(command, input=armoured, capture_output=True, check=True).stdout.decode().splitlines()
    records = [line.split(":") for line in lines if line.startswith(("pub:", "sub:", "fpr:"))]
    primaries = [after[9] for record, after in itertools.pairwise(records) if record[0] == "pub"]
    assert len(primaries) > 1
    assert openpgp.fingerprints(openpgp.unarmour(armoured)) == primaries


@pytest.mark.parametrize("data", [b"", b"<html>Not found</html>", b"\x99\x01\x0d\x04"])
def test_what_is_no_key_is_refused(data):
    with pytest.raises(ValueError, match="it "):
        openpgp.fingerprints(openpgp.unarmour(data))


def test_existing_apt_entries_are_found(tmp_path):
    folder = tmp_path / "etc/apt/sources.list.d"
    folder.mkdir(parents=True)
    stanza = "Types: deb\nURIs: https://d.example/linux/ubuntu\nSuites: jammy\n"
    (folder / "a.list").write_text("deb [arch=amd64 signed-by=/k] http://d.example/linux/ubuntu/ jammy stable\n")
    (folder / "b.list").write_text("# deb https://d.example/linux/ubuntu jammy stable\n")
    (folder / "c.sources").write_text(stanza)
    (folder / "d.sources").write_text(stanza + "Enabled: no\n")
    found = repositories.other_files(
        Machine(str(tmp_path)), "apt", {"name": "d", "uri": "https://d.example/linux/ubuntu", "suite": "jammy"}
    )
    assert [Path(path).name for path in found] == ["a.list", "c.sources"]


def test_only_rules_for_the_hosts_own_traffic_are_named():
    ruleset = """table inet filter {
        chain input {
            type filter hook input priority filter; policy accept;
            tcp dport 2222 drop
        }
        chain forward {
            type filter hook forward priority filter; policy drop;
        }
    }"""
    assert network_probe.blocking_nft_rules(ruleset) == ["inet filter input: tcp dport 2222 drop"]


@pytest.mark.parametrize(("state", "refuses"), [(b"\x01", True), (b"\x00", False)])
def test_secure_boot_is_read_from_the_firmware(tmp_path, state, refuses):
    variable = tmp_path / system_probe.SECURE_BOOT.lstrip("/")
    variable.parent.mkdir(parents=True)
    variable.write_bytes(b"\x06\x00\x00\x00" + state)
    assert system_probe.probe(Machine(str(tmp_path)))["refuses_unsigned_modules"] is refuses


def test_a_folder_in_the_topology_files_place_is_not_a_topology(tmp_path):
    place = tmp_path / nvidia_probe.TOPOLOGY.lstrip("/")
    place.mkdir(parents=True)
    assert nvidia_probe.read(Machine(str(tmp_path)))["state"]["topology_file"] is None
    place.rmdir()
    place.write_text("<system/>")
    assert nvidia_probe.read(Machine(str(tmp_path)))["state"]["topology_file"] == nvidia_probe.TOPOLOGY


@pytest.mark.parametrize("silent", ["info", "ps", "container"])
def test_an_engine_that_does_not_list_its_containers_is_not_taken_for_an_empty_one(tmp_path, silent):
    answers = {"info": '{"ServerVersion": "28"}', "ps": "abc", "container": "[]"}

    class Loaded(Machine):
        def run(self, *command):
            return (124, "", "no answer") if command[1] == silent else (0, answers.get(command[1], ""), "")

    with pytest.raises(docker_probe.Unreadable):
        docker_probe.probe(Loaded(str(tmp_path)))


def test_a_survey_waits_for_a_change_that_outlived_its_run(monkeypatch, tmp_path):
    monkeypatch.setattr(background, "BUSY", f"\0{tmp_path}")
    monkeypatch.setattr(host_probe, "PATIENCE_SECONDS", 0.3)
    with background.busy():
        assert host_probe.survey("/nowhere")["busy"]
    assert background.becomes_idle(60)


def test_a_running_server_is_only_knocked_at():
    with socket.create_server(("127.0.0.1", 0), backlog=64) as server:
        peer = {"host": "a", "address": "127.0.0.1", "port": server.getsockname()[1], "expect": ""}
        assert [ports.try_peers([peer]) for _ in range(20)] == [{"missed": []}] * 20
        server.setblocking(False)
        with pytest.raises(BlockingIOError):  # a stalled machine may let a delayed ACK through, but not 20
            [server.accept()[0].close() for _ in range(20)]
    assert ports.try_peers([peer]) == {"missed": [{"host": "a", "port": peer["port"], "error": "Connection refused"}]}


@pytest.mark.parametrize(("said", "passes"), [(["", "a\n"], True), (["b\n", "a\n"], False), ([""] * 9, False)])
def test_a_login_whose_answer_was_lost_is_made_again(monkeypatch, said, passes):
    answers = iter(said)
    monkeypatch.setattr(logins, "execute", lambda *_: (0, next(answers), ""))
    result = logins.log_in("container", [{"name": "a", "address": "192.0.2.1", "port": 2222}])
    assert (result.get("reached"), result.get("failed")) == ((["a"], None) if passes else (None, True))
