"""The job that a request makes, and its mpirun line."""

import shlex
import subprocess
from dataclasses import replace

import pytest
from support.collectives import host, hosts

from railup.errors import InputError, RailupError
from railup.findings import error
from railup.inputs.quantities import parse_bandwidth
from railup.launch import environment, mpirun
from railup.prove import counters, expected
from railup.prove.bandwidth import Limits
from railup.prove.request import BenchRequest
from railup.report import excerpt
from railup.secrecy import known
from railup.settings import checked

G = 1 << 30


def line(nodes, **request):
    (words,) = mpirun.LAUNCHER.commands(BenchRequest(**request).job_for(nodes), nodes, "mark").values()
    return shlex.join(words)


def variables(nodes, **request):
    """What a rank has on each host, by the real shell. mpirun logs in to all but the first."""
    words = shlex.split(line(nodes, **request))
    start = words[words.index("-H") + 2 : words.index("timeout")]
    logins = [{"SSH_CONNECTION": f"{nodes[-1].address} 40000 {node.address} 2222"} for node in nodes[1:]]
    return [subprocess.check_output([*start, "env"], env=login, text=True).splitlines() for login in [{}, *logins]]


@pytest.mark.parametrize(
    ("hardware", "launcher", "engine", "most"),
    [
        ({}, "mpirun", "nccl", 8 * G),
        ({"model": "MI300X"}, "slurm", "rccl", 8 * G),
        ({"gpus": 0}, "mpirun", "mpi", 32 << 20),
        ({"gpus": 0}, "torchrun", "gloo", 32 << 20),
        ({"gpus": 0, "nic": "softroce"}, "mpirun", "mpi", 1 << 20),
    ],
)
def test_the_engine_and_the_sizes_suit_the_hosts(hardware, launcher, engine, most):
    job = BenchRequest(launcher=launcher).job_for(hosts(**hardware))
    assert (job.engine, job.min_bytes, job.max_bytes) == (engine, 8, most)


@pytest.mark.parametrize(("memory", "most"), [(80, 8), (32, 8), (24, 4), (16, 4), (8, 2)])
def test_the_largest_message_fits_the_smallest_gpu(memory, most):
    small = host("b")
    small = replace(
        small, hardware=replace(small.hardware, gpus=[replace(small.hardware.gpus[0], memory_bytes=memory * G)])
    )
    assert BenchRequest().job_for([host("a"), small]).max_bytes == most * G


def test_each_host_gets_its_own_rails_and_a_rank_for_each_gpu():
    asked = {"min_bytes": 256 << 20, "max_bytes": G, "iterations": 100}
    nodes = [host("a", rails=2), host("b", rails=2, gpus=4), host("c", rails=2)]
    whole = line(nodes, **asked)
    assert " -np 20 -H localhost:8,10.0.0.98:4,10.0.0.99:8 " in whole
    assert whole.endswith("all_reduce_perf -b 268435456 -e 1073741824 -f 2 -n 100 -w 5 -g 1 -c 1")
    assert ":" not in shlex.split(whole)
    for name, own in zip("abc", variables(nodes), strict=True):
        common = {"NCCL_NET=IB", "NCCL_ALGO=Ring", "NCCL_DEBUG_FILE=/tmp/mark.%h.%p.log"}
        assert common | {f"NCCL_IB_HCA=={name}_0:1,{name}_1:1"} <= set(own)


def test_a_value_reaches_the_ranks_of_unlike_hosts_as_it_is():
    value = """it's "$HOME";; `x`"""
    assert all(f"NCCL_X={value}" in own for own in variables(hosts(env={"NCCL_X": value})))


@pytest.mark.parametrize("value", ["hunter2", "a hunter2", "it's hunter2"])
def test_a_report_hides_a_users_value_among_those_of_unlike_hosts(value):
    nodes = hosts(env={"MINE": value})
    known.forget()  # as in the log of an earlier release
    logged = "$ " + line(nodes)
    assert (logged.count("hunter2"), excerpt.of_log([logged]).count("hunter2")) == (2, 0)


def test_the_mpi_engine_is_in_the_same_traffic_class_as_nccl():
    nodes = [replace(node, hardware=replace(node.hardware, traffic_class=106)) for node in hosts(gpus=0)]
    assert line(nodes).count(" UCX_IB_TRAFFIC_CLASS=106 ") == 2
    assert "TRAFFIC_CLASS" not in line(hosts(gpus=0))


def test_the_mpi_engine_gets_each_hosts_first_rail_and_no_way_over_tcp():
    first, second = variables(hosts(), engine="mpi")
    assert "UCX_NET_DEVICES=a_0:1" in first
    assert "UCX_NET_DEVICES=b_0:1" in second
    assert "tcp" not in str(first + second)


@pytest.mark.parametrize("hardware", [{"nic": "ainic"}, {"env": {"NCCL_NET_PLUGIN": "ucx"}}])
def test_a_plugin_is_not_ruled_out(hardware):
    assert "NCCL_NET=" not in line(hosts(**hardware))


def test_the_user_overrides_anything_but_the_evidence():
    given = {"OMPI_MCA_pml": "ucx", "NCCL_NET": None, "NCCL_DEBUG": "WARN", "NCCL_IB_SL": "3"}
    nodes = hosts(env=given, mpirun_args="--bind-to numa --mca btl tcp,self")
    words = line(nodes).split() + variables(nodes)[1]
    assert {"OMPI_MCA_pml=ucx", "NCCL_IB_SL=3", "NCCL_DEBUG=INFO", "numa", "tcp,self"} <= set(words)
    assert not [word for word in words if word.startswith(("NCCL_NET=", "OMPI_MCA_btl=", "none"))]


def test_a_training_job_gets_no_benchmark_setting():
    nodes = hosts()
    assert [name for name in environment.for_training(nodes[0], nodes) if "NCCL" in name] == ["NCCL_IB_HCA"]


@pytest.mark.parametrize(
    ("nodes", "asked", "id"),
    [
        (hosts(), {"ranks_per_host": 9}, "bad-input"),
        (hosts(gpus=0), {"collective": "alltoall"}, "bad-input"),
        (hosts(gpus=0), {"max_bytes": 8 * G}, "bad-input"),
        (hosts(gpus=0), {"algorithm": "Tree"}, "bad-input"),
        (hosts(gpus=0), {"engine": "nccl"}, "no-gpu"),
        (hosts(), {"engine": "rccl"}, "no-gpu"),
        ([host("a", gpus=0), host("b")], {}, "no-gpu"),
    ],
)
def test_what_the_hosts_cannot_run_is_refused(nodes, asked, id):
    with pytest.raises(RailupError) as refusal:
        BenchRequest(**asked).job_for(nodes)
    assert refusal.value.finding.id == id


@pytest.mark.parametrize(
    "given",
    [{"mpirun_args": "-x A=1"}, {"mpirun_args": "'"}, {"min_busbw": "nan"}, {"min_busbw": True}, {"rail_gbps": "fast"}],
)
def test_bad_settings_are_refused(given):
    with pytest.raises(InputError):
        checked({f"railup_{name}": value for name, value in given.items()}, "in the test")


def test_thresholds_in_the_wrong_order_are_refused():
    with pytest.raises(InputError, match="above the share that passes"):
        Limits.of(hosts(pass_percent=50))


def test_a_bandwidth_is_in_gigabytes():
    assert [parse_bandwidth(text, "--x") for text in ("350", "0.5 GB/s", "97GB")] == [350, 0.5, 97]
    for text in ("400Gb/s", "0", "-1", "1,5"):
        with pytest.raises(InputError):
            parse_bandwidth(text, "--x")


@pytest.mark.parametrize(
    ("waivers", "severity"),
    [(["b:mlx5_1"], "warning"), (["rails"], "warning"), (["a:mlx5_1", "mlx5_10", "b:rates", "b"], "error")],
)
def test_a_rail_that_is_down_is_waived_only_by_its_name(waivers, severity):
    down = error("rail-down", "b", "The rail mlx5_1:1 (eth2) is DOWN.", "Check it.").about("mlx5_1")
    assert expected.waived(down, {"railup_waive": waivers}).severity == severity


def test_counters_are_read_from_files_and_from_ethtool(tmp_path):
    (tmp_path / "ethtool").write_text("#!/bin/sh\necho 'NIC statistics:'; echo '     rx_pause_ctrl_phy: 12'\n")
    (tmp_path / "ethtool").chmod(0o755)
    node = replace(host("a", rails=1), interface="lo")
    done = subprocess.run(counters.command(node), env={"PATH": f"{tmp_path}:/usr/bin:/bin"}, capture_output=True)
    counts = counters.parse(done.stdout.decode())
    assert counts.keys() == {"rail0/rx_pause_ctrl_phy", "/sys/class/net/lo/statistics/tx_bytes"}
    assert counts["rail0/rx_pause_ctrl_phy"] == 12
