"""perftest's commands, and their running on this machine with a stand-in for the program."""

import os
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from support.gpu_hosts import STAND_INS

from railup.flows.fabric import perftest_pair
from railup.hardware.host_hardware import HostHardware
from railup.launch.job import JobNode
from railup.launch.launcher import ConnectedNode
from railup.prove.fabric import perftest, reach
from railup.remote.outcome import Outcome
from railup.stacks.base import Rail
from railup.state import Run


class LocalShell:
    def run(self, command, seconds, on_line=None):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, text=True, **pipes) as process:
            limit, output = threading.Timer(seconds, process.stdin.close), ""
            limit.start()
            for line in process.stdout:
                output += line
                (on_line or str)(line.rstrip("\n"))
            limit.cancel()
            return Outcome(None if process.stdin.closed else process.wait(), output)


def end(name, device, nic="mellanox", gid=3, traffic_class=None, port=1):
    rail = Rail(device, port, "Ethernet", 400, gid)
    node = HostHardware(name, nic_stack=nic, rails=[rail], traffic_class=traffic_class)
    return ConnectedNode(JobNode(name, name, "127.0.0.1", "lo", node), LocalShell(), lambda *words: list(words)), rail


@pytest.fixture
def runner(tmp_path, monkeypatch):
    for name in ("ib_write_bw", "ib_read_bw", "ib_send_bw"):
        (tmp_path / name).symlink_to(STAND_INS / "perftest.pl")
    monkeypatch.setenv("STAND_IN_ADDRESS", "127.0.0.1")
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    runner = perftest_pair.Perftest(Run("check-fabric"), 2, threading.Event(), [])
    yield runner
    left = subprocess.run(f"grep -lsa {runner.run.id} /proc/[0-9]*/environ", shell=True, capture_output=True)
    assert (left.stdout, runner.findings) == (b"", [])


def test_each_end_has_its_own_device_port_gid_and_traffic_class():
    (one, rail), (other, its_rail) = end("a", "mlx5_0", traffic_class=106), end("b", "rocep5s0", gid=5, port=2)
    client = perftest.client(perftest.WRITE, one.node, rail, 4, other.node, "18600")
    assert " ".join(client) == (
        "ib_write_bw -d mlx5_0 -i 1 -s 1048576 -q 4 -t 32 -x 3 --tclass=106 -D 4 -F --report_gbits -p 18600 127.0.0.1"
    )
    server = " ".join(perftest.server(perftest.WRITE, other.node, its_rail, 4)[4:])
    assert server == "ib_write_bw -d rocep5s0 -i 2 -s 1048576 -q 4 -t 32 -x 5 -D 4 -F --report_gbits"


def test_infiniband_has_no_gid_and_no_echo():
    connected, rail = end("a", "mlx5_0", gid=None)
    assert "-x" not in perftest.server(perftest.WRITE, connected.node, rail, 4)
    assert not reach.speaks_ip(Rail("mlx5_0", 1, "InfiniBand", 400, None, "ib0", "10.0.0.1"))


@pytest.mark.parametrize("nic", ["mellanox", "softroce", "efa"])
def test_a_host_that_is_slow_one_way_gives_the_pair_its_figure(runner, nic):
    reading = runner.both_ways(end("a", "sends400", nic), end("b", "sends160", nic))
    assert (reading.bandwidth, reading.detail) == (20, "From a to b 50 GB/s, b to a 20 GB/s.")
    assert ("-c SRD" in runner.run.log_path.read_text()) == (nic == "efa")


def test_an_efa_without_reads_sends(runner):
    assert runner.both_ways(end("a", "old", "efa"), end("b", "old", "efa")).bandwidth == 48.75
    assert "ib_send_bw" in runner.run.log_path.read_text()


def test_a_rate_that_rounds_to_zero_is_still_read(runner):
    reading = runner.both_ways(end("a", "sends0.004", "softroce"), end("b", "sends1", "softroce"))
    assert reading.bandwidth == pytest.approx(0.0005, rel=0.1)


def test_someone_elses_server_is_left_alone(runner):
    assert runner.both_ways(end("a", "x"), end("b", "x")).bandwidth == 48.75
    next_port = int(runner.run.log_path.read_text().split()[-2]) + 1
    with socket.create_server(("127.0.0.1", next_port)) as theirs:
        theirs.setblocking(False)
        assert runner.both_ways(end("a", "x"), end("b", "x")).bandwidth == 48.75
        with pytest.raises(BlockingIOError):
            theirs.accept()


@pytest.mark.parametrize(
    ("devices", "id", "said"),
    [
        (("x", "dead"), "retry-exceeded", "On a: Failed status 12"),
        (("x", "absent"), "no-rdma-device", "On b: IB device absent not found"),
        (("absent", "x"), "no-rdma-device", "On a: IB device absent not found"),
        (("x", "hung"), "perftest-failed", "did not finish in time"),
    ],
)
def test_a_failed_test_says_why_and_leaves_no_server(runner, monkeypatch, devices, id, said):
    monkeypatch.setattr(perftest_pair, "SPARE_SECONDS", 0 if "hung" in devices else 60)
    reading = runner.both_ways(end("a", devices[0]), end("b", devices[1]))
    assert (reading.bandwidth, reading.fault.id) == (0, id)
    assert said in reading.detail


def test_a_provider_that_does_not_fit_is_the_cause_and_not_the_missing_device():
    output = "libibverbs: Warning: Driver bnxt_re does not support the kernel ABI of 8 (supports 1 to 1) for device x\n"
    assert perftest.fault({"a": output + " Did not detect devices \n"}, False).id == "provider-abi-mismatch"


@pytest.mark.skipif(os.geteuid() != 0, reason="raw sockets need root")
@pytest.mark.parametrize("address", ["127.0.0.1", "::1"])
def test_an_echo_of_full_size_comes_back(address):
    if ":" in address and not Path("/proc/net/if_inet6").exists():
        pytest.skip("no IPv6")
    rail = Rail("x", 1, "Ethernet", None, None, "lo", address)
    echo = reach.parse(LocalShell().run(reach.command(sys.executable, rail, rail), 30).output)
    assert echo == reach.Echo(int(Path("/sys/class/net/lo/mtu").read_text()), True, True)


def test_a_host_too_busy_to_be_clocked_is_not_taken_for_a_dead_rail():
    table = " #bytes #iterations BW average[Gb/sec] MsgRate[Mpps]\n 65536 %d 0.000000 0.000000 0.000000\n"
    unclocked = "Correlation coefficient r^2: 0.721506 < 0.9\n" + table
    assert perftest.bandwidth(unclocked % 365, 8) == pytest.approx(0.00598, rel=0.01)
    assert perftest.bandwidth(unclocked % 0, 8) == perftest.bandwidth(table % 365, 8) == 0
