"""The values of railup_env reach each host's ranks, through no command line. The shells are real."""

import os
import shlex
import subprocess
from dataclasses import replace

import pytest
from support.collectives import host, hosts

from railup.launch import mpirun, private_variables, torchrun
from railup.launch.launcher import ConnectedNode
from railup.prove.request import BenchRequest
from railup.remote.outcome import Outcome
from railup.slurm.allocation import Allocation
from railup.slurm.container import SlurmContainer, prelude
from railup.slurm.launcher import Srun

HARD = """CANARY it's "$HOME" $$;; `x` \\ é\""""
OWN = {"a": f"a {HARD}", "b": f"b {HARD}"}


def nodes():
    setup = "export APPTAINER_DOCKER_PASSWORD=CANARY"
    given = [host(name, env={"HF_TOKEN": value, "NCCL_X": "CANARY"}, slurm_setup=setup) for name, value in OWN.items()]
    return [*given, host("c")]


def seen(words, **variables):
    """What the words give the program after them."""
    lines = subprocess.check_output([*words, "env"], env={"PATH": os.environ["PATH"]} | variables, text=True)
    found = dict(line.split("=", 1) for line in lines.splitlines() if "=" in line)
    assert private_variables.VARIABLE not in found
    return found.get("HF_TOKEN"), found["NCCL_IB_HCA"][1]


WANTED = [(OWN["a"], "a"), (OWN["b"], "b"), (None, "c")]


def test_under_mpirun():
    fleet = nodes()
    [start] = mpirun.LAUNCHER.starts(BenchRequest().job_for(fleet), fleet, "mark").values()
    words = start.command
    assert "CANARY" not in shlex.join(words)
    assert words[words.index("-x") + 1] == private_variables.VARIABLE
    rank = words[words.index("-H") + 2 : words.index("timeout")]
    logins = [{}, *({"SSH_CONNECTION": f"10.0.0.1 40000 {node.address} 2222"} for node in fleet[1:])]
    assert [seen(rank, RAILUP_ENV=start.private, **login) for login in logins] == WANTED


def test_they_join_a_list_of_variables_that_the_user_gives_mpirun():
    fleet = hosts(env={"A": "b"}, mpirun_args="--mca mca_base_env_list C=d")
    [start] = mpirun.LAUNCHER.starts(BenchRequest().job_for(fleet), fleet, "mark").values()
    assert ("C=d;RAILUP_ENV" in start.command, "-x" in start.command) == (True, False)


def test_under_torchrun():
    fleet = nodes()
    starts = torchrun.LAUNCHER.starts(BenchRequest(launcher="torchrun").job_for(fleet), fleet, "mark").values()
    assert "CANARY" not in shlex.join(word for start in starts for word in start.command)
    given = [{"RAILUP_ENV": start.private} if start.private else {} for start in starts]
    lines = [start.command[: start.command.index("python3")] for start in starts]
    assert [seen(line, **own) for line, own in zip(lines, given, strict=True)] == WANTED


@pytest.mark.parametrize("here", range(3))
def test_under_srun(here):
    class Login:
        def run(self, command, seconds, on_line, stdin, variables):
            self.command, self.variables = command, variables

    fleet, login = nodes(), Login()
    fleet[here] = replace(fleet[here], hostname=os.uname()[1].partition(".")[0])
    launcher = Srun(Allocation(login, "7", ["a", "b", "c"], 60), SlurmContainer("/a.sif", fleet[0].settings))
    job = BenchRequest(launcher="slurm").job_for(fleet)
    launcher.launch(None, launcher.starts(job, fleet, "mark")["a"], job, "mark", print)
    assert "CANARY" not in shlex.join(login.command)
    rank = login.command[login.command.index("env") :]
    rank = ["RAILUP_COMMAND=exec env" if word.startswith("RAILUP_COMMAND=") else word for word in rank]
    assert seen(rank, **login.variables) == WANTED[here]


def test_an_exported_job_keeps_its_variables_off_sruns_line():
    box = SlurmContainer("/a.sif", host("a").settings, env={"HF_TOKEN": f"{HARD}\n", "NCCL_IB_HCA": "=a_0:1"})
    script = f'{prelude(box)}\necho "${{entry[@]}}" >&2; "${{entry[@]}}" printenv HF_TOKEN NCCL_IB_HCA'
    done = subprocess.run(["bash"], input=script, capture_output=True, text=True)
    assert (done.stdout, "CANARY" in done.stderr) == (f"{HARD}\n\n=a_0:1\n", False)


def test_they_come_on_standard_input_even_after_a_password():
    class Shell:
        def run(self, command, seconds, on_line, sent):
            assert "CANARY" not in shlex.join(command)
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
                process.stdin.write(f"a password that sudo did not ask for\n{sent}")
                process.stdin.flush()
                return Outcome(process.wait(), process.stdout.read())

    fleet = nodes()
    job = BenchRequest(launcher="torchrun").job_for(fleet)
    start = torchrun.LAUNCHER.starts(job, fleet, "mark")["b"]
    start = replace(start, command=[*start.command[: start.command.index("python3")], "printenv", "HF_TOKEN"])
    connected = ConnectedNode(fleet[1], Shell(), lambda *words: list(words))
    assert torchrun.LAUNCHER.launch(connected, start, job, "mark", print) == Outcome(0, f"{OWN['b']}\n")


def test_a_rank_does_not_start_without_them():
    done = subprocess.run(
        [*private_variables.APPLY, "echo", "ran"], env={"PATH": os.environ["PATH"]}, capture_output=True
    )
    assert (done.stdout, b"RAILUP_ENV: did not reach the container" in done.stderr) == (b"", True)


@pytest.mark.parametrize("launcher", [mpirun.LAUNCHER, torchrun.LAUNCHER])
def test_without_railup_env_the_line_that_is_shown_is_the_one_that_runs(launcher):
    fleet = hosts()
    job = BenchRequest(launcher=launcher.name).job_for(fleet)
    starts = launcher.starts(job, fleet, "mark")
    assert {name: start.command for name, start in starts.items()} == launcher.commands(job, fleet, "mark")
