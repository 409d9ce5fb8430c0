"""Runs on a host as root, on Python 3.6 or later: calls host code for a `Reader`, one request a line."""

import json
import sys
import traceback
from typing import Any, Dict

from ansible_collections.railup.cluster.plugins.module_utils import loader

PREFIX = "railup-agent "


def answer(function: str, sources: loader.Sources, arguments: Dict[str, Any]) -> Any:
    loader.add(sources)
    try:
        return loader.call(function, arguments)
    except Exception:
        return {"failed": True, "msg": traceback.format_exc()}


def serve() -> None:
    for line in sys.stdin.buffer:
        request = json.loads(line.decode())
        value = answer(request["method"], **request["arguments"])
        print("\n" + PREFIX + json.dumps({"number": request["number"], "value": value}), flush=True)
