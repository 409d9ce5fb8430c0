"""How a host speaks to its controller: a line of JSON, marked so that it stands out from whatever else is printed."""

import contextlib
import json
import os
import threading

PREFIX = "railup-says "

_turn = threading.Lock()


def say(**message: object) -> None:
    """It is unbuffered, so that no thread holds a lock of Python's own when the program ends."""
    data = memoryview(f"\n{PREFIX}{json.dumps(message)}\n".encode())
    with _turn, contextlib.suppress(OSError):
        while data:
            data = data[os.write(1, data) :]
