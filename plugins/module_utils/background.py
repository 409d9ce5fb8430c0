"""Work that goes on after its module has returned, or after its run has died."""

import contextlib
import os
import socket
import time
from typing import Callable, Iterator

LOCK, BUSY = "\0railup.lock", "\0railup.busy"


def lock_socket() -> socket.socket:
    """It reads as closed once the lock is given up."""
    lock = socket.socket(socket.AF_UNIX)
    lock.connect(LOCK)
    return lock


def lock_holder() -> str:
    """The run that has the host's lock; empty if none has."""
    with contextlib.suppress(OSError), lock_socket() as lock:
        lock.settimeout(10)
        return lock.recv(500).decode("utf-8", "replace")
    return ""


def detach(work: Callable[[], None]) -> None:
    if os.fork() == 0:
        try:
            os.setsid()
            for descriptor in range(3):
                os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
            work()
        finally:
            os._exit(0)


@contextlib.contextmanager
def busy() -> Iterator[None]:
    """Around a change that outlives a killed run, so that the next run does not plan from half of it."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as mark:
        with contextlib.suppress(OSError):
            mark.bind(BUSY)
        yield


def becomes_idle(seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as asking:
            if asking.connect_ex(BUSY):
                return True
        time.sleep(0.2)
    return False
