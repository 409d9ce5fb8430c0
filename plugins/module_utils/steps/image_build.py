"""Build an image in a process that outlives the connection, and follow it.

community.docker's modules need either buildx or the classic builder; an adopted engine may have only one.
"""

import fcntl
import os
import re
import shutil
import subprocess
import time
from pathlib import Path
from typing import Any, Dict, List, Optional, Tuple

from ..containers.engine import LONG_SECONDS

TOP = Path("/var/cache/railup-build")
BUILD = '"$@" context >log 2>&1; status=$?; rm -rf context; echo $status >status'
STEP = re.compile(r"^(?:#\d+ [\d.]+ )?==> (.+)$")
# BuildKit's prefix, and what either builder adds after a failing step's own output.
PREFIX = re.compile(r"^#\d+ (?:[\d.]+ )?|\x1b\[[\d;]*m")
AFTERWORD = re.compile(r"^(#\d+ ERROR: process|Removing intermediate container| ---> Removed|The command ')")
PORTLESS = re.compile(r"^(http://(?:.*@)?(?:[^:/@]+|\[.*\]))/?$")  # curl and git would try port 1080
LEAST_SECONDS, MOST_SECONDS, LAST_LINES = 10, 60, 14


def claim(job: Path) -> Optional[int]:
    """The job's lock, unless a build holds it."""
    job.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = os.open(str(job / "lock"), os.O_CREAT | os.O_RDWR, 0o600)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(lock)
        return None
    return lock


def start(
    job: Path,
    lock: int,
    tag: str,
    files: Dict[str, str],
    staged: List[Dict[str, Any]],
    rebuild: bool,
    proxy: Dict[str, str],
) -> None:
    """The context is the texts in `files`, and under `files/` the host's own that are `staged`."""
    shutil.rmtree(str(job / "context"), ignore_errors=True)
    (job / "context/files").mkdir(parents=True)
    for name in ("status", "log"):
        (job / name).write_text("")
    for name, text in files.items():
        (job / "context" / name).write_text(text, encoding="utf-8")
        (job / "context" / name).chmod(0o755 if text.startswith("#!") else 0o644)
    for file in staged:
        shutil.copyfile(file["source"], str(job / "context/files" / file["name"]))
    for upload in {file["source"] for file in staged if file["is_upload"]}:
        os.unlink(upload)
    proxy = {name: PORTLESS.sub(r"\1:80", value) for name, value in proxy.items()}
    options = ["--build-arg=" + name for name in proxy]  # their values come from the environment
    options += ["--no-cache"] if rebuild else []
    command = ["timeout", str(LONG_SECONDS), "docker", "build", "--network=host", "--force-rm", *options]
    subprocess.Popen(
        ["sh", "-c", BUILD, "sh", *command, "--tag", tag],
        cwd=str(job),
        env=dict(os.environ, BUILDKIT_PROGRESS="plain", **proxy),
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
    began, (first, _) = time.monotonic(), last_step(job)
    while claim(job) is None:
        waited = time.monotonic() - began
        if waited > MOST_SECONDS or (waited > LEAST_SECONDS and last_step(job)[0] != first):
            return {"done": False, "progress": last_step(job)[0]}
        time.sleep(0.1)
    status = (job / "status").read_text().strip()
    if status == "0":
        return {"done": True, "changed": True}
    title, lines = last_step(job)
    end = next((at for at, line in enumerate(lines) if AFTERWORD.match(line)), len(lines))
    last = [line[:200] for line in (PREFIX.sub("", line) for line in lines[:end]) if line.strip()][-LAST_LINES:]
    ended = "failed" if status not in ("", "124") else "ran out of time" if status else "was killed"
    heading = f"The build {ended} in the step `{title}`. Its log is {job}/log on the host, and ends:"
    return {"done": True, "failed": True, "msg": "\n".join([heading, *last])}


def run(state: str, tag: str, check: bool, **recipe: Any) -> Dict[str, Any]:
    """`started` starts the build, unless one of this tag is under way. `followed` waits for its end or for news."""
    if check:
        return {"skipped": True}
    job = TOP / tag.rpartition(":")[2]
    try:
        if state == "followed":
            return follow(job)
        lock = claim(job)
        if lock is not None:
            start(job, lock, tag, **recipe)
    except OSError as error:
        return {"failed": True, "done": True, "msg": f"The build could not be prepared or followed: {error}"}
    return {}
