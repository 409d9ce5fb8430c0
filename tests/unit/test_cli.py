import runpy
import sys

import pytest
from support.controller import ROOT, Controller

from railup import settings
from railup.cli.program import namespace
from railup.errors import RailupError
from railup.lab import sandbox


@pytest.fixture
def railup(tmp_path):
    return Controller(tmp_path / "home")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["provision"], "--hosts or --inventory"),
        (["provision", "--hosts", ""], "names no host"),
        (["provision", "--hosts", "a", "--max-failed", "some"], "whole number"),
        (["provision", "--hosts", "a", "--vars", "absent.yml"], "does not exist"),
        (["provision", "--inventory", "LICENSE"], "cannot read the inventory"),
        (["provision", "--hosts", "a", "--", "x"], "after `--`"),
        (["lab-down", "--dry"], "no dry run"),
        (["bench-allreduce", "--collective", "sum"], "--collective"),
        (["bench-allreduce", "--min-busbw", "400Gb/s"], "gigabytes"),
        (["bench-allreduce", "--engine", "mpi", "--launcher", "torchrun"], "does not start"),
        (["bench-allreduce", "--min-bytes", "2M", "--max-bytes", "1M"], "is above"),
        (["bench-allreduce", "--engine", "other"], "--engine"),
        (["lab-up", "--nodes", "0"], "whole number"),
        (["lab-down", "--name", "../x"], "--name"),
    ],
)
def test_bad_input_is_refused_with_a_cause_and_a_fix(railup, arguments, said):
    finding = railup(*arguments, status=2).finding("bad-input")
    assert said in f"{finding['evidence']} {finding['fix']}"
    assert not (railup.home / "clusters").exists()


@pytest.mark.parametrize("task", ["bench-allreduce", "check-fabric"])
def test_a_refused_benchmark_says_so_and_still_has_a_verdict(railup, task):
    answer = railup(task, status=2)
    assert (answer["status"], answer["verdict"]) == ("refused", "fail")


def test_an_unknown_setting_in_an_inventory_is_refused_before_any_connection(railup, tmp_path):
    (tmp_path / "hosts.ini").write_text("a ansible_host=127.0.0.1 ansible_port=1 railup_image_bas=x\n")
    answer = railup("provision", "--inventory", tmp_path / "hosts.ini", status=2)
    assert "Did you mean railup_image_base" in answer.finding("bad-input")["fix"]
    assert "Connecting" not in answer.stderr


def test_every_flag_has_help_and_no_short_form():
    arguments = [argument for task in namespace.tasks.values() for argument in task.get_arguments()]
    assert arguments
    assert all(argument.help and len(argument.names) == 1 for argument in arguments)


def test_every_role_has_specs_and_a_readme():
    for role in (ROOT / "roles").iterdir():
        assert (role / "meta/argument_specs.yml").exists()
        assert (role / "README.md").exists()


def test_the_settings_reference_is_current():
    tool = runpy.run_path(str(ROOT / "tools/settings_reference.py"))
    page = tool["PAGE"].read_text()
    assert page == tool["page"](), "Run: python tools/settings_reference.py"
    assert [name for name in settings.catalogue() if f"\n| `{name}` |" not in page] == []


def test_the_lab_says_why_it_cannot_run(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(RailupError, match=r"needs Linux.*virtual machine"):
        sandbox.Sandbox.open(tmp_path)
