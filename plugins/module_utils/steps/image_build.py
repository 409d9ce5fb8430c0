"""Build an image in a process that outlives the connection, and follow it.

community.docker's modules need either buildx or the classic builder; an adopted engine may have only one.
"""

import os
import re
import subprocess
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any, Dict, List, Tuple

from ..containers import builds
from ..containers.builds import PREFETCH, PREFETCH_LOCK
from ..containers.engine import LONG_SECONDS

if TYPE_CHECKING:
    from railup.model.steps.image import StagedFile

# $0 is the prefetch's lock. A prefetch is filling the cache for this build, so it goes first.
BUILD = """
[ ! -e "$0" ] || flock --shared "$0" true
"$@" context >log 2>&1; status=$?; rm -rf context; echo $status >status
"""
STEP = re.compile(r"^(?:#\d+ [\d.]+ )?==> (.+)$")
# BuildKit's prefix, and what either builder adds after a failing step's own output.
PREFIX = re.compile(r"^#\d+ (?:[\d.]+ )?|\x1b\[[\d;]*m")
AFTERWORD = re.compile(r"^(#\d+ ERROR: process|Removing intermediate container| ---> Removed|The command ')")
LEAST_SECONDS, MOST_SECONDS, LAST_LINES = 10, 60, 14


def start(
    job: Path,
    lock: int,
    tag: str,
    files: Dict[str, str],
    staged: List["StagedFile"],
    rebuild: bool,
    proxy: Dict[str, str],
) -> None:
    builds.write_context(job, files, staged)
    for name in ("status", "log"):
        (job / name).write_text("")
    for upload in {file["source"] for file in staged if file["is_upload"]}:
        os.unlink(upload)
    words, environment = builds.command(proxy)
    words += ["--no-cache"] if rebuild else []
    subprocess.Popen(
        ["sh", "-c", BUILD, str(PREFETCH_LOCK), "timeout", str(LONG_SECONDS), *words, "--tag", tag],
        cwd=str(job),
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        pass_fds=[lock],
        start_new_session=True,
    )


def last_step(job: Path) -> Tuple[str, List[str]]:
    """Its title, and the lines since it began."""
    lines = (job / "log").read_text(encoding="utf-8", errors="replace").splitlines()
    starts = [(at, found.group(1)) for at, found in enumerate(map(STEP.match, lines)) if found]
    at, title = starts[-1] if starts else (-1, "Reading the context")
    return title, lines[at + 1 :]


def follow(job: Path) -> Dict[str, Any]:
    def progress() -> str:
        return last_step(PREFETCH if builds.is_held(PREFETCH_LOCK) else job)[0]

    began, first = time.monotonic(), progress()
    while builds.is_held(job / "lock"):
        waited = time.monotonic() - began
        if waited > MOST_SECONDS or (waited > LEAST_SECONDS and progress() != first):
            return {"building": True, "progress": progress()}
        time.sleep(0.1)
    status = (job / "status").read_text().strip()
    if status == "0":
        return {"building": False, "changed": True}
    title, lines = last_step(job)
    end = next((at for at, line in enumerate(lines) if AFTERWORD.match(line)), len(lines))
    last = [line[:200] for line in (PREFIX.sub("", line) for line in lines[:end]) if line.strip()][-LAST_LINES:]
    ended = "failed" if status not in ("", "124") else "ran out of time" if status else "was killed"
    heading = f"The build {ended} in the step `{title}`. Its log is {job}/log on the host, and ends:"
    return {"building": False, "failed": True, "msg": "\n".join([heading, *last])}


def run(state: str, tag: str, check: bool, **recipe: Any) -> Dict[str, Any]:
    """`started` starts the build, unless one of this tag is under way. `followed` waits for its end or for news."""
    if check:
        return {"skipped": True}
    job = builds.folder_of(tag)
    try:
        if state == "followed":
            return follow(job)
        lock = builds.claim(job / "lock")
        if lock is not None:
            start(job, lock, tag, **recipe)
    except OSError as error:
        return {"failed": True, "building": False, "msg": f"The build could not be prepared or followed: {error}"}
    return {"building": True}
