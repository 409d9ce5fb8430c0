"""check-fabric on six hosts, whose links are shaped to 200 Mb/s."""

import os
import signal
from contextlib import contextmanager

import pytest
from support.controller import finish, wait_until
from support.labs import running_lab
from support.shaping import shaped, throttled

pytestmark = [pytest.mark.slow, pytest.mark.alone]


@pytest.fixture(scope="module")
def six(tmp_path_factory, docker_host):
    with running_lab(tmp_path_factory.mktemp("six"), 6, name="test-six", copy_of=docker_host) as lab:
        lab.railup("provision", "--inventory", lab.inventory)
        with shaped(lab):
            yield lab


@contextmanager
def changed(lab, host, change, undo):
    lab.sh(host, change)
    try:
        yield
    finally:
        lab.sh(host, undo)


def named(answer):
    assert answer["rounds"] <= 3
    return [(suspect["host"], suspect["rail"]) for suspect in answer["suspects"]]


def ranks_on(lab):
    return [line for host in lab.hosts for line in lab.ssh(host, "pgrep -l 'allred|orted|mpirun'").stdout.splitlines()]


@pytest.mark.parametrize("run", range(10))
def test_one_host_at_40_percent_is_named(six, run):
    culprit = six.hosts[run % 6]
    with throttled(six, **{culprit: 80}):
        answer = six.railup("check-fabric", status=1)
    assert (named(answer), answer.errors) == ([(culprit, "eth0")], {(culprit, "rail-slow")})
    assert answer["good_hosts"] == [host for host in six.hosts if host != culprit]


@pytest.mark.parametrize("run", range(10))
def test_a_healthy_cluster_has_no_suspect(six, run):
    answer = six.railup("check-fabric")
    assert (answer["verdict"], named(answer), answer["good_hosts"]) == ("pass", [], six.hosts)


def test_two_slow_hosts_that_meet_first_are_named_and_the_rest_pass_the_benchmark(six):
    with throttled(six, n3=80, n4=80):
        answer = six.railup("check-fabric", "--exclude", "n6", status=1)
    assert named(answer) == [("n3", "eth0"), ("n4", "eth0")]
    bench = six.railup("bench-allreduce", "--hosts", f"@{answer['good_hosts_file']}", "--max-bytes", "1K")
    assert bench["hosts"] == ["n1", "n2", "n5"]


def test_slowness_everywhere_names_nobody(six):
    with throttled(six, **dict.fromkeys(six.hosts, 80)):
        answer = six.railup("check-fabric", "--min-bandwidth", "0.02", status=1)
    assert (named(answer), answer.errors, answer["good_hosts"]) == ([], {(None, "below-minimum")}, [])


def test_two_hosts_cannot_be_told_apart(six):
    with throttled(six, n2=80):
        shown = six.railup.text("check-fabric", "--hosts", "n1,n2", "--min-bandwidth", "0.02")
    assert shown.returncode == 1
    assert "Suspects: none" in shown.stdout
    assert "cannot tell which end is at fault" in shown.stdout


def test_a_host_with_a_smaller_mtu_is_named(six):
    with changed(six, "n5", "ip link set eth0 mtu 1300", "ip link set eth0 mtu 1500"):
        answer = six.railup("check-fabric", status=1)
    assert (named(answer), answer.errors) == ([("n5", "eth0")], {("n5", "mtu-mismatch")})


def test_a_host_that_is_down_is_named_and_the_rest_are_tested(six):
    with changed(six, "n1", "docker stop railup-default", "docker start railup-default"):
        answer = six.railup("check-fabric", status=1)
    assert (named(answer), answer["good_hosts"]) == ([("n1", None)], six.hosts[1:])


def test_all_pairs_find_a_dead_link(six):
    route = "ip route {} prohibit $(docker exec railup-default ssh -G n4 | sed -n 's/^hostname //p')"
    with changed(six, "n1", route.format("add"), route.format("del")):
        answer = six.railup("check-fabric", "--all-pairs", "--hosts", "n[1-4]", status=1)
    assert (answer["suspects"], answer.errors) == ([], {(None, "link-failed")})
    assert ([sorted(link["hosts"]) for link in answer["links"]], len(answer["good_hosts"])) == ([["n1", "n4"]], 3)


def test_a_timeout_leaves_no_process_and_no_good_host(six):
    with throttled(six, **dict.fromkeys(six.hosts, 2)):
        answer = six.railup("check-fabric", "--timeout", "6s", status=1)
        assert (answer.errors, answer["good_hosts"], ranks_on(six)) == ({(None, "run-incomplete")}, [], [])


def test_ctrl_c_leaves_no_process(six):
    with throttled(six, n5=2):
        process = six.railup.start("check-fabric", "--json")
        wait_until(lambda: six.ssh("n6", "pgrep allred").returncode == 0)
        os.killpg(process.pid, signal.SIGINT)
        assert (finish(process, 130)["verdict"], ranks_on(six)) == ("fail", [])
