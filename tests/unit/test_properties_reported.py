"""What hosts, programs and stored files say: it reads back as it was written, and damage to it breaks nothing."""

import json
import math
import subprocess
from contextlib import suppress

import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st
from support import records, surveys
from support.damage import altered, damaged, json_values, noise
from support.logs import parse_table
from support.trees import Tree, nics

from ansible_collections.railup.cluster.plugins.module_utils.fetch import openpgp
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import network as network_probe
from railup import paths, state
from railup.errors import InputError
from railup.explain.reader import read_blocks, read_text
from railup.exports import manifest
from railup.findings import redact
from railup.flows.report import report
from railup.flows.run.selection import Flags
from railup.login_faults import ssh
from railup.plan import proof
from railup.plan.image import checks, names
from railup.plan.install import daemon_json
from railup.prove import counters
from railup.prove.fabric import perftest, reach
from railup.slurm import batch, jobs
from railup.stacks.base import Rail
from railup.stacks.facts import numbers_in
from railup.stacks.nvidia import cuda
from railup.stacks.nvidia import probe as nvidia_probe
from railup.workloads.queued import facts

figures = st.integers(1, 99999).map(lambda hundredths: hundredths / 100)
rows = st.lists(st.tuples(st.integers(1, 1 << 36), figures, figures, st.integers(0, 3)), min_size=1, max_size=4)
prefixes = st.sampled_from(["", "[1,0]<stdout>:", " 0: ", "2031-02-03T04:05:06.7Z ", "\x1b[0m", "[rank0]:"])
LOG = """\
#  Rank  0 Group  0 Pid    101 on       gpu1 device  0 [0000:18:00] NVIDIA H100
#  Rank  1 Group  0 Pid    102 on       gpu2 device  0 [0000:18:00] NVIDIA H100
gpu1:101:201 [0] NCCL INFO NET/IB : Using [0]mlx5_0:1/RoCE [RO]; OOB eth0:10.0.0.1<0>
gpu1:101:201 [0] NCCL INFO Using network IB
gpu1:101:201 [0] NCCL INFO Channel 01/0 : 0[0] -> 1[0] [send] via NET/IB/0/GDRDMA
gpu1:101:201 [0] NCCL INFO ncclCommInitRank comm 0x1 rank 0 nranks 2 cudaDev 0 busId 18000 - Init COMPLETE
#       size         count      type   redop    root     time   algbw   busbw #wrong     time   algbw   busbw #wrong
     1048576        262144     float     sum      -1     61.2   17.13   17.13      0     60.9   17.22   17.22      0
gpu2:102:202 [0] NCCL WARN NET/IB : Got completion from peer 10.0.0.1<4242> with error 12, opcode 0, vendor err 129
# Out of bounds values : 0 OK
# Avg bus bandwidth    : 17.175
"""
PERFTEST = (
    " #bytes  #iterations  BW peak[Gb/sec]  BW average[Gb/sec]  MsgRate[Mpps]\n 65536  100  0.00  {} \t 0.724407\n"
)
DEVINFO = (
    "hca_id:\tmlx5_0\n\t\tport:\t1\n\t\t\tstate:\t\t\tPORT_ACTIVE (4)\n\tactive_width:\t4X\n\tactive_speed:\t100.0\n"
)
SCONTROL = (
    "JobId=7 JobName={}\n   JobState={} Reason=None Dependency=(null)\n"
    "   Requeue=0 Restarts=0 BatchFlag=1 Reboot=0 ExitCode={}:0\n   ReqNodeList=(null)\n   NodeList=n[1-2]\n"
)
NFT = "table inet f {\n chain in {\n type filter hook input priority 0;\n tcp dport 2222 drop\n }\n}\n"
SMI = "00000000:18:00.0, 0, GPU-1, NVIDIA H100, 81559, 96.00.74, 0, 9.0\n"


def table_of(rows):
    lines = [
        f"{size:12} {size // 4:13}  float  sum  -1  12.5 {a:7.2f} {b:7.2f} {n:6}  13.5  1.00  2.00  0"
        for size, a, b, n in rows
    ]
    return [LOG.splitlines()[6], *lines, "# Out of bounds values : 0 OK", "# Avg bus bandwidth    : 1.5"]


@given(rows, prefixes, st.sampled_from(["\n", "\r\n"]))
def test_a_table_reads_back_behind_any_prefix(rows, prefix, end):
    table = read_text("".join(prefix + line + end for line in table_of(rows))).table
    assert [(row.bytes, row.algbw, row.busbw, row.wrong) for row in table.rows] == rows
    assert table.avg_busbw == 1.5


@given(rows, st.data())
def test_a_table_that_is_cut_short_gains_no_figure(rows, data):
    text = "\n".join(table_of(rows))
    found = parse_table(text[: data.draw(st.integers(0, len(text)))]).rows
    assert [(row.bytes, row.algbw, row.busbw, row.wrong) for row in found] == rows[: len(found)]


@given(st.integers(1, len(LOG)))
def test_a_log_reads_the_same_in_blocks_of_any_size(size):
    whole, found = read_text(LOG), read_blocks(LOG[start : start + size] for start in range(0, len(LOG), size))
    assert (found.table, found.findings, found.transport) == (whole.table, whole.findings, "roce")


@given(damaged(LOG))
def test_a_damaged_log_gives_finite_figures_and_whole_findings(text):
    reading = read_text(text)
    json.dumps([row.as_json() for row in reading.table.rows] + [reading.table.avg_busbw], allow_nan=False)
    assert reading.transport in ("ib", "roce", "rdma", "socket", "unknown")
    assert all(finding.evidence and finding.fix for finding in reading.findings)


@given(st.dictionaries(st.sampled_from(["eth0/tx_pause", "/sys/a/b", "/sys/c:1/d"]), st.integers(0, 2**64)), noise)
def test_counters_read_back_after_a_banner(counts, banner):
    lines = (f"{key}:{' ' * (key[0] != '/')}{count}\n" for key, count in counts.items())
    assert counters.parse(f"Welcome {banner} here\n" + "".join(lines)) == counts


@given(figures.filter(lambda gbps: gbps >= 1))
def test_perftests_figure_reads_back(gbps):
    assert perftest.bandwidth(PERFTEST.format(f"{gbps:.2f}")) == gbps / 8


@example(PERFTEST.format(". 379.80"))
@example(DEVINFO.replace("port:", "port::"))
@example(DEVINFO.replace("100.0", "100..0"))
@given(damaged(PERFTEST.format("379.80"), DEVINFO, NFT, '{"mtu": 9000, "full": true, "small": true, "error": ""}'))
def test_damaged_output_of_the_fabrics_tools_proves_nothing_more(text):
    assert 0 <= perftest.bandwidth(text) < math.inf
    assert "true" in text or not reach.parse(text).full
    assert "PORT_ACTIVE" in text or proof.judge_rails("a", [Rail("mlx5_0", 1, "Ethernet", 400, 3)], text)
    assert all(0 <= rate < math.inf for rate in checks._rates(text).values())
    assert all("drop" in rule for rule in network_probe.blocking_nft_rules(text))
    assert all(ssh.fault_in(text)[::2])


@example(SMI.replace("81559", "\xb2"))
@given(damaged(SMI))
def test_damaged_output_of_nvidia_smi_gives_numbers_or_nothing(tmp_path, text):
    machine = Machine(str(tmp_path))
    machine.output = lambda *command: text
    for gpu in nvidia_probe.devices(machine, answers=True).values():
        assert all(isinstance(gpu[key], int | None) for key in ("index", "memory_bytes", "uncorrected_errors"))


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    return Tree(tmp_path_factory.mktemp("host"), nics("mlx5_", [0], near=True), gpus=("H100", 1))


@given(st.data())
def test_a_damaged_file_in_a_copy_of_a_host_still_gives_a_survey(tree, data):
    files = sorted(file for file in tree.root.rglob("*") if file.is_file() and file.stat().st_size < 500)
    chosen = {file: file.read_bytes() for file in data.draw(st.randoms(use_true_random=True)).sample(files, 4)}
    try:
        for file, content in chosen.items():
            file.write_text(data.draw(damaged(content.decode()), label=str(file.relative_to(tree.root))))
        found = tree.hardware()
    finally:
        for file, content in chosen.items():
            file.write_bytes(content)
    json.dumps(found.as_json(), allow_nan=False)
    assert len(found.rails) <= 1


@given(st.sampled_from(jobs.ENDED), st.integers(0, 255), noise.filter(lambda name: "\n" not in name))
def test_slurms_two_accounts_of_a_job_agree_whatever_its_name(word, status, name):
    said = SCONTROL.format(f"{name} JobState=RUNNING Reason=None", word, status)
    wanted = jobs.JobState(word, None, "n[1-2]", status)
    assert jobs.from_scontrol(said) == jobs.from_sacct(f"{word}|{status}:0|n[1-2]\n") == wanted


@given(st.integers(1, 999), st.integers(1, 16), st.integers(0, 30), st.sampled_from(["gpu:{}", "gpu:h100:{}(S:0-1)"]))
def test_a_partition_reads_back(nodes, gpus, days, gres):
    said = f"cpu|9|infinite|(null)\ntrain*|{nodes}|{days}-02:00:00|{gres.format(gpus)}\n"
    assert jobs.from_sinfo(said, None) == jobs.QueueOptions(nodes, gpus, days * 86400 + 7200)


@given(damaged(SCONTROL.format("x", "FAILED", 1), "TIMEOUT|0:15|n1\n", "a*|2|1-00:00:00|gpu:8\n", "41;west\n"))
def test_damaged_output_of_slurm_invents_no_state(text):
    for found in filter(None, (jobs.from_scontrol(text), jobs.from_sacct(text))):
        assert found.state in text
        assert found.ended or found.exit_code is None
    assert jobs.from_sinfo(text, None).gpus >= 0
    assert (jobs.job_id(text) or "") in text
    assert jobs.refusal(text, "login").finding.fix


@given(st.lists(noise.map(lambda text: text.replace("\0", "")), min_size=1, max_size=5))
def test_text_reaches_a_batch_job_and_a_manifest_unchanged(texts):
    script = "".join(f"{batch.assign('x', text)}printf '%s\\0' \"$x\" {batch.quote(text)}\n" for text in texts)
    printed = subprocess.run(["bash", "-e"], input=script.encode(), capture_output=True, check=True).stdout
    assert printed.decode().split("\0")[:-1] == [text for text in texts for _ in range(2)]
    assert yaml.safe_load(manifest.dump("A test.", {"args": texts})) == {"args": texts}


@given(st.lists(st.lists(st.integers(0, 600), min_size=1, max_size=4), min_size=2, max_size=5), st.sampled_from(".-~"))
def test_versions_sort_by_their_numbers(versions, mark):
    texts = [mark.join(map(str, version)) for version in versions]
    assert [numbers_in(text) for text in sorted(texts, key=numbers_in)] == sorted(versions)


@given(st.integers(10, 19), st.integers(0, 20), st.sampled_from(["", "nvcr.io/", "localhost:5000/"]))
def test_an_images_name_gives_its_registry_and_its_cuda(major, minor, registry):
    rest = f"nvidia/cuda:{major}.{minor}.1-devel-ubuntu24.04"
    assert names.split(registry + rest) == (registry.rstrip("/") or "docker.io", rest)
    assert cuda.release_in(registry + rest, {}) == cuda.release_in("a", {"CUDA_VERSION": f"{major}.{minor}.1"})
    assert cuda.release_in(registry + rest, {}) == (major, minor)


@given(st.dictionaries(st.sampled_from("abc"), json_values), st.dictionaries(st.sampled_from("bcd"), json_values))
def test_a_merge_into_daemon_json_loses_no_key_and_settles(current, wanted):
    merged = daemon_json.merge(daemon_json.parse("\ufeff" + json.dumps(current)), wanted)
    assert merged.keys() == current.keys() | wanted.keys()
    assert json.dumps(merged.get("a")) == json.dumps(current.get("a"))
    assert json.dumps(daemon_json.merge(merged, wanted)) == json.dumps(merged)


@given(st.binary(min_size=1, max_size=150), st.binary(max_size=20))
def test_a_key_survives_its_armour_and_other_bytes_are_no_key(body, other):
    key = bytes([0xC6, len(body)]) + body
    assert openpgp.unarmour(openpgp.armour(key)) == key
    assert len(openpgp.fingerprints(key * 2)) == 2
    with suppress(ValueError):
        assert openpgp.fingerprints(key + other)[0] == openpgp.fingerprints(key)[0]


@given(st.text("abc:%!$&", min_size=1, max_size=8), noise)
def test_a_password_in_an_address_is_hidden(password, before):
    assert redact(f"{before} https://me:{password}@mirror/x").endswith(" https://***@mirror/x")


@pytest.fixture(scope="module")
def members():
    return surveys.provisioned(surveys.fresh(1, ssh_port=2299, env={"A": "b"}), surveys.fresh(2))


@given(st.data())
def test_a_damaged_record_puts_no_stray_text_in_another_hosts_files(members, data):
    first, second = (surveys.again(host) for host in members)
    whole = first.survey["cluster"]["record"]
    text = data.draw(damaged(whole) | altered(json.loads(whole) | {"generation": 9}).map(json.dumps))
    first.surveyed = {"survey": first.survey | {"cluster": first.survey["cluster"] | {"record": text}}}
    json.dumps(surveys.plan(first, second).as_json())
    for file in second.steps.get("ssh_trust", {}).get("files", []):
        if not file["path"].endswith(".json"):
            assert not set(file["content"]) & set("{}$`;\"'\0\r\\")


@given(st.data())
def test_a_damaged_state_file_is_refused_or_has_its_types(data):
    host = state.KnownHost("member", "a", True, "10.0.0.1", "ops", 22)
    state.save_cluster(state.KnownCluster("c", "id", 1, ["/inventory"], "/ssh", "/vars", {"a": host}))
    file = paths.home() / "clusters/c.json"
    file.write_text(data.draw(damaged(file.read_text()) | altered(json.loads(file.read_text())).map(json.dumps)))
    try:
        found = state.load_cluster("c")
    except InputError:
        return
    assert isinstance(found.generation, int)
    assert isinstance(found.inventory, list)
    assert all(isinstance(path, str | None) for path in [*found.inventory, found.ssh_config, found.vars])
    assert all(isinstance(host.port, int | None) for host in found.hosts.values())


@given(st.data())
def test_a_damaged_record_of_a_run_is_refused_or_reported(tmp_path, data):
    file = tmp_path / "whole/run.json"
    if not file.exists():
        records.store("bench-allreduce", records.bench(records.fleet(2), 350), "02T09:00").rename(file.parent)
    text = data.draw(damaged(file.read_text()))
    (tmp_path / "run.json").write_text(text)
    with suppress(InputError):
        result = report(Flags(), [str(tmp_path)], data.draw(st.sampled_from(["html", "junit"])), tmp_path / "out")
        assert result.data["verdict"] == json.loads(text)["result"]["verdict"]


@given(st.sampled_from(["submitted", "started", "ended", "inside/port"]), st.data())
def test_damaged_files_of_a_queued_job_never_make_a_failure_a_success(name, data):
    left = {"submitted": "41\n", "started": "1900000000 n1 amd\n", "ended": "1900000060 137\n", "inside/port": "8888\n"}
    left[name] = data.draw(damaged(left[name]))
    record = dict.fromkeys(("started", "ended", "exit_code")) | {"status": "pending", "max_runtime": 60, "apps": {}}
    assert facts.current(record, left, None)["status"] == "failed" or left["ended"].endswith("0\n")
