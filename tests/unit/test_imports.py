"""The import rules of .importlinter."""

import shutil
import subprocess
import sys

import pytest
from support.controller import ROOT


def lint(folder):
    program = "import sys; from importlinter.cli import lint_imports; sys.exit(lint_imports(no_cache=True))"
    return subprocess.run([sys.executable, "-c", program], cwd=folder, capture_output=True, text=True)


def test_the_package_keeps_the_rules():
    done = lint(ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("file", "line", "rule"),
    [
        ("plan/new.py", "import railup.flows", "railup.plan is not allowed to import railup.flows"),
        ("plan/new.py", "import subprocess", "railup.plan is not allowed to import subprocess"),
        ("flows/new.py", "import fabric", "Only remote knows Fabric and ansible-runner BROKEN"),
        ("new.py", "", "not listed as layers"),
    ],
)
def test_a_breach_is_named(tmp_path, file, line, rule):
    shutil.copytree(ROOT / "railup", tmp_path / "railup", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / ".importlinter", tmp_path)
    (tmp_path / "railup" / file).write_text(line)
    done = lint(tmp_path)
    assert (done.returncode, rule in done.stdout) == (1, True), done.stdout + done.stderr
