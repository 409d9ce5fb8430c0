"""The folders of builds that run in the background. Each has a file that its process keeps locked."""

import fcntl
import os
import re
import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Dict, List, Optional, Tuple

if TYPE_CHECKING:
    from railup.model.steps.image import StagedFile

TOP = Path("/var/cache/railup-build")
PREFETCH = TOP / "prefetch"
PREFETCH_LOCK, PREFETCH_PULL_LOCK = PREFETCH / "lock", PREFETCH / "pull-lock"
PORTLESS = re.compile(r"^(http://(?:.*@)?(?:[^:/@]+|\[.*\]))/?$")  # curl and git would try port 1080


def folder_of(tag: str) -> Path:
    return TOP / tag.rpartition(":")[2]


def claim(file: Path) -> Optional[int]:
    """A descriptor that holds the lock, unless another process has it."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = os.open(str(file), os.O_CREAT | os.O_RDWR, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return None
    return lock


def is_held(file: Path) -> bool:
    try:
        _pass_through(file, fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def wait_for(file: Path) -> None:
    _pass_through(file, 0)


def _pass_through(file: Path, flags: int) -> None:
    if file.exists():
        with file.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | flags)


def write_context(folder: Path, files: Dict[str, str], staged: List["StagedFile"]) -> None:
    """The context is the texts in `files`, and under `files/` the host's own that are `staged`."""
    shutil.rmtree(str(folder / "context"), ignore_errors=True)
    (folder / "context/files").mkdir(parents=True)
    for name, text in files.items():
        (folder / "context" / name).write_text(text, encoding="utf-8")
        (folder / "context" / name).chmod(0o755 if text.startswith("#!") else 0o644)
    for file in staged:
        shutil.copyfile(file["source"], str(folder / "context/files" / file["name"]))


def command(proxy: Dict[str, str]) -> Tuple[List[str], Dict[str, str]]:
    """The start of the command line, and its environment. The proxy's address is only in the environment."""
    proxy = {name: PORTLESS.sub(r"\1:80", value) for name, value in proxy.items()}
    words = ["docker", "build", "--network=host", "--force-rm", *("--build-arg=" + name for name in proxy)]
    return words, dict(os.environ, BUILDKIT_PROGRESS="plain", **proxy)
