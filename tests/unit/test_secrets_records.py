"""Hiding leaves a record's names and verdicts whole, and does not stop at the usual spellings."""

import shlex

import pytest
from support.records import bench, fabric, fleet, store

from railup import paths, secrecy, settings
from railup.findings import error
from railup.flows.report import report
from railup.flows.run.selection import Flags
from railup.remote.ansible import inventory
from railup.state import Run


@pytest.mark.parametrize("password", ["pass", "done", "default", "gpu01", "nccl", "bench"])
def test_a_password_that_is_a_word_of_the_records_changes_no_report(tmp_path, password):
    store("bench-allreduce", bench(fleet(3), 360), "02T09:00")
    store("check-fabric", fabric(fleet(3)), "02T09:10")
    plain = report(Flags(), [], "prometheus", tmp_path / "plain")
    (tmp_path / "vars.yml").write_text(f"railup_env: {{DB_PASSWORD: {password}}}")
    result = report(Flags(vars=str(tmp_path / "vars.yml")), [], "prometheus", tmp_path / "knowing")
    assert (result.data["verdict"], result.data["runs"]) == ("pass", plain.data["runs"])
    assert (tmp_path / "knowing").read_text() == (tmp_path / "plain").read_text()


def test_a_variable_that_repeats_a_hosts_or_the_clusters_name_does_not_hide_it(tmp_path):
    variables = {"HEAD": "gpu-node-01", "TEAM": "acme-prod", "SITE": "gpu-node", "DB_PASSWORD": "node"}
    (tmp_path / "hosts.ini").write_text("gpu-node-01\ngpu-node-02\n")
    settings.effective({}, {"railup_cluster": "acme-prod", "railup_env": variables})
    inventory.resolve([str(tmp_path / "hosts.ini")], ["gpu-node-01", "gpu-node-02"], None)

    good, fix = "gpu-node-01\ngpu-node-02\n", "Run `set-aside --cluster acme-prod --hosts gpu-node-01`."
    assert Run("task").keep("good-hosts.txt", good).read_text() == good
    assert error("a", None, "", fix).as_json()["fix"] == fix
    assert secrecy.redact("gpu-node-01 said node and gpu-node") == "gpu-node-01 said *** and ***"


@pytest.mark.parametrize(
    "command",
    [
        shlex.join(["sh", "-c", "HF_TOKEN='a CANARY' python train.py"]),
        shlex.join(["sh", "-c", "login --password 'CANARY' && true"]),
        *(f"{name}=CANARY true" for name in ("PUBLIC_API_TOKEN", "PUB_SUB_SECRET", "PER_USER_TOKEN", "PAD_PASSWORD")),
    ],
)
def test_a_commands_secret_is_not_recorded(command):
    Run("run").save({"command": command})
    [record] = paths.home().glob("runs/*/run.json")
    assert "CANARY" not in record.read_text()


def test_a_login_with_a_slash_does_not_pass_for_a_plain_url():
    secrecy.learn_variables({"STORE": "s3://me:CAN/ARY@bucket/data"})
    assert secrecy.redact("at s3://me:CAN/ARY@bucket/data") == "at ***"


def test_a_size_is_no_secret():
    secrecy.learn_variables({"TOKEN_BUDGET": "4096", "KEY_SIZE": "2048"})
    assert secrecy.redact("4096 2048 float sum") == "4096 2048 float sum"
