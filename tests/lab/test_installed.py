"""The package, installed outside the checkout, runs the main job."""

import shutil
import subprocess
import sys

import pytest
from support.controller import ROOT, Controller


def run(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("source", ["wheel", pytest.param("git", marks=pytest.mark.slow)])
def test_the_installed_command_runs_the_main_job(cluster, tmp_path, source):
    copy = tmp_path / "checkout"
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, copy / name, follow_symlinks=False)
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, copy)
        package = next(tmp_path.glob("*.whl"))
    else:
        run("git", "init", "-q", cwd=copy)
        run("git", "add", ".", cwd=copy)
        run("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "Test", cwd=copy)
        package = f"git+file://{copy}"
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--quiet", "--no-compile", package)
    shutil.rmtree(copy)

    railup = Controller(tmp_path / "home", tmp_path / "venv/bin/railup", cwd=tmp_path)
    flags = ("--hosts", "n1,n2", "--ssh-config", cluster.ssh_config, "--cluster", source)
    answer = railup("provision", *flags, "--vars", cluster.settings(ssh_port=2299))
    assert answer.of_hosts("container") == {"n1": f"railup-{source}", "n2": f"railup-{source}"}
    assert railup("bench-allreduce", "--cluster", source, "--max-bytes", "1M")["verdict"] == "pass"
    railup("teardown", "--cluster", source)
    assert cluster.host("n1").docker("railup-default").is_running
