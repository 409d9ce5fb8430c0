"""Call host code and run commands, until the controller hangs up.

Calls take turns on the main thread. Commands run beside them and beside each other, so they need no further sessions.
"""

import contextlib
import json
import os
import queue
import subprocess
import sys
import threading
import traceback
from typing import IO, Any, Dict, Optional

from ansible_collections.railup.cluster.plugins.module_utils import errors, loader

from .messages import say

Request = Dict[str, Any]

_ENVIRONMENT = dict(os.environ)  # a call may set a proxy, which is not meant for the next call or for a command
_inputs: Dict[int, IO[bytes]] = {}  # of the commands, by their requests' numbers


def serve() -> None:
    calls: "queue.Queue[Optional[Request]]" = queue.Queue()  # noqa: UP037 (Python 3.6 cannot subscript it)
    threading.Thread(target=_listen, args=(calls,), daemon=True).start()
    for request in iter(calls.get, None):
        say(number=request["number"], **_call(request))


def _listen(calls: "queue.Queue[Optional[Request]]") -> None:
    """The commands' input closes as soon as the controller has gone, even while a call is at work."""
    try:
        for line in sys.stdin.buffer:
            if not line.endswith(b"\n"):
                break
            request = json.loads(line.decode())
            if "function" in request:
                calls.put(request)
            elif "command" in request:
                _start(request)
            elif request["number"] in _inputs:
                _inputs.pop(request["number"]).close()
    finally:
        for stream in _inputs.values():
            stream.close()
        calls.put(None)


def _call(request: Request) -> Dict[str, Any]:
    try:
        loader.add(request["sources"])
        return {"value": loader.call(request["function"], request["arguments"])}
    except errors.Refusal as refusal:
        return {"refusal": refusal.args}
    except errors.Failure as failure:
        return {"error": str(failure)}
    except Exception:
        return {"error": traceback.format_exc()}
    finally:
        os.environ.clear()
        os.environ.update(_ENVIRONMENT)


def _start(request: Request) -> None:
    number, command = request["number"], request["command"].encode("utf-8", "surrogateescape")
    try:
        process = subprocess.Popen(
            ["sh", "-c", b"export LC_ALL=C; exec " + command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            env=_ENVIRONMENT,
        )
    except OSError as error:
        say(number=number, output=f"The command could not be started: {error}\n", status=126)
        return
    assert process.stdin
    _inputs[number] = process.stdin
    threading.Thread(target=_follow, args=(number, process, request["input"]), daemon=True).start()


def _follow(number: int, process: "subprocess.Popen[bytes]", sent: str) -> None:
    """Output goes in whole lines, so that no character is cut in two."""
    assert process.stdin
    assert process.stdout
    with contextlib.suppress(OSError, ValueError):
        process.stdin.write(sent.encode("utf-8", "surrogateescape"))
    unfinished = b""
    with process.stdout as output:
        for data in iter(lambda: output.read(1 << 16), b""):
            lines, end, unfinished = (unfinished + data).rpartition(b"\n")
            if end:
                say(number=number, output=_text(lines))
    status = process.wait()
    say(number=number, output=_text(unfinished) if unfinished else "", status=status if status >= 0 else 128 - status)


def _text(lines: bytes) -> str:
    return "".join(line.rstrip("\r") + "\n" for line in lines.decode("utf-8", "replace").split("\n"))
