"""Hold railup's lock on a host, as the login user.

The lock is an abstract Unix socket: taking it is atomic, it touches no file, and it cannot outlive this
process, which ends when its controller hangs up or falls silent. Whoever connects is told who holds it.
"""

import contextlib
import os
import select
import socket
import sys
import time
from typing import List

from .messages import say

ADDRESS = "\0railup.lock"
EXPIRY_SECONDS = 45


def take(held: List[socket.socket]) -> None:
    lock = socket.socket(socket.AF_UNIX)
    try:
        lock.bind(ADDRESS)
    except OSError:
        holder = ""
        with contextlib.suppress(OSError), lock:
            lock.settimeout(5)
            lock.connect(ADDRESS)
            holder = lock.recv(500).decode("utf-8", "replace")
        say(held=False, holder=holder)
    else:
        lock.listen(16)
        held.append(lock)
        say(held=True)


def serve() -> None:
    say(ready=True)  # orders are read unbuffered, so none may come before the program has been read
    held: List[socket.socket] = []  # the lock, then those who asked about it
    holder, pending, heard = b"", b"", time.monotonic()
    while time.monotonic() - heard < EXPIRY_SECONDS:
        for ready in select.select([sys.stdin, *held], [], [], 1)[0]:
            if ready is sys.stdin:
                data = os.read(0, 4096)
                if not data:
                    return
                *orders, pending = (pending + data).split(b"\n")
                heard = time.monotonic()
                for order in orders:
                    while order == b"drop" and held:
                        held.pop().close()
                    if order.startswith(b"take "):
                        holder = order[5:]
                        take(held)
            elif held[:1] == [ready]:
                with contextlib.suppress(OSError):
                    held.append(held[0].accept()[0])
                    held[-1].sendall(holder)
            elif ready in held:
                held.remove(ready)
                ready.close()
