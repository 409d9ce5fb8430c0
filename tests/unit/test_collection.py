"""What ansible-galaxy makes of the checkout, and what Ansible's own tools say of the result."""

import json
import re
import shutil
import subprocess
from importlib import metadata

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from support import collection, pythons
from support.collection import Project
from support.controller import ROOT
from support.repositories import run
from support.yaml_types.parameters import STEPS, of_function

from railup import settings
from railup.errors import InputError
from railup.remote.ansible.plugin import options_of
from railup.settings.given import given_to

PYPROJECT = pythons.tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
VERSION = PYPROJECT["version"]
TOP = {
    *("MANIFEST.json", "FILES.json", "README.md", "CHANGELOG.md", "LICENSE"),
    *("docs", "examples", "meta", "playbooks", "plugins", "railup", "roles"),
}
ROLES = sorted(folder.name for folder in (ROOT / "roles").iterdir())
TASKS = sorted({file.stem for kind in ("action", "modules") for file in ROOT.glob(f"plugins/{kind}/[a-z]*.py")})
# Its ssh ends at once, so nothing is ever sent.
NOWHERE = "gpu01.invalid ansible_ssh_common_args=-oProxyCommand=false\n"


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("build")).build()


@pytest.fixture(scope="module")
def installed(tmp_path_factory, tarball):
    return Project(tmp_path_factory.mktemp("project")).install(tarball)


def files_of(project):
    paths = [path for path in project.collection.rglob("*") if "__pycache__" not in path.parts]
    assert [path for path in paths if path.is_symlink()] == []
    return {str(path.relative_to(project.collection)) for path in paths}


def play(project, entries, status, hosts=NOWHERE, flags=(), **environment):
    """What Ansible printed, on one line."""
    (project.folder / "hosts.ini").write_text(hosts)
    plays = entries if "import_playbook" in entries else {"hosts": "all", "gather_facts": False} | entries
    (project.folder / "play.yml").write_text(yaml.safe_dump([plays]))
    done = project("ansible-playbook", "-i", "hosts.ini", "play.yml", *flags, status=status, **environment)
    return " ".join(done.stdout.split())


def test_the_tarball_installs_real_files_under_the_packages_version(installed):
    assert {name.partition("/")[0] for name in files_of(installed)} == TOP
    listed = json.loads(installed("ansible-galaxy", "collection", "list", "--format=json").stdout)
    assert listed[str(installed.collection.parents[1])] == {"railup.cluster": {"version": VERSION}}


def test_the_copy_in_the_package_does_not_pass_for_an_installed_collection(tarball, tmp_path):
    """If it did, ansible-galaxy would install nothing wherever pip has installed railup."""
    project = Project(tmp_path)
    project.environment |= {"ANSIBLE_COLLECTIONS_SCAN_SYS_PATH": "true", "PYTHONPATH": str(ROOT)}
    assert (project.install(tarball).collection / "MANIFEST.json").exists()
    of_package = yaml.safe_load((ROOT / "ansible_collections/railup/cluster/galaxy.yml").read_text())
    assert of_package["version"] == f"{VERSION}-pip"


def test_a_git_url_installs_the_same(installed, tmp_path):
    source = tmp_path / "source"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name, follow_symlinks=False)
    run("git", "init", "-q", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Test", cwd=source)
    assert files_of(Project(tmp_path).install(f"git+file://{source}")) == files_of(installed)


def test_the_declared_needs_have_the_packages_versions():
    of_package = {need.name: need for need in map(Requirement, PYPROJECT["dependencies"])}
    declared = [Requirement(line) for line in (ROOT / "meta/requirements.txt").read_text().splitlines()[1:]]
    assert declared == [of_package[need.name] for need in declared]
    runtime = yaml.safe_load((ROOT / "meta/runtime.yml").read_text())
    assert SpecifierSet(runtime["requires_ansible"]) == of_package["ansible-core"].specifier


def test_ansible_doc_describes_every_module(installed):
    done = installed("ansible-doc", "--json", *(f"railup.cluster.{name}" for name in TASKS))
    pages = {name.rpartition(".")[2]: page["doc"] for name, page in json.loads(done.stdout).items()}
    assert (sorted(pages), done.stderr) == (TASKS, "")
    for name, page in pages.items():
        assert all([page["short_description"], page["description"]]), name
        assert all(option["description"] for option in page["options"].values()), name


def test_ansible_doc_describes_every_role(installed):
    done = installed("ansible-doc", "--type=role", "--json", *(f"railup.cluster.{name}" for name in ROLES))
    pages = {name.rpartition(".")[2]: page["entry_points"]["main"] for name, page in json.loads(done.stdout).items()}
    warnings = [line for line in done.stderr.splitlines() if "/ansible/_internal/" not in line]  # 2.22 has its own
    assert (sorted(pages), warnings) == (ROLES, [])
    assert [name for name, page in pages.items() if not (page["short_description"] and page.get("description"))] == []
    for name, page in pages.items():  # Galaxy reads only this file
        on_galaxy = yaml.safe_load((installed.collection / "roles" / name / "meta/main.yml").read_text())["galaxy_info"]
        assert on_galaxy["description"] == page["short_description"]


@pytest.mark.parametrize("step", sorted(file.stem for file in ROOT.glob("plugins/module_utils/steps/[a-z]*.py")))
def test_a_step_documents_what_it_takes(step):
    """Its action adds `login`, `token` and `diff`."""
    options, taken = options_of(step), of_function(STEPS.format(step))
    assert options.keys() == taken.types.keys() - {"login", "token", "diff"}
    assert {name for name, option in options.items() if option.get("required")} == taken.required


def test_every_module_refuses_wrong_arguments(installed):
    actions = [file.stem for file in ROOT.glob("plugins/action/[a-z]*.py") if file.stem != "reboot"]
    needed = {"str": "a", "list": [], "dict": {}, "bool": True}
    wrong = {f"{name} surplus": (name, {"surplus": 1}, "surplus") for name in actions}
    for name, given, _ in wrong.values():
        required = {key: option for key, option in options_of(name).items() if option.get("required")}
        given |= {key: option.get("choices", [needed[option["type"]]])[0] for key, option in required.items()}
    wrong |= {
        "missing": ("work_check", {}, "missing required arguments: guards"),
        "choice": ("image_transfer", {"verb": "pul", "image": "a"}, "must be one of: pull, push, load, name"),
        "type": ("lock", {"last_play": "soon"}, "unable to convert to bool"),
    }
    tasks = []
    for title, (name, given, said) in wrong.items():
        tasks += [
            {"name": title, f"railup.cluster.{name}": given, "register": "result", "ignore_errors": True},
            {"ansible.builtin.assert": {"that": ["result is failed", f"{said!r} in result.msg"]}},
        ]
    assert f"ignored={len(wrong)}" in play(installed, {"tasks": tasks}, status=0)


ENTRIES = [
    {"import_playbook": "railup.cluster.provision"},
    {"roles": ["railup.cluster.docker"]},
    {"roles": ["railup.cluster.benchmark"]},
    {"roles": ["railup.cluster.accept"]},
    {"roles": ["railup.cluster.facts"]},
]


@pytest.mark.parametrize("entry", ENTRIES, ids=str)
def test_the_first_task_names_a_railup_of_another_version(installed, tmp_path, entry):
    (tmp_path / "railup-0.0.9.dist-info").mkdir()
    (tmp_path / "railup-0.0.9.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: railup\nVersion: 0.0.9\n")
    said = play(installed, entry, status=2, PYTHONPATH=str(tmp_path))
    assert f"The controller has railup 0.0.9, and this is railup.cluster {VERSION}." in said
    assert f"Install railup {VERSION} with `{installed.programs}/python" in said


def test_the_first_task_names_a_package_that_is_too_old(installed, tmp_path):
    (tmp_path / "fabric-2.7.dist-info").mkdir()
    (tmp_path / "fabric-2.7.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: fabric\nVersion: 2.7\n")
    assert "lacks: fabric<4,>=3.2 (it has 2.7)." in play(installed, ENTRIES[2], status=2, PYTHONPATH=str(tmp_path))


@pytest.mark.slow
@pytest.mark.parametrize("version", pythons.CONTROLLERS)
def test_the_first_task_tells_a_bare_controller_what_to_install(tarball, tmp_path, version):
    project = Project(tmp_path, collection.controller(version, with_needs=False)).install(tarball)
    for entry in ENTRIES:
        said = play(project, entry, status=2)
        assert "lacks: fabric<4,>=3.2; invoke<3,>=2.2" in said
        assert f" -m pip install -r {project.collection}/meta/requirements.txt`" in said


def test_the_installed_collection_runs_its_own_code(installed):
    """Also beside a railup of the same version, as this environment has one."""
    assert metadata.version("railup") == VERSION
    program = (
        "import sys; from ansible.plugins.loader import init_plugin_loader; init_plugin_loader(); path = sys.path[:]\n"
        "import ansible_collections.railup.cluster.plugins.action.facts, railup.paths\n"
        "print(railup.paths.IMPORT_ROOT, railup.paths.COLLECTION, path == sys.path)"
    )
    assert installed("python", "-c", program).stdout.split() == [*[str(installed.collection)] * 2, "True"]


def test_a_host_that_is_out_of_reach_fails_the_verdict(installed):
    role = {"ansible.builtin.import_role": {"name": "railup.cluster.benchmark"}}
    told = "GOT {{ railup_benchmark.verdict }} {{ railup_benchmark.findings | map(attribute='id') | join }}"
    tasks = [{"block": [role], "rescue": [{"ansible.builtin.debug": {"msg": told}}]}]
    assert "GOT fail unreachable" in play(installed, {"tasks": tasks}, status=0)
    record = max(installed.folder.glob("home/runs/*-bench-allreduce-*/run.json"))
    assert json.loads(record.read_text())["result"]["verdict"] == "fail"


@pytest.mark.parametrize("order", ["inventory", "reverse_sorted"])
def test_the_benchmark_measures_the_hosts_that_get_the_role(installed, order):
    """The play's first host is not among them."""
    hosts = "".join(NOWHERE.replace("gpu01", name) for name in ("nfs01", "gpu01", "gpu02"))
    role = {"role": "railup.cluster.benchmark", "when": "'gpu' in inventory_hostname"}
    said = play(installed, {"order": order, "roles": [role]}, status=2, hosts=hosts, flags=["--tags=benchmark"])
    assert "Verdict: FAIL." in said
    assert set(re.findall(r"(\w+)\.invalid: [^{]*?Fix:", said.partition("Verdict: FAIL.")[2])) == {"gpu01", "gpu02"}


def test_the_acceptance_rejects_a_host_that_is_out_of_reach(installed, tmp_path):
    entry = {"vars": {"railup_accept_out": str(tmp_path / "page.html")}, "roles": ["railup.cluster.accept"]}
    assert "Verdict: FAIL (0 of 1 hosts accepted)" in play(installed, entry, status=2)
    assert "No host could be read." in (tmp_path / "page.html").read_text()


def test_the_keyword_check_mode_skips_the_benchmark(installed):
    tasks = [{"ansible.builtin.assert": {"that": "railup_benchmark is skipped"}}]
    entries = {"check_mode": True, "roles": ["railup.cluster.benchmark"], "tasks": tasks}
    assert "All assertions passed" in play(installed, entries, status=0)


def test_the_benchmarks_variables_are_the_roles_alone():
    assert given_to("a", {"railup_benchmark_max_bytes": "1M", "railup_retests": 2}, {}) == {"railup_retests": 2}
    with pytest.raises(InputError, match="Did you mean railup_benchmark_max_bytes"):
        given_to("a", {"railup_benchmark_maxbytes": "1M"}, {})
    with pytest.raises(InputError, match="has a flag for it"):
        settings.checked({"railup_benchmark_max_bytes": "1M"}, "in vars.yml")
    of_role = settings.role_specs()["benchmark"].options
    assert of_role == {f"railup_benchmark_{name}": option for name, option in options_of("bench_allreduce").items()}


def test_the_guide_shows_the_examples_as_they_are():
    guide = (ROOT / "docs/collection.md").read_text()
    for name in ("site.yml", "requirements.yml", "templates/nccl.sh.j2", "inventory/group_vars/gpu.yml"):
        assert (ROOT / "examples" / name).read_text().removeprefix("---\n") in guide, name


@pytest.mark.slow
def test_galaxy_importer_accepts_the_tarball(tarball, tmp_path):
    """Its ansible-lint has a time limit that a busy machine exceeds, and `./dev test` runs that anyway."""
    (tmp_path / "importer.cfg").write_text("[galaxy-importer]\nRUN_ANSIBLE_LINT = False\n")
    judge = Project(tmp_path, collection.judges())
    done = judge("python", "-m", "galaxy_importer.main", tarball, GALAXY_IMPORTER_CONFIG="importer.cfg")
    assert "Importer processing completed successfully" in done.stdout
    assert [line for line in done.stdout.splitlines() if line.startswith(("WARNING", "ERROR"))] == []


@pytest.mark.slow
def test_ansible_builder_finds_the_needs(installed):
    command = [collection.judges() / "ansible-builder", "introspect", installed.folder / "collections"]
    found = yaml.safe_load(subprocess.check_output(command, text=True).partition("---")[2])
    assert [Requirement(line.partition("#")[0]).name for line in found["python"]] == [
        *("fabric", "invoke", "typing-extensions")
    ]
    assert [line.split()[0] for line in found["system"]] == ["openssh-client", "openssh-clients"]


@pytest.mark.slow
def test_ansible_builder_takes_the_examples_definition(tarball, tmp_path):
    for file in (tarball, ROOT / "examples/requirements.yml", ROOT / "examples/execution-environment.yml"):
        shutil.copy(file, tmp_path)
    Project(tmp_path, collection.judges())("ansible-builder", "create")
    image = Project(tmp_path / "context/_build")  # where the Containerfile has ansible-galaxy run
    image("ansible-galaxy", "collection", "install", "-r", "requirements.yml")
    assert (image.collection / "meta/execution-environment.yml").exists()
