"""The types of the plan and of the settings say what is really made, and mypy holds the code to them."""

import json
import runpy
import subprocess
import sys
from typing import get_args
from unittest import mock

import pytest
from support import shapes
from support.controller import ROOT
from support.snapshots import cases
from support.snapshots.hosts import Hosts
from support.surveys import again, fleet, fresh, provisioned, with_bare_links
from support.yaml_types.parameters import of_function

from ansible_collections.railup.cluster.plugins.module_utils.consent import work
from railup import settings
from railup.errors import InputError
from railup.model.plan import PlanVerb, WholePlan
from railup.model.settings import GivenSettings, Settings
from railup.model.steps import Steps
from railup.model.steps.common import Harm
from railup.plan import checks
from railup.plan.outline import Context, Plan
from railup.plan.planners import planner_of
from railup.settings import run_settings

ARCHIVE = {"image": {"source": "host:/opt/image.tar", "sha256": "ab" * 32}}
# What the snapshots' settings do not bring about.
OTHER_SETTINGS = [
    {"image_sharing": "hosts"},
    {"image_sharing": "registry", "image_repository": "registry.example/node", "proxy": "http://proxy.example:3128"},
    {"image": "site/train:1", "image_files": ARCHIVE},
    {"container_flags": ["--cap-add=SYS_PTRACE"], "docker_daemon": {"registry-mirrors": ["https://m.example"]}},
]
MAPPINGS = {
    "railup_apps": {"a": "a:1", "b": {"gpu": "amd", "versions": {"1.0": "b:1"}}, "c": {"image": "c:1"}},
    "railup_env": {"A": "a", "B": 1, "C": True, "D": ["a", 2], "E": None},
    "railup_image_files": ARCHIVE,
    "railup_kubernetes_resources": {"cpu": 96, "memory": "512Gi"},
    "railup_package_overrides": {"dkms": ""},
    "railup_registry_logins": {"registry.example": {"user": "ci", "password": "not-a-real-one"}},
    "railup_repositories": {"docker": {"uri": "https://m.example", "suite": "jammy", "components": ["stable"]}},
    "railup_set_aside": {"h1": "It flaps."},
}
USER = """\
from railup.model.plan import WholePlan
from railup.plan.host import Host
from railup.plan.planners import planner_of
from railup.settings import run_settings


def use(host: Host, plan: WholePlan) -> None:
"""
# Each line as it should be, the slip that is put into it, and a part of what mypy then says.
SLIPS = [
    ('print(host.settings["railup_ssh_port"])', ("ssh_port", "sshport"), 'has no key "railup_sshport"'),
    ('print(host.facts.settings["railup_shm_gb"] + 1)', ("1", '"G"'), "Unsupported operand"),
    ('print(host.given.get("railup_proxy"))', ("proxy", "proxies"), 'has no key "railup_proxies"'),
    ('print(run_settings.of([host])["railup_batch"])', ("batch", "batches"), "No overload variant"),
    ('host.steps["image"]["pull"] = "debian:12"', ("pull", "pulls"), 'has no key "pulls"'),
    ('host.steps["listen"] = {"address": "", "ports": []}', (', "ports": []', ""), 'Missing key "ports"'),
    ('print(host.steps.get("docker"))', ("docker", "engine"), 'has no key "engine"'),
    ('print("leaves_as" not in host.steps)', ("leaves_as", "leaves"), 'has no key "leaves"'),
    ('host.sources["registries"].append("")', ("registries", "registry"), 'has no key "registry"'),
    ('host.change("gpu_driver", "")', ("gpu_driver", "gpu-driver"), "incompatible type"),
    ('print(plan["hosts"][""]["keygen"]["keys"])', ('"keys"', '"names"'), 'has no key "names"'),
    ('print(plan["cluster"]["generation"])', ("generation", "version"), 'has no key "version"'),
    ('planner_of("image.build")', ("image.build", "build"), "incompatible type"),
]


def test_every_plan_of_the_snapshots_has_its_type(tmp_path, monkeypatch):
    hosts, made, as_json = Hosts(tmp_path), [], Plan.as_json
    monkeypatch.setattr(Plan, "as_json", lambda plan: made.append(json.dumps(whole := as_json(plan))) or whole)
    for snapshot in (cases.provision, cases.verbs, cases.digests):
        list(snapshot(hosts, tmp_path))
    plans = [shapes.check(json.loads(text), WholePlan) for text in made]
    seen = {key for plan in plans for host in plan["hosts"].values() for key in host}
    assert Steps.__annotations__.keys() - seen == {"attempts", "node_on_host"}


@pytest.mark.parametrize("given", OTHER_SETTINGS)
def test_a_plan_with_other_settings_has_its_type(given):
    hosts = [again(host, **given) for host in fleet(2)]
    for host in hosts:
        host.listened = {"listener": {"token": "t", "high_port": 40000}}
    plan = shapes.check(json.loads(json.dumps(planner_of("provision")(hosts, Context()).as_json())), WholePlan)
    assert plan["go"]
    assert all(host["attempts"] for host in plan["hosts"].values())


@pytest.mark.parametrize("check", checks.CHECKS, ids=lambda check: check.name)
def test_a_checks_arguments_fit_its_function_on_the_host(check, tmp_path):
    hosts = [Hosts(tmp_path / str(number)).with_drivers("nvidia-mellanox", number=number) for number in (1, 2)]
    for host in map(with_bare_links, hosts):
        host.listened = {"listener": {"token": "t", "high_port": 40000}}
        host.given["railup_rail_subnets"] = ["10.101.0.0/24"]
    planner_of("provision")(hosts, Context())
    arguments, wanted = checks.with_logins(check.arguments(hosts[0]), {}), of_function(check.function)
    assert wanted.required <= arguments.keys() <= wanted.types.keys()
    for name, value in json.loads(json.dumps(arguments)).items():
        shapes.check(value, wanted.types[name])


def test_the_settings_types_are_current():
    tool = runpy.run_path(str(ROOT / "tools/settings_types.py"))
    assert tool["MODULE"].read_text() == tool["source"](), "Run: python tools/settings_types.py"


def test_the_defaults_and_the_checked_mappings_have_their_types():
    given = shapes.check(settings.checked(MAPPINGS, "here"), GivenSettings)
    shapes.check(settings.effective({}, {}), Settings)
    shapes.check(settings.effective({}, given), Settings)


def test_the_plan_names_the_harms_that_hosts_know():
    assert set(get_args(Harm)) == work.HARMS.keys()


@pytest.mark.parametrize("verb", get_args(PlanVerb))
def test_each_verb_has_the_planner_of_its_name(verb):
    assert planner_of(verb).__module__ == f"railup.plan.{verb}"


def test_rarer_planners_are_not_imported_at_first():
    code = "import sys, railup.plan.planners; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True).stdout.split()
    assert [verb for verb in get_args(PlanVerb) if f"railup.plan.{verb}" in loaded] == ["provision", "use"]


def test_a_hosts_settings_are_resolved_once_with_its_record(monkeypatch):
    (member,) = provisioned(fresh(ssh_port=2200))
    assert member.settings["railup_ssh_port"] == 2222
    monkeypatch.setattr(settings, "effective", resolve := mock.Mock(wraps=settings.effective))
    planner_of("provision")([member], Context()).as_json()
    assert member.settings["railup_ssh_port"] == 2200
    assert resolve.call_count == 1


def test_hosts_may_differ_in_a_setting_that_the_run_does_not_read():
    agreed = run_settings.of([fresh(name="h1", batch="1"), fresh(name="h2", batch="2")])
    assert agreed["railup_max_failed"] == 0
    with pytest.raises(InputError, match="differ in railup_batch"):
        agreed["railup_batch"]


def test_mypy_sees_each_slip(tmp_path):
    pytest.importorskip("mypy")
    lines = [text for right, slip, _ in SLIPS for text in (right, right.replace(*slip))]
    (user := tmp_path / "user.py").write_text(USER + "".join(f"    {line}\n" for line in lines))
    done = subprocess.run([sys.executable, "-m", "mypy", user], cwd=ROOT, capture_output=True, text=True)
    errors = [line.split(":", 2)[1:] for line in done.stdout.splitlines() if ": error: " in line]
    assert [lines[int(at) - USER.count("\n") - 1] for at, _ in errors] == lines[1::2], done.stdout
    for (_, said), (_, _, complaint) in zip(errors, SLIPS, strict=True):
        assert complaint in said
