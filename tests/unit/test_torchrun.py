"""The torchrun line, and the verdict on what the benchmark printed under real NCCL.

The log is of two ranks on one H200, which NCCL took for two hosts as each had a host name of its own.
"""

import pytest
from support.collectives import hosts
from support.controller import ROOT

from railup.errors import InputError
from railup.launch import torchrun
from railup.prove import counters
from railup.prove.evidence import Observed
from railup.prove.request import BenchRequest
from railup.prove.verdict import judge

LOG = (ROOT / "tests/support/torch_nccl_h200.log").read_text()
REQUEST = BenchRequest(launcher="torchrun", max_bytes=16 << 20, iterations=3, warmups=1)


def judged(rails, log=LOG):
    nodes = hosts(model="H200", gpus=1, rails=rails)
    output, first, logs = log.partition("a:781:781")
    rises = {node.name: {counters.sent_bytes_file(node): 673_600_000} for node in nodes}
    return judge(REQUEST.job_for(nodes), nodes, Observed(0, output, first + logs, rises))


def test_real_output_passes_over_tcp_on_hosts_with_no_rail():
    run = judged(rails=0)
    assert (run.verdict.word, run.verdict.transport, run.busbw) == ("pass", "socket", 1.4331)
    assert (len(run.table.rows), run.table.ranks, run.table.avg_busbw) == (22, [(0, "a"), (1, "b")], 0.217052)
    assert set(run.reading.whole.versions) == {"2.28.9+cuda13.0"}


def test_the_same_output_fails_on_hosts_with_rails():
    errors = {finding.id for finding in judged(rails=1).verdict.findings if finding.severity == "error"}
    assert "socket-fallback" in errors


def test_it_fails_without_the_second_ranks_log():
    assert "logs-missing" in {finding.id for finding in judged(0, LOG[: LOG.index("b:782")]).verdict.findings}


def test_each_host_has_its_number_and_its_own_rails():
    nodes = hosts(model="MI300X")
    lines = torchrun.LAUNCHER.commands(REQUEST.job_for(nodes), nodes, "mark")
    for number, node in enumerate(nodes):
        wanted = {"--nnodes=2", f"--node_rank={number}", "--nproc_per_node=8", f"--master_addr={nodes[0].address}"}
        assert wanted | {f"NCCL_IB_HCA={node.hardware.env['NCCL_IB_HCA']}"} <= set(lines[node.name])
        assert lines[node.name][-2:] == ["--backend", "nccl"]  # PyTorch's name for RCCL too


def test_a_collective_that_it_lacks_is_refused():
    with pytest.raises(InputError, match="no hypercube"):
        torchrun.program(BenchRequest(launcher="torchrun", collective="hypercube").job_for(hosts()))
