"""A check that is added to a copy of railup, in one place, runs in the task and in Ansible's own playbook."""

import re
import shutil

import pytest
from support.controller import PROGRAMS, ROOT, Controller, finish

ON_HOST = """
import os


def read(path):
    return {"is_there": os.path.exists(path), "uid": os.getuid()}
"""
DECLARED = """
def _judge_mark(host, answer):
    if answer["is_there"]:
        host.fault("marked", f"User {answer['uid']} sees the mark.", "Remove it.")


CHECKS.append(Check("mark", "Read the mark", "preflight", "acme.mark:read", lambda _: {"path": "/root/x"}, _judge_mark))
"""


@pytest.fixture
def start(cluster, tmp_path):
    """Starts a program of a copy that has the check. Its host code lies outside railup."""
    copy = tmp_path / "copy"
    for folder in ("railup", "ansible_collections"):
        shutil.copytree(ROOT / folder, copy / folder)
    shutil.copy(ROOT / "tasks.py", copy)
    (copy / "acme").mkdir()
    (copy / "acme/mark.py").write_text(ON_HOST)
    with (copy / "railup/plan/checks.py").open("a") as file:
        file.write(DECLARED)
    controller = Controller(tmp_path / "home", cwd=copy)
    paths = {"PYTHONPATH": str(copy), "ANSIBLE_COLLECTIONS_PATH": str(copy)}
    yield lambda program, *arguments: controller.start(*arguments, program=PROGRAMS / program, **paths)
    cluster.sh("n2", "rm -f /root/x")


def test_an_added_check_runs_as_root_in_the_task_and_in_the_playbook(cluster, start):
    def task(*flags, status=0):
        return finish(start("invoke", "provision", "--json", "--inventory", cluster.inventory, *flags), status)

    def playbook(*flags):
        process = start("ansible-playbook", "-i", cluster.inventory, *flags, "railup.cluster.provision")
        return process.communicate(timeout=600)[0], process.returncode

    steps = re.findall(r"^n1: (.*): ok", task().stderr, re.M)
    said, status = playbook()
    assert status == 0, said
    ran = [
        title
        for title, text in re.findall(r"^TASK \[[\w.]+ : (.*)\] \*+\n((?:.+\n)*)", said, re.M)
        if "ok: [n1]" in text
    ]
    assert [title for title in ran if title in steps] == steps
    assert steps[-2:] == ["Read the mark", "Log in to the members' containers"]

    cluster.sh("n2", "touch /root/x")
    assert task(status=1).errors == {("n2", "marked")}
    said, status = playbook("--check")
    assert status != 0
    assert re.findall(r"^fatal: \[(\w+)\].*User 0 sees the mark", said, re.M) == ["n2"]
