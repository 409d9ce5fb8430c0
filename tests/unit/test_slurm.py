"""What Slurm says, and the flags that say where a job goes."""

import os
import subprocess
from dataclasses import replace
from types import SimpleNamespace

import pytest
from support.controller import Controller
from support.repositories import write

from railup import state
from railup.errors import InputError
from railup.flows.run import slurm_login, slurm_nodes
from railup.flows.run.selection import Flags
from railup.settings import effective
from railup.slurm import batch, client, jobs
from railup.slurm.jobs import JobState, QueueOptions

SINFO = """\
gpu*|12|1-00:00:00|gpu:h100:8(S:0-1)
gpu*|2|1-00:00:00|gpu:h100:4(S:0),gpu:a100:2(S:1)
short|14|30:00|gpu:8,shard:64
cpu|3|infinite|(null)
"""


@pytest.mark.parametrize(
    ("partition", "queue"),
    [
        (None, QueueOptions(14, 8, 86400)),
        ("short", QueueOptions(14, 8, 1800)),
        ("cpu", QueueOptions(3, 0, None)),
        ("other", QueueOptions()),
    ],
)
def test_a_partitions_nodes_gpus_and_limit(partition, queue):
    assert jobs.from_sinfo(SINFO, partition) == queue


def test_a_jobs_name_cannot_pass_for_its_state():
    said = (
        "JobId=7 JobName=x JobState=COMPLETED Reason=None\n   JobState=TIMEOUT Reason=TimeLimit Dependency=(null)\n"
        "   Requeue=0 Restarts=0 BatchFlag=1 Reboot=0 ExitCode=0:15\n   ReqNodeList=(null)\n   NodeList=n[1-2]\n"
    )
    assert jobs.from_scontrol(said) == JobState("TIMEOUT", "TimeLimit", "n[1-2]", 143)


def test_accounting():
    assert jobs.from_sacct("CANCELLED by 1000|0:0|None assigned\n") == JobState("CANCELLED", exit_code=0)


def test_the_id_is_found_among_a_sites_warnings():
    assert jobs.job_id("sbatch: 3 jobs are left to you\n41;west\n") == "41"


@pytest.mark.parametrize(
    ("said", "id", "fix"),
    [
        ("Invalid account or account/partition combination specified", "bad-input", "--team"),
        ("Invalid generic resource (gres) specification", "bad-input", "fewer GPUs"),
        ("Unable to contact slurm controller (connect failure)", "slurm-failed", "sbatch --wrap"),
    ],
)
def test_a_refusal_names_its_fix(said, id, fix):
    finding = jobs.refusal(f"sbatch: error: Batch job submission failed: {said}", "login").finding
    assert finding.id == id
    assert fix in finding.fix


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("bench-allreduce --nodes 4", "only with --launcher slurm"),
        ("bench-allreduce --launcher slurm --nodes 0", "from --nodes"),
        ("bench-allreduce --launcher slurm --image mine.sif", "absolute path"),
        ("bench-allreduce --launcher slurm", "--hosts"),
        ("export --out OUT", "needs --to"),
        ("export --to slurm --out OUT", "slurm-apptainer"),
        ("export --to kubernetes --out LICENSE", "is a file"),
        ("export --to kubernetes --out OUT --queue gpu", "only with Slurm"),
        ("export --to kubernetes --out OUT --image /a.sif", "--image"),
        ("export --to slurm-pyxis --out OUT --nodelist a", "only with --allocate"),
        ("export --to slurm-pyxis --out OUT --max-bytes 1G -- true", "the benchmark's"),
        ("export --to cdi --out OUT --nodes 2", "writes no job"),
    ],
)
def test_bad_flags_are_refused_and_nothing_is_written(tmp_path, line, said):
    words = [tmp_path / "out" if word == "OUT" else word for word in line.split()]
    finding = Controller(tmp_path / "home")(*words, status=2).finding("bad-input")
    assert said in f"{finding['evidence']} {finding['fix']}"
    assert not (tmp_path / "out").exists()


def test_the_logins_variables_count_only_where_railup_asks_for_nothing(tmp_path):
    write(tmp_path / "sbatch", '#!/bin/sh\necho "$@"; env | grep ^SBATCH_; tail -n 1\n')
    write(tmp_path / "scancel", "#!/bin/sh\n")
    script = batch.header(batch.Batch("a", partition="p", account="t", seconds=60, exclusive=True)) + "the end\n"
    names = ("ACCOUNT", "PARTITION", "TIMELIMIT", "JOB_NAME", "MEM_PER_CPU", "REQUEUE", "CLUSTERS", "QOS")
    env = {f"SBATCH_{name}": "x" for name in names} | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    command = ["sh", "-c", client._SUBMIT_TETHERED, "sh", script, *batch.sbatch(script)]
    assert subprocess.check_output(command, env=env, input="", text=True) == "--parsable\nSBATCH_QOS=x\nthe end\n"


@pytest.mark.parametrize(("option", "fix"), [("--clusters=gpu", "SLURM_CLUSTERS"), ("--array=1-3", "Leave it out")])
def test_a_job_that_could_not_be_followed_is_refused(option, fix):
    with pytest.raises(InputError) as raised:
        batch.sbatch(batch.header(batch.Batch("a", options=(option,))))
    assert fix in raised.value.finding.fix


@pytest.fixture
def last_login(tmp_path, monkeypatch):
    monkeypatch.setenv("RAILUP_HOME", str(tmp_path))
    (tmp_path / "site.yml").write_text("railup_slurm_account: old")
    known = state.KnownCluster("logins/default", hosts={"login01": state.KnownHost()})
    state.save_cluster(replace(known, vars=str(tmp_path / "site.yml")))


@pytest.mark.usefixtures("last_login")
def test_only_the_same_login_host_inherits_settings_and_only_while_they_exist(tmp_path):
    def account(hosts):
        return slurm_login._scope(Flags(hosts=hosts)).settings.get("railup_slurm_account")

    assert [account(hosts) for hosts in (None, "me@login01,gpu01", "other")] == ["old", "old", None]
    (tmp_path / "site.yml").unlink()
    assert account(None) is None


@pytest.mark.usefixtures("last_login")
def test_teardown_forgets_the_login_host(tmp_path):
    assert Controller(tmp_path)("teardown", "--check").finding("login-forgotten")
    assert slurm_login.remembered(Flags())
    done = Controller(tmp_path).text("teardown")
    assert (done.returncode, slurm_login.remembered(Flags())) == (0, None), done.stderr


def test_hosts_that_slurm_lists_as_nodes_are_the_ones_to_allocate():
    def output(*command):
        if command == ("sinfo", "--noheader", "--Node", "--format=%N"):
            return "gpu1\ngpu2\ngpu3\n"
        return "gpu1\ngpu3\n" if command[0] == "scontrol" else ""

    slurm, named = SimpleNamespace(output=output), ["login", "gpu1", "gpu3"]
    login = SimpleNamespace(slurm=slurm, settings=effective({}, {}), named=named, excluded=[])
    wanted = slurm_nodes.request(login, "bench", 60)
    assert (wanted.nodelist, wanted.nodes) == ("gpu1,gpu3", 2)
