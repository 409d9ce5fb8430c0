"""Each fault ends the run with its cause named, and the same command again gives a cluster that passes."""

import re
from pathlib import Path

import pytest
from support.connections import connected
from support.controller import Controller, finish, wait_until
from support.faults import Run, assert_recovers
from support.labs import running_lab

from railup.errors import RailupError

pytestmark = pytest.mark.slow

FOLDER = "/var/lib/railup/clusters/default"
SUDO, PROXY, REGISTRY = SECRETS = ("sudo-s3cret", "proxy-s3cret", "registry-s3cret")
# A proxy that passes on the package lists, and leaves each request for a package unanswered.
STALLING = """
import http.server, time, urllib.request
class Proxy(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        time.sleep(3600 * self.path.endswith(".deb"))
        try:
            status, body = 200, urllib.request.urlopen(self.path).read()
        except OSError:
            status, body = 404, b""
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)
http.server.ThreadingHTTPServer(("127.0.0.1", 8099), Proxy).serve_forever()
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Provisioned with a secret of each kind."""
    with running_lab(tmp_path_factory.mktemp("faults"), 2, name="test-faults") as lab:
        logins = {"198.18.0.254": {"user": "ops", "password": REGISTRY}}
        lab.first_settings = lab.settings(proxy=f"http://ops:{PROXY}@198.18.0.254", registry_logins=logins)
        lab.sh("n1", f"echo ops:{SUDO} | chpasswd; echo 'ops ALL=(ALL) ALL' >/etc/sudoers.d/lab")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ANSIBLE_BECOME_PASS", SUDO)
            flags = ("--hosts", "n1,n2", "--ssh-config", lab.ssh_config, "--vars", lab.first_settings)
            lab.first_run = lab.railup("provision", *flags, "--verbose")
            lab.railup("bench-allreduce", "--max-bytes", "1M")
        with connected("n1", lab.ssh_config, become_password=SUDO) as connection:
            connection.run(["sh", "-c", "echo 'ops ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/lab"], 60)
        lab.railup("provision", "--vars", lab.settings(proxy=None))
        yield lab


def in_background(lab, host, script):
    lab.sh(host, f"cat >/root/fault <<'END'\n{script}\nEND\nsetsid sh /root/fault </dev/null >/dev/null 2>&1 &")


def test_no_secret_is_in_a_log_a_record_a_report_or_an_image(lab):
    report = lab.railup("report", "--out", lab.folder / "report.html")["path"]
    image = lab.first_run["hosts"]["n1"]["image"]
    texts = {file: file.read_text() for file in [Path(report), *lab.railup.home.rglob("*")] if file.is_file()}
    texts["the run's own output"] = lab.first_run.stderr + str(lab.first_run.data)
    texts["the container"] = lab.sh("n1", "docker inspect railup-default; docker logs railup-default 2>&1")
    texts["the image's history"] = lab.sh("n1", f"docker history --no-trunc {image}; docker inspect {image}")
    assert len(texts) > 8
    # The fifth line of an ed25519 key is within its private half.
    keys = [lab.sh("n1", f"sed -n 5p {FOLDER}/ssh/{name}") for name in ("id_ed25519", "ssh_host_ed25519_key")]
    sought = [*SECRETS, *keys, Path(lab.ssh_config).with_name("key").read_text().splitlines()[4]]
    assert [(place, word) for place, text in texts.items() for word in [*sought, "PRIVATE KEY"] if word in text] == []

    lab.sh("n1", "cat >/root/sought <<'END'\n" + "\n".join(sought) + "\nEND")
    assert FOLDER in lab.sh("n1", f"grep -rlFf /root/sought {FOLDER}")
    assert lab.sh("n1", "grep -rlFf /root/sought /var/log /var/cache /tmp /home /root/.[a-z]* || true") == ""
    assert lab.sh("n1", f"docker save {image} | grep -acFf /root/sought || true") == "0"


def test_a_full_disk_leaves_the_old_keys(lab):
    full = f"mount -t tmpfs -o size=256k,mode=700 tmpfs /mnt; cp -a {FOLDER}/. /mnt; mount --bind /mnt {FOLDER}"
    lab.sh("n2", f"{full}; cat /dev/zero >/mnt/filler || true")
    state = f"cd {FOLDER}; cksum cluster.json ssh/*; ls -A ssh"
    before = lab.sh("n2", state)
    answer = lab.railup("rotate-keys", status=1)
    after = lab.sh("n2", state)
    lab.sh("n2", f"umount {FOLDER} /mnt")
    assert (answer.errors, answer["hosts"]["n2"]["ready"], after) == ({("n2", "disk-full")}, False, before)
    assert_recovers(lab)


def test_damaged_state_is_named_and_made_again(lab):
    record = lab.sh("n2", f"cat {FOLDER}/cluster.json; truncate -s 100 {FOLDER}/cluster.json")
    file = lab.railup.home / "clusters/default.json"
    file.write_bytes(file.read_bytes()[:80] + bytes(40))
    assert str(file) in lab.railup("bench-allreduce", status=2).finding("bad-input")["evidence"]
    answer = assert_recovers(lab, "--hosts", "n1,n2", "--ssh-config", lab.ssh_config, "--vars", lab.vars)
    assert {finding["id"] for finding in answer["findings"]} == {"state-damaged", "record-damaged"}
    assert lab.sh("n2", f"cat {FOLDER}/cluster.json") == record


def test_a_changed_host_key_is_refused_on_every_path(lab, tmp_path):
    key, reload = "/etc/ssh/ssh_host_ed25519_key", "kill -HUP $(cat /run/sshd.pid)"
    before = lab.snapshot("n1")
    swap = f"mv {key} /root/key; mv {key}.pub /root/key.pub; ssh-keygen -qt ed25519 -N '' -f {key}; {reload}"
    back = f"mv /root/key {key}; mv /root/key.pub {key}.pub; {reload}"
    asked = lab.share / "key-back"
    waiting = "import urllib.request; urllib.request.urlopen('http://198.18.0.254/share/key-back')"
    in_background(lab, "n2", f'sleep 1; {swap}; until python3 -c "{waiting}"; do sleep 1; done; {back}')
    try:
        wait_until(lambda: "HAS CHANGED" in lab.ssh("n2", "true").stderr)
        for task in ("provision", "bench-allreduce", "survey", "workload-list"):
            assert lab.railup(task, status=1).errors == {("n2", "ssh-host-key")}
        done = Controller(tmp_path).playbook("-i", lab.inventory, "playbooks/provision.yml")
        assert (done.returncode, "HAS CHANGED" in done.stdout) == (2, True)
        with connected("n2", lab.ssh_config) as connection, pytest.raises(RailupError) as refusal:
            connection.run(["true"], 30)
        assert refusal.value.finding.id == "ssh-host-key"
    finally:
        asked.touch()
        wait_until(lambda: lab.ssh("n2", "true").returncode == 0)
    assert lab.snapshot("n1") == before


def test_docker_is_killed_during_the_build(lab):
    run = Run(lab.railup, "provision", "--hosts", "n2", "--vars", lab.settings(image_rebuild=True))
    assert run.wait_for("Build the image")
    wait_until(lambda: lab.ssh("n2", "pgrep -x 'apt-get|dpkg'").returncode == 0)
    lab.sh("n2", "kill -KILL $(cat /run/docker.pid)")
    answer = finish(run.process, status=1)
    assert (answer.errors, answer["hosts"]["n2"]["ready"]) == ({("n2", "docker-down")}, False)
    assert lab.railup("bench-allreduce", status=1)["verdict"] == "fail"
    # A new engine ends what the last one left, but finds it by cgroups, and these hosts have none.
    lab.sh("n2", "pkill -KILL -x docker-init")
    assert_recovers(lab, "--vars", lab.vars)


def test_the_mirror_stalls(lab):
    lab.sh("n2", "dpkg --remove docker-ce containerd.io; apt-get clean")
    lab.sh("n2", """echo 'Acquire::http::Proxy "http://127.0.0.1:8099";' >/etc/apt/apt.conf.d/99stall""")
    in_background(lab, "n2", f"echo $$ >/run/stall.pid; exec python3 -c '{STALLING}'")
    assert lab.railup("provision", "--hosts", "n2", status=1).errors == {("n2", "source-unusable")}
    answer = lab.railup("provision", "--hosts", "n2", "--vars", lab.settings(skip_checks=["packages"]), status=1)
    lab.sh("n2", "kill $(cat /run/stall.pid); rm /etc/apt/apt.conf.d/99stall")
    assert answer.errors == {("n2", "download-failed")}
    assert re.search(r"stalled.*198\.18\.0\.254", answer.finding("download-failed")["evidence"])
    assert lab.sh("n2", "dpkg --audit") == ""
    assert_recovers(lab)


def test_the_link_is_cut_during_an_install(lab):
    lab.sh("n2", "dpkg --remove docker-ce containerd.io")
    cut = "ip link set eth0 down; sleep 70; ip link set eth0 up"
    in_background(lab, "n2", f"until pgrep -f 'apt-get [i]nstall'; do sleep 0.05; done; {cut}")
    answer = lab.railup("provision", status=1)
    assert answer.errors == {("n2", "unreachable")}
    assert (answer.finding("unreachable")["step"], answer["hosts"]["n2"]["ready"]) == ("Install Docker", False)
    wait_until(lambda: lab.ssh("n2", "true").returncode == 0)
    assert_recovers(lab)


def test_a_driver_that_fails_on_the_first_batch_is_kept_from_the_rest(lab):
    """These hosts can load no kernel module."""
    before = lab.snapshot("n2")
    answer = lab.railup("provision", "--vars", lab.settings(nic="softroce", softroce_interface="eth0"), status=1)
    assert {host for host, id in answer.errors if id != "held-back"} == {"n1"}
    assert ("n2", "held-back") in answer.errors
    assert lab.snapshot("n2") == before
