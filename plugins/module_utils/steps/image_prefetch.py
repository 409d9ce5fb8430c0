"""Pull an image, and fill BuildKit's cache for a build on it, in the background while the run does other things.

It names no image of its own and reports no failure. The image role later pulls what is still missing and builds from
the cache, so it meets any failure again and reports it. The process ends with the run's lock.
"""

import contextlib
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from functools import partial
from typing import TYPE_CHECKING, Any, Dict, List, Optional

from .. import background
from ..containers import builds
from ..containers.builds import PREFETCH, PREFETCH_LOCK, PREFETCH_PULL_LOCK
from ..containers.engine import LONG_SECONDS, id_of
from ..errors import Failure
from ..machine import execute
from . import image_transfer

if TYPE_CHECKING:
    from railup.model.steps.image import StagedFile

STOP = PREFETCH / "stop"
RELOCK_SECONDS = 30  # for the run to take its lock again after a reboot


def start(
    pull: Optional[str],
    build: bool,
    tag: str,
    files: Dict[str, str],
    staged: List["StagedFile"],
    proxy: Dict[str, str],
    login: image_transfer.Login = None,
) -> bool:
    """Return whether a pull has begun."""
    run_lock = _run_lock()
    stop()  # that of a run which has only just ended
    lock, pull_lock = builds.claim(PREFETCH_LOCK), builds.claim(PREFETCH_PULL_LOCK)
    if lock is None or pull_lock is None:
        return False
    pull = pull if pull and not id_of(pull) else None
    build = build and not builds.is_held(builds.folder_of(tag) / "lock")  # an interrupted run's build goes on
    (PREFETCH / "log").write_text("")
    if build:
        builds.write_context(PREFETCH, files, staged)
    background.detach(partial(_work, run_lock, pull_lock, pull, login, build, proxy))
    return bool(pull)


def stop() -> None:
    if builds.is_held(PREFETCH_LOCK):
        STOP.touch()
        builds.wait_for(PREFETCH_LOCK)
    if STOP.exists():
        STOP.unlink()


def _run_lock() -> socket.socket:
    deadline = time.monotonic() + RELOCK_SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(ConnectionRefusedError):
            return background.lock_socket()
        time.sleep(0.2)
    return background.lock_socket()


def _work(
    run_lock: socket.socket,
    pull_lock: int,
    pull: Optional[str],
    login: image_transfer.Login,
    build: bool,
    proxy: Dict[str, str],
) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    threading.Thread(target=_end_with, args=(run_lock,), daemon=True).start()
    try:
        if pull:
            image_transfer.pull(pull, pull, login, None)
        os.close(pull_lock)
        if build:
            _fill_cache(proxy)
    except Failure as failure:
        (PREFETCH / "log").write_text(f"{failure}\n", encoding="utf-8")
    finally:
        shutil.rmtree(str(PREFETCH / "context"), ignore_errors=True)


def _end_with(run_lock: socket.socket) -> None:
    """Docker cancels a pull or a build whose client has gone."""
    with contextlib.suppress(OSError):
        while not STOP.exists():
            if select.select([run_lock], [], [], 0.2)[0] and not run_lock.recv(4096):
                break
    os.killpg(0, signal.SIGTERM)


def _fill_cache(proxy: Dict[str, str]) -> None:
    """Never with the classic builder, whose containers the run would take for someone's work."""
    words, environment = builds.command(proxy)
    with (PREFETCH / "log").open("w") as log:
        subprocess.run(
            [*words, "--output=type=cacheonly", "context"],
            cwd=str(PREFETCH),
            env=dict(environment, DOCKER_BUILDKIT="1"),
            stdout=log,
            stderr=log,
            timeout=LONG_SECONDS,
        )


def run(state: str, check: bool, pull: Optional[str] = None, **work: Any) -> Dict[str, Any]:
    """`started` returns at once, and `finished` waits for the end. `absent` stops it, and removes what it pulled."""
    if check:
        return {"skipped": True}
    try:
        if state == "started":
            return {"changed": start(pull, **work)}
        if state == "finished":
            builds.wait_for(PREFETCH_LOCK)
            return {"changed": False}
        stop()
    except OSError as error:
        return {"changed": False, "msg": f"The image is not prefetched: {error}"}
    return {"changed": bool(pull) and execute(["docker", "image", "rm", str(pull)], LONG_SECONDS)[0] == 0}
