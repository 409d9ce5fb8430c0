"""Vendors that a user brings: through each task, and where their stack is broken, clashes or is missing."""

import json
import shutil
import subprocess
import sys

import pytest
import yaml
from support import collectives, exports, surveys
from support.controller import Controller
from support.own_stacks import ADDRESSES, FILES, STACKS, stacks_in, write_tree
from support.snapshots import product
from support.sysroot import put

from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import hardware
from ansible_collections.railup.cluster.plugins.module_utils.probes import stacks as probes
from railup import settings, stacks
from railup.cli.complete import candidates
from railup.cli.program import namespace
from railup.errors import InputError, RailupError
from railup.remote import host_code
from railup.workloads.host import gpus


@pytest.fixture
def own():
    with stacks_in(STACKS):
        yield


@pytest.fixture
def edited(tmp_path):
    """The stacks, with one text in one file replaced."""
    folder = shutil.copytree(STACKS, tmp_path / "stacks", ignore=shutil.ignore_patterns("__pycache__"))

    def edit(file, old, new):
        text = (folder / file).read_text()
        assert old in text
        (folder / file).write_text(text.replace(old, new))
        return stacks_in(folder)

    edit.folder = folder
    return edit


def host_of(folder, number=1, drivers=True, **given):
    host, root = surveys.fresh(number, image_files=FILES, **given), write_tree(folder / f"h{number}", drivers)
    host.checksum_here = lambda path: FILES["accl_tests"]["sha256"]
    read = json.loads(json.dumps(hardware.probe(Machine(str(root)))))
    host.survey.update({key: read[key] for key in ("pci", "rdma", "vendors")}, gpu=read["gpu"] | {"holders": []})
    host.survey["system"]["modules"] = read["system"]["modules"]
    return host


def survey(root, **flags):
    answer = product.task("survey", sysroot=[str(root)], **flags)
    return answer["exit_status"], answer["json"]


def test_the_survey_finds_them_and_asks_their_probe(own, tmp_path):
    status, found = survey(write_tree(tmp_path / "a"))
    host = found["hosts"]["a"]
    assert (status, host["gpus"]["vendor"], host["gpus"]["model"], host["nic_stack"]) == (0, "acme", "Anvil", "zeta")
    assert [(gpu["uuid"], gpu["pci_address"]) for gpu in host["gpus"]["devices"]] == [
        ("AC-1", ADDRESSES[1]),
        ("AC-0", ADDRESSES[0]),
    ]
    assert (host["env"]["ACCL_MODE"], host["env"]["ZETA_QUEUES"], host["ceiling_busbw"]) == ("safe", "8", 100)

    put(tmp_path / "a", {"sys/module/acme/degrees": 95, f"sys/class/acme/{ADDRESSES[0]}/errors": 3})
    status, found = survey(tmp_path / "a")
    assert (status, {finding["id"] for finding in found["findings"]}) == (1, {"acme-hot", "gpu-memory-errors"})


def test_their_probe_travels_to_a_python_that_has_no_railup(own, tmp_path):
    script = host_code.script(host_code.name_of(hardware.main), {"named": {}})
    command = [sys.executable, "-IS", "-", write_tree(tmp_path)]
    done = subprocess.run(command, input=script, capture_output=True, text=True, cwd="/", check=True)
    assert json.loads(done.stdout)["vendors"]["acme"] == {"nodes": ["/dev/acme/gpu0", "/dev/acme/gpu1"], "degrees": 40}


def test_a_bare_host_gets_their_drivers(own, tmp_path):
    host = host_of(tmp_path, drivers=False, acme_release="2.5", zeta_mirror="https://mirror.example/zeta")
    assert surveys.plan(host).go
    assert host.steps["gpu_driver"]["job"]["stages"][-1] == ["acme-dkms=2.5"]
    assert [repository["uri"] for repository in host.steps["nic_driver"]["repositories"]] == [
        "https://mirror.example/zeta"
    ]


def test_the_image_has_their_stages_and_the_container_their_devices(own, tmp_path):
    host = host_of(tmp_path)
    assert surveys.plan(host).go
    dockerfile = host.steps["image"]["files"]["Dockerfile"]
    assert (
        dockerfile.index("step acme-sdk") < dockerfile.index("ibverbs-providers") < dockerfile.index("step zeta-verbs")
    )
    assert ("COPY files/accl-tests.c" in dockerfile, "Extra file" in dockerfile) == (True, False)
    flags = " ".join(host.steps["container"]["flags"])
    assert all(word in flags for word in ("--device=/dev/acme/control", "--device=/dev/acme/gpu1", "ACCL_MODE=safe"))


def test_the_benchmark_takes_their_engine(own, tmp_path):
    nodes = product.nodes([host_of(tmp_path, number) for number in (1, 2)])
    answer = collectives.bench(nodes, 96, alone={"h1": [370], "h2": [370]})
    assert (answer["verdict"], answer["engine"], answer["ranks"]) == ("pass", "accl", 4)
    assert {id for _, id in collectives.bench(nodes, 96, engine="nccl").errors} == {"no-gpu"}


def test_with_no_engine_the_benchmark_refuses(edited, tmp_path):
    with edited("acme/__init__.py", 'engine = "accl"', ""):
        answer = collectives.bench(product.nodes([host_of(tmp_path)]), 96)
    assert (answer["verdict"], answer.errors) == ("fail", {("h1", "gpus-untested")})


def test_a_workload_gets_a_free_gpu_and_no_other(own, tmp_path):
    put(write_tree(tmp_path), {f"sys/class/acme/{ADDRESSES[1]}/clients": 77})
    access = {"Devices": [{"PathOnHost": f"/dev/acme/{name}"} for name in ("control", "gpu0", "gpu1")]}
    found = gpus.find(Machine(str(tmp_path)), gpus.vendor_of(access))
    assert found == [(0, "AC-1", "/dev/acme/gpu0", ["77"]), (1, "AC-0", "/dev/acme/gpu1", [])]
    granted = gpus.access_to(found[1:], access)["Devices"]
    assert [device["PathOnHost"] for device in granted] == ["/dev/acme/control", "/dev/acme/gpu1"]
    assert probes.busy_pids(Machine(str(tmp_path))) == [77]

    shutil.rmtree(tmp_path / "sys/class/acme")
    with pytest.raises(Refusal, match="gives no GPU"):
        gpus.find(Machine(str(tmp_path)), "acme")


def test_jobs_ask_the_schedulers_for_their_resources(own, tmp_path):
    nodes = product.nodes([host_of(tmp_path, number) for number in (1, 2)])
    manifests = "".join(exports.manifests(nodes).values())
    assert all(text in manifests for text in ("acme.example/gpu: 2", "zeta.example/nic: 2", "acme.example/pytorch:2"))
    branch = "if $with_gpus && [ -e /dev/acme/control ]; then\n        flags+=(--bind=/dev/acme)\n    elif "
    assert all(text in exports.script("apptainer", nodes) for text in (branch, "zeta,zverbs", "--gpus-per-node=2"))
    queued = product.queued_script("apptainer")
    assert "if [ -e /dev/acme/control ]; then\nvendor=acme unsuited='pytorch-cuda" in queued
    subprocess.run(["bash", "-n"], input=queued, text=True, check=True)


def test_their_names_join_the_choices(own):
    given = {
        "gpu": "acme",
        "nic": "zeta",
        "nic_driver": "zeta-dkms",
        "image_gpu": "acme-sdk",
        "image_nic": "zeta-verbs",
    }
    given = {f"railup_{name}": value for name, value in given.items()}
    assert settings.checked(given, "here") == given
    assert candidates(namespace, "railup bench-allreduce --engine ac") == ["accl"]
    assert candidates(namespace, "railup render-image --nic z") == ["zeta-verbs"]


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("acme_release", "two", 'Make it a release like "1.0"'),
        ("acme_mode", "quick", "one of safe, fast"),
        ("acme_hottest", "warm", "a whole number"),
        ("zeta_mirror", "ftp://a", "an http or https address"),
        ("acme_mod", "fast", "railup_acme_mode"),
    ],
)
def test_their_settings_are_checked(own, name, value, said):
    with pytest.raises(InputError, match=said):
        settings.checked({f"railup_{name}": value}, "here")


def test_a_package_brings_one_by_its_entry_point(tmp_path, monkeypatch):
    shutil.copytree(STACKS / "acme", tmp_path / "railup_acme")
    about = {"METADATA": "Name: railup-acme\nVersion: 1", "entry_points.txt": "[railup.stacks]\nacme = railup_acme"}
    put(tmp_path / "railup_acme-1.dist-info", about)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("RAILUP_STACKS", str(STACKS / "zeta"))
    railup = Controller(tmp_path / "home")
    host = railup("survey", "--sysroot", write_tree(tmp_path / "a"))["hosts"]["a"]
    assert (host["gpus"]["devices"][0]["uuid"], host["nic_stack"]) == ("AC-1", "zeta")
    assert "acme-sdk, cuda, rocm, none" in " ".join(railup.text("render-image", "--help").stdout.split())

    (tmp_path / "railup_acme/__init__.py").write_text("import acme_sdk\n")
    said = railup.text("render-image", "--help")
    assert (said.returncode, "package railup-acme cannot be loaded" in " ".join(said.stderr.split())) == (2, True)


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("acme/__init__.py", "import re\n", "import acme_sdk\n", "No module named 'acme_sdk' (__init__.py, line 3)"),
        ("acme/__init__.py", "class Acme(", "class Acme((", "SyntaxError"),
        ("acme/__init__.py", "STACK = Acme()", "STACK = Acme", "must set STACK to an instance"),
        ("acme/__init__.py", "list_gpus =", "list_gpu =", "needs `list_gpus`"),
        ("acme/__init__.py", "def driver(", "def drivers(", "needs the method `driver`"),
        ("acme/__init__.py", "def access(", "def acess(", "needs the method `access`"),
        ("acme/__init__.py", '("/dev/acme/control",)', '"/dev/acme/control"', "needs `common_nodes`"),
        ("acme/__init__.py", '"acc0"', '"0xACC0"', "needs a `pci_vendor`"),
        ("acme/__init__.py", '"accl"', '"mpi"', "needs an `engine`"),
        ("acme/__init__.py", "image = AcmeImage()", "image = AcmeImage", "needs `image` to be an instance"),
        ("acme/__init__.py", 'name = module = "acme"', 'name = module = "none"', "needs a `name`"),
        ("acme/__init__.py", '"railup_acme_mode"', '"mode"', "has the setting mode"),
        ("acme/probe.py", "def read(", "def reed(", "needs the function `read`"),
        ("acme/probe.py", "TOP =", "import yaml\nTOP =", "imports yaml in its probe.py"),
        ("acme/probe.py", "TOP =", "(a := 1)\nTOP =", "only supported in Python 3.8"),
        ("zeta/__init__.py", "def vendor_driver(", "def other(", "needs the method `vendor_driver`"),
        ("acme/__init__.py", 'name = module = "acme"', 'name = module = "amd"', "has the name amd, and so does"),
        ("acme/__init__.py", '"acc0"', '"10de"', "has GPUs of the PCI vendor 10de"),
        ("acme/__init__.py", '"acme-sdk"', '"cuda"', "has the image stage cuda"),
        ("acme/__init__.py", '"/dev/acme/control"', '"/dev/kfd"', "has the device node /dev/kfd"),
        ("acme/__init__.py", '"railup_acme_mode"', '"railup_ssh_port"', "railup_ssh_port, and so does railup"),
        ("zeta/__init__.py", '"railup_zeta_mirror"', '"railup_acme_mode"', "has the setting railup_acme_mode"),
        ("zeta/__init__.py", '"2e7a"', '"15b3"', "has NICs of the PCI vendor 15b3"),
    ],
)
def test_one_that_is_broken_or_clashes_is_refused(edited, tmp_path, file, old, new, said):
    with edited(file, old, new):
        status, found = survey(write_tree(tmp_path / "a"))
    [finding] = found["findings"]
    assert (status, said in finding["evidence"]) == (2, True), finding
    assert str(edited.folder / file.partition("/")[0]) in finding["evidence"]


@pytest.mark.parametrize(("name", "said"), [("absent", "is not a folder"), ("a", "holds no stack")])
def test_a_folder_with_no_stack_is_refused(tmp_path, name, said):
    root = write_tree(tmp_path / "a")
    with stacks_in(tmp_path / name):
        status, found = survey(root)
    assert (status, said in found["findings"][0]["evidence"]) == (2, True)


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("acme/probe.py", "= {}, {}", "= 1 / 0", "acme fails in line 7: ZeroDivisionError"),
        ("acme/probe.py", '"users": users', '"user": users', "answers in another form"),
        ("acme/probe.py", "int(pid)", "pid", "answers in another form"),
        ("acme/__init__.py", '["degrees"]', '["heat"]', "fails: KeyError: 'heat' (__init__.py, line"),
        ("acme/__init__.py", '"acme_hottest")', '"acme_hot")', "reads railup_acme_hot, which is not a setting"),
    ],
)
def test_one_that_fails_at_work_is_named(edited, tmp_path, file, old, new, said):
    put(write_tree(tmp_path / "a"), {f"sys/class/acme/{ADDRESSES[0]}/clients": 5})
    with edited(file, old, new):
        status, found = survey(tmp_path / "a")
    [finding] = found["findings"]
    assert (status, finding["id"], said in finding["evidence"]) == (1, "stack-broken", True), finding


@pytest.mark.parametrize("given", [{}, {"gpu": "acme", "image_nic": "zeta-verbs", "acme_mode": "fast"}])
def test_a_controller_that_lacks_them_leaves_their_hosts_alone(tmp_path, given):
    with stacks_in(STACKS):
        [host] = surveys.provisioned(host_of(tmp_path, **given))
    record = host.survey["cluster"]["record"]
    stored = {f"railup_{name}": value for name, value in given.items()} | {"railup_required_stacks": ["acme", "zeta"]}
    assert json.loads(record)["settings"].items() >= stored.items()
    with stacks_in():
        for verb in ("provision", "use", "build-image"):
            planned = product.plan(verb, [surveys.again(host)])
            [finding] = [item for item in planned["hosts"]["h1"]["findings"] if item["severity"] == "error"]
            assert (planned["go"], finding["id"], "RAILUP_STACKS" in finding["fix"]) == (False, "stack-missing", True)
        assert product.plan("teardown", [surveys.again(host)])["go"]
        put(tmp_path / "h1", {"var/lib/railup/clusters/default/cluster.json": record})
        status, found = survey(tmp_path / "h1")
        assert (status, found["findings"][0]["id"]) == (1, "stack-missing")


@pytest.mark.parametrize(
    ("given", "required"),
    [
        ({}, None),
        ({"image_nic": "zeta-verbs"}, ["zeta"]),
        ({"repositories": {"zeta": {"suite": "a"}}}, ["zeta"]),
        ({"apps": {"a": {"gpu": "acme", "image": "a:1"}}}, ["acme"]),
    ],
)
def test_a_host_without_their_hardware_requires_only_those_that_its_settings_name(own, given, required):
    [host] = surveys.provisioned(surveys.fresh(**given))
    assert json.loads(host.survey["cluster"]["record"])["settings"].get("railup_required_stacks") == required


@pytest.mark.parametrize("given", [{"railup_gpu": "acme"}, {"railup_acme_mode": "a", "railup_required_stacks": "acme"}])
def test_settings_that_name_an_absent_one_say_how_to_add_it(given):
    with pytest.raises(RailupError, match="Name its folder in RAILUP_STACKS"):
        settings.checked(given, "here")


def test_a_playbook_checks_their_settings_and_names_a_broken_one(edited, tmp_path):
    """The role's own argument spec is validated too, as in a user's playbook. The run ends before it would connect."""

    def run():
        return Controller(tmp_path / "home").playbook("-i", "127.0.0.1,", tmp_path / "own.yml").stdout

    spec = yaml.safe_load((STACKS.parents[2] / "roles/gpu_driver/meta/argument_specs.yml").read_text())
    tasks = [
        {
            "validate_argument_spec": {"argument_spec": spec["argument_specs"]["main"]["options"]},
            "vars": {"railup_plan": {}},
        },
        {"railup.cluster.resolve": None},
    ]
    play = {"hosts": "all", "gather_facts": False, "vars": {"railup_gpu": "acme", "railup_acme_mode": "quick"}}
    (tmp_path / "own.yml").write_text(yaml.safe_dump([play | {"tasks": tasks}]))
    with stacks_in(STACKS):
        assert "cannot be 'quick'. Fix: Make it one of safe, fast" in run()
    with edited("acme/__init__.py", "list_gpus =", "list_gpu ="):
        assert "needs `list_gpus`" in run()


def test_a_folder_that_is_named_twice_counts_once():
    with stacks_in(STACKS, STACKS / "acme"):
        assert [stack.name for stack in stacks.added()] == ["acme", "zeta"]
