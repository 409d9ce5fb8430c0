"""The types in railup/model say what the probes really write, and mypy holds the readers to them."""

import importlib
import inspect
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from pydantic import ValidationError
from support import servers, shapes, surveys
from support.amd_hosts import AmdTree
from support.sysroot import write_host

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import hardware, host
from railup import settings
from railup.cli.program import namespace
from railup.hardware import host_hardware
from railup.model.described import HardwareJson
from railup.model.hardware import HardwareSurvey
from railup.model.record import ClusterRecord
from railup.model.survey import Survey, SurveyResult
from railup.plan.members import record

TESTS = Path(__file__).parents[1]
SERVERS = ("azure_nd_h100", "aws_p4d", "h800_with_bonds", "h20_with_bonds", "dgx_spark", "mi300x")


def described_machines():
    """RAILUP_MACHINES adds folders of JSON files: each one machine's `files` and `links`, or cases as in hosts.json."""
    folders = filter(None, os.environ.get("RAILUP_MACHINES", "").split(os.pathsep))
    for path in [TESTS / "support/hosts.json", *(file for top in folders for file in sorted(Path(top).glob("*.json")))]:
        found = json.loads(path.read_text())
        for name, machine in ({"whole": found} if "files" in found else found).items():
            yield pytest.param(machine, id=f"{path.stem}-{name}")


def as_sent(answer):
    return json.loads(json.dumps(answer))


def check_copy(root):
    survey = shapes.check(
        as_sent(hardware.probe(Machine(str(root)), "/var/lib/railup/clusters/default")), HardwareSurvey
    )
    shapes.check(as_sent(host_hardware.build("h", survey, settings.effective({}, {})).as_json()), HardwareJson)
    shapes.check_vendors(survey)
    return survey


def test_this_machines_hardware_survey():
    assert check_copy("/")["network"]["links"]


def test_this_machines_whole_survey(tmp_path):
    (tmp_path / "cluster.json").write_text("{}")
    (tmp_path / "own.conf").write_text("NCCL_DEBUG=INFO\n")
    named = {str(tmp_path / "own.conf"): "conf", str(tmp_path): "file", "/dev/null": "mount"}
    survey = shapes.check(as_sent(host.survey(str(tmp_path), named)), SurveyResult[Survey])["survey"]
    shapes.check_vendors(survey)
    assert {entry["kind"] for entry in survey["site"].values()} == {"file", "folder", "other", None}
    assert "cluster.json" in survey["cluster"]["entries"]


@pytest.mark.parametrize("machine", list(described_machines()))
def test_a_described_machine(tmp_path, machine):
    if "files" not in machine:
        write_host(tmp_path, machine)
    for name, text in machine.get("files", {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    for name, target in machine.get("links", {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).symlink_to(target)
    survey = check_copy(tmp_path)
    assert survey["pci"] or survey["rdma"]["ports"]


@pytest.mark.parametrize("name", SERVERS)
def test_a_constructed_server(tmp_path, name):
    getattr(servers, name)(tmp_path)
    assert check_copy(tmp_path)["gpu"]["devices"]


def test_an_amd_host_with_pollara_cards(tmp_path):
    assert check_copy(AmdTree(tmp_path, "ionic").config().symbols(ionic_rdma="reg_dmabuf").root)["rdma"]["ports"]


def test_a_copy_with_no_files(tmp_path):
    assert check_copy(tmp_path)["pci"] == []


def test_the_record_of_the_first_release_and_of_this_one():
    shapes.check(json.loads((TESTS / "support/stored/first-cluster.json").read_text()), ClusterRecord)
    hosts = surveys.provisioned(surveys.fresh(1), surveys.fresh(2), surveys.fresh(3, ssh_port=2200))
    cluster = surveys.plan(*hosts).cluster.with_aside({"h2": "its fan", "h3": "its rail"})
    cluster = cluster.with_members({name: entry for name, entry in cluster.members.items() if name != "h3"})
    written = shapes.check(json.loads(cluster.shared_text() + record.own_text(hosts[0])), ClusterRecord)
    assert written.keys() == ClusterRecord.__annotations__.keys()


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda survey: survey["system"].pop("kernel"), "missing"),
        (lambda survey: survey["network"]["addresses"][0].update(mask=24), "extra_forbidden"),
        (lambda survey: survey["network"]["addresses"][0].update(prefix="24"), "int_type"),
        (lambda survey: survey["system"].update(uid=False), "int_type"),
    ],
)
def test_a_constructed_survey_that_no_probe_would_write_is_refused(spoil, complaint):
    spoilt = surveys.fresh()
    spoil(spoilt.survey)
    with pytest.raises(ValidationError, match=complaint):
        surveys.plan(spoilt)


def test_each_task_is_shown_by_a_function_that_takes_its_result():
    """The decorator names that function in a string, which mypy cannot follow."""
    for name, task in namespace.tasks.items():
        given = inspect.getclosurevars(task.body).nonlocals
        module, _, function = given["show"].partition(".")
        show = getattr(importlib.import_module(f"railup.cli.show.{module}"), function)
        assert given["body"].__annotations__["return"] == show.__annotations__["result"], name
        assert get_args(show.__annotations__["result"]), name


MISTAKES = {
    'facts.system["kernal"]': 'has no key "kernal"',
    'facts.survey["rdma"].get("port")': 'has no key "port"',
    '[card["numa"] for card in facts.pci("10de")]': 'has no key "numa"',
    'facts.survey["rdma"]["ports"][0]["pci"]["address"]': "is not indexable",  # a software device has no card
    'facts.survey["docker"]': 'has no key "docker"',  # it is only in the whole survey
    "facts.packages": 'has no attribute "packages"',
    'host.survey["docker"]["containers"][0]["label"]': 'has no key "label"',
    'host.fetched.get("fault")': 'has no key "fault"',
    'cluster.members["h1"]["adress"]': 'has no key "adress"',
}
READER = """\
from railup.plan.host import Host
from railup.plan.members.cluster import Cluster
from railup.stacks.facts import HardwareFacts
def read(facts: HardwareFacts, host: Host, cluster: Cluster) -> None:
    print(facts.system["kernel"], host.facts.packages, host.fetched.get("faults"), cluster.members["h1"]["address"])
"""


def test_mypy_sees_each_mistaken_key(tmp_path):
    pytest.importorskip("mypy")
    reader = tmp_path / "reader.py"
    reader.write_text(READER + "".join(f"    print({mistake})\n" for mistake in MISTAKES))
    done = subprocess.run([sys.executable, "-m", "mypy", reader], cwd=TESTS.parent, capture_output=True, text=True)
    errors = [line.split(":", 2)[1:] for line in done.stdout.splitlines() if ": error: " in line]
    assert [int(line) for line, _ in errors] == [READER.count("\n") + 1 + at for at in range(len(MISTAKES))], done
    for (_, said), complaint in zip(errors, MISTAKES.values(), strict=True):
        assert complaint in said
