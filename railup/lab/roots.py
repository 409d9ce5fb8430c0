"""The lab's cached parts: its programs, the host root, the base image and the repositories."""

import hashlib
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from railup.errors import RailupError
from railup.lab.sandbox import PYTHON, Sandbox
from railup.plan.image.context import PACKAGES

SOURCE = Path(__file__).parent / "inside"
DEFAULT_MIRROR = "http://deb.debian.org/debian"


def program(sandbox: Sandbox, folder: Path, name: str, *arguments: str) -> list[str]:
    """Copy `inside/` into the folder, and return the command that runs one of its programs there.

    The lab's account may be unable to read the package. Each lab has its own copy, which it reads again at a reboot.
    """
    target = folder / "inside"
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(SOURCE, target, ignore=shutil.ignore_patterns("__pycache__"))
    for path in [target, *target.rglob("*")]:
        path.chmod(0o755)
    return ["env", "-C", str(folder.relative_to(sandbox.folder)), PYTHON, "-B", "-m", f"inside.{name}", *arguments]


def prepare(sandbox: Sandbox, kind: str, say: Callable[[str], None]) -> Path:
    """Return the folder of the roots, which is built if the cache lacks it."""
    inputs = [SOURCE / name for name in ("build.py", "common.py", "repositories.py")] + sorted(SOURCE.glob("files/*"))
    roots = sandbox.folder / "space" / f"roots-{_digest(inputs, *PACKAGES)}"
    if not (roots / "complete").exists():
        say("Building the lab's roots; they are cached for next time")
        sandbox.remove(roots)
        _build(sandbox, "build", roots, "complete", *PACKAGES)
    mark = f"complete-{_digest([SOURCE / 'build_vm.py'])}"
    if kind == "vm" and not (roots / mark).exists():
        say("Building the guests' disk; it is cached for next time")
        _build(sandbox, "build_vm", roots, mark)
    return roots


def _build(sandbox: Sandbox, name: str, roots: Path, mark: str, *arguments: str) -> None:
    log = sandbox.folder / "build.log"
    mirror = os.environ.get("RAILUP_LAB_MIRROR", DEFAULT_MIRROR)
    with log.open("w") as output:
        build = sandbox.start(program(sandbox, sandbox.folder, name, roots.name, mirror, mark, *arguments), output)
        try:
            build.wait()
        finally:
            build.kill()
    if build.returncode:
        last = "\n".join(log.read_text(errors="replace").splitlines()[-8:])
        raise RailupError(
            "lab-failed",
            f"The lab's roots could not be built:\n{last}",
            f"Check that {mirror} can be reached (RAILUP_LAB_MIRROR names another) and that 6 GB are free. Log: {log}",
        )


def _digest(files: list[Path], *words: str) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in files) + " ".join(words).encode()).hexdigest()[:12]
