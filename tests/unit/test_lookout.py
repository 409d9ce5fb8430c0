"""What a flow makes of its look at the hosts before a launch."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from ansible_collections.railup.cluster.plugins.module_utils.probes import gpu_users
from railup.errors import Exit, RailupError
from railup.flows.bench import busy_gpus
from railup.flows.result import Result
from railup.flows.run import slurm_nodes
from railup.remote.outcome import Outcome

FREE = {"is_locked": True, "workloads": [], "processes": []}
CLAIMED = FREE | {"workloads": [{"id": "wl-1", "user": "ann"}]}
IN_USE = FREE | {"processes": [{"pid": 7, "program": "python3", "user": "bo"}]}
LOST = {"unreachable": True, "msg": "Connection timed out"}


def over(consenting=(), **answers):
    """Each host gives its answers in turn."""

    def member(host):
        connection = SimpleNamespace(name=host, call=lambda *_: answers[host].pop(0))
        return SimpleNamespace(name=host, settings={"railup_allow_busy": host in consenting}, connection=connection)

    return busy_gpus.over([member(host) for host in answers], "r")


def test_each_launch_has_its_own_look_and_every_busy_host_is_named():
    look = over(a=[FREE, CLAIMED], b=[FREE, FREE], c=[IN_USE])
    look(["a", "b"])
    with pytest.raises(busy_gpus.Busy) as busy:
        look(["a", "b", "c"])
    assert Result(findings=busy.value.findings).status == Exit.BLOCKED
    told = {finding.host: finding.evidence.partition(" by ")[2] for finding in busy.value.findings}
    assert told == {"a": "wl-1 of ann.", "c": "python3 (process 7 of bo)."}


def test_consent_counts_for_the_host_that_has_it():
    look = over(consenting=["a"], a=[CLAIMED], b=[CLAIMED])
    with pytest.raises(busy_gpus.Busy) as busy:
        look(["a", "b"])
    assert [finding.host for finding in busy.value.findings] == ["b"]


@pytest.mark.parametrize(
    ("answers", "blamed"),
    [
        ([LOST, LOST], ("a", "unreachable")),
        ([{"failed": True, "msg": "PermissionError"}] * 2, (None, "survey-failed")),
        ([FREE | {"is_locked": False}], (None, "lock-failed")),
    ],
)
def test_a_host_that_cannot_vouch_for_its_gpus_gets_no_launch(answers, blamed):
    look = over(a=[FREE, *answers])
    look(["a"])
    with pytest.raises(RailupError) as failure:
        look(["a"])
    assert (failure.value.finding.host, failure.value.finding.id) == blamed


def test_a_link_that_has_come_back_is_used():
    look = over(a=[FREE, LOST, CLAIMED])
    look(["a"])
    with pytest.raises(busy_gpus.Busy):
        look(["a"])


def test_a_slurm_node_is_asked_from_inside_the_job():
    users = []

    def run(command, seconds, stdin):
        """The program itself, on a node whose driver lists `users`."""
        driver = f"loader.add(sources); import {gpu_users.__name__} as probe; probe._users = lambda _: {users}"
        program = stdin.replace("\nloader.main(", f"\n{driver}\nloader.main(")
        return Outcome(0, subprocess.check_output([sys.executable, "-IS", "-"], input=program, text=True))

    allocation = SimpleNamespace(run=run, step_on=lambda _: [])
    look = slurm_nodes.look(allocation, {"railup_allow_busy": False}, "r")
    look(["gpu1"])
    users.append("1")
    with pytest.raises(busy_gpus.Busy, match="process 1 of"):
        look(["gpu1"])
    slurm_nodes.look(allocation, {"railup_allow_busy": True}, "r")(["gpu1"])
