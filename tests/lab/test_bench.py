import json
import os
import signal
from pathlib import Path

import pytest
from support.controller import Controller, finish, wait_until
from support.logs import parse_table

ENDLESS = ("--hosts", "n1,n2", "--min-bytes", "16M", "--iterations", "1000000")


def ranks_on(cluster, *hosts):
    return [line for host in hosts for line in cluster.ssh(host, "pgrep -l 'allred|orted|mpirun'").stdout.splitlines()]


@pytest.fixture
def endless(cluster):
    process = cluster.railup.start("bench-allreduce", "--json", *ENDLESS)
    wait_until(lambda: any("allred" in line for line in ranks_on(cluster, "n2")))
    yield process
    process.kill()
    process.communicate()
    wait_until(lambda: not ranks_on(cluster, "n1", "n2"))


def test_three_hosts_pass_with_evidence_and_the_run_is_saved(cluster):
    answer = cluster.railup("bench-allreduce", "--max-bytes", "1M")
    assert (answer["verdict"], answer["engine"], answer["transport"]) == ("pass", "mpi", "socket")
    assert (answer["hosts"], answer["ranks"], answer["ceiling_busbw"]) == (["n1", "n2", "n3"], 3, None)
    assert [(row["bytes"], row["wrong"]) for row in answer["rows"]] == [(2**power, 0) for power in range(3, 21)]
    last = answer["rows"][-1]
    assert last["busbw"] == pytest.approx(last["bytes"] / last["time_us"] / 1000 * 4 / 3, rel=0.01, abs=1e-4)
    assert [check["name"] for check in answer["evidence"] if check["ok"]] == ["run", "ranks", "sums", "transport"]
    assert "# Out of bounds values : 0 OK" in Path(answer["log"]).read_text()
    assert json.loads(Path(answer["log"]).with_name("run.json").read_text())["result"] == answer.data


def test_one_host(cluster):
    answer = cluster.railup("bench-allreduce", "--exclude", "n1,n3", "--max-bytes", "1K")
    assert (answer["verdict"], answer["hosts"], answer["took_part"], answer["members"]) == ("pass", ["n2"], 1, 3)
    assert answer["transport"] == "unknown"
    assert answer.finding("single-host")


def test_wrong_sums_fail(cluster):
    """The real program, linked with an MPI_Allreduce that spoils one value on one host."""
    fault = (
        "#include <mpi.h>\n"
        "int MPI_Allreduce(const void *a, void *b, int n, MPI_Datatype t, MPI_Op o, MPI_Comm c) {"
        " int r = PMPI_Allreduce(a, b, n, t, o, c); if (t == MPI_FLOAT) ((float *)b)[n - 1] += 1; return r; }"
    )
    build = "mpicc -o /usr/local/sbin/railup-allreduce /usr/local/src/railup/allreduce.c -x c -"
    cluster.sh("n2", f"echo '{fault}' | docker exec -i railup-default {build}")
    try:
        answer = cluster.railup("bench-allreduce", "--hosts", "n1,n2", "--max-bytes", "64", status=1)
    finally:
        cluster.sh("n2", "docker exec railup-default rm /usr/local/sbin/railup-allreduce")
    assert (answer["verdict"], answer.errors) == ("fail", {(None, "wrong-values")})
    assert [row["wrong"] for row in answer["rows"]] == [2] * 4


def test_a_timeout_leaves_no_rank(cluster):
    answer = cluster.railup("bench-allreduce", *ENDLESS, "--timeout", "4s", status=1)
    assert (answer["verdict"], answer.errors) == ("fail", {(None, "run-incomplete")})
    assert ranks_on(cluster, "n1", "n2") == []


def test_ctrl_c_leaves_no_rank_even_a_stopped_one(cluster, endless):
    cluster.sh("n2", "kill -STOP $(pgrep 'allred|orted')")
    os.killpg(endless.pid, signal.SIGINT)
    assert finish(endless, 130)["verdict"] == "fail"
    assert ranks_on(cluster, "n1", "n2") == []


def test_a_rank_that_is_killed_is_named(cluster, endless):
    cluster.sh("n2", "kill -KILL $(pgrep allred)")
    assert finish(endless, 1).errors == {("n2", "process-killed")}


def test_a_container_that_dies_is_named(cluster, endless):
    cluster.sh("n2", "docker kill railup-default")
    try:
        answer = finish(endless, 1)
    finally:
        cluster.sh("n2", "docker start railup-default")
    assert (answer["verdict"], answer.errors) == ("fail", {("n2", "container-down"), (None, "run-incomplete")})
    assert (answer["findings"][0]["host"], ranks_on(cluster, "n1")) == ("n2", [])


@pytest.mark.slow
@pytest.mark.parametrize(("lost", "other"), [("n2", "n1"), ("n1", "n2")], ids=["a peer", "the launching host"])
def test_a_host_that_falls_silent_is_named_long_before_the_time_limit(cluster, endless, lost, other):
    """Nothing can reach the host to mend it, so it comes back by itself, well after railup has given it up."""
    cut = "sleep 1; ip link set eth0 down; sleep 50; ip link set eth0 up"
    cluster.sh(lost, f"setsid sh -c '{cut}' >/dev/null 2>&1 &")
    try:
        answer = finish(endless, 1)
        assert ranks_on(cluster, other) == []
    finally:
        wait_until(lambda: cluster.ssh(lost, "true").returncode == 0)
    assert (answer["verdict"], answer.errors) == ("fail", {(lost, "unreachable"), (None, "run-incomplete")})
    wait_until(lambda: not ranks_on(cluster, lost))
    assert cluster.railup("bench-allreduce", "--max-bytes", "1K")["verdict"] == "pass"


def test_the_printed_line_runs_as_it_is(cluster):
    shown = cluster.railup.text("bench-allreduce", "--check", "--hosts", "n[1-3]", "--max-bytes", "1K")
    heading, line = shown.stdout.splitlines()
    assert (shown.returncode, heading) == (0, "# On n1, in the container railup-default:")
    table = parse_table(cluster.sh("n1", f"docker exec railup-default {line}"))
    assert (table.ranks, len(table.rows), table.out_of_bounds) == ([(0, "n1"), (1, "n2"), (2, "n3")], 8, 0)


def test_a_second_controller_is_locked_out_until_the_first_is_killed(cluster, endless, tmp_path):
    colleague = Controller(tmp_path / "home")
    (tmp_path / "vars.yml").write_text("railup_lock_wait: 1")
    flags = ("--hosts", "n2,n3", "--ssh-config", cluster.ssh_config)
    answer = colleague("provision", *flags, "--vars", tmp_path / "vars.yml", "--max-failed", "1", status=1)
    assert f"process {endless.pid}" in answer.finding("cluster-locked")["evidence"]
    assert not any(answer.of_hosts("ready").values())
    endless.kill()
    wait_until(lambda: not ranks_on(cluster, "n1", "n2"))
    assert colleague("provision", *flags).of_hosts("changed") == {"n2": 0, "n3": 0}
