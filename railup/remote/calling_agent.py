"""Runs on a host as root, on Python 3.6 or later: calls railup's host code, for a `Reader` or for the module `step`.

Nothing is written to disk. A method is `MODULE.FUNCTION` of `plugins/module_utils`.
"""

import importlib
import json
import sys
import traceback
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, Dict, Optional

PREFIX, PACKAGE = "railup-agent ", "railup_host"


class Package:
    def __init__(self, sources: Dict[str, str]) -> None:
        self._sources = sources

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Optional[ModuleSpec]:
        ours = name.partition(".")[0] == PACKAGE
        return ModuleSpec(name, self, is_package=name == PACKAGE) if ours else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__.partition(".")[2]
        exec(compile(self._sources[name] if name else "", name, "exec"), vars(module))


def install(sources: Dict[str, str]) -> None:
    sys.meta_path.insert(0, Package(sources))


def call(method: str, arguments: Dict[str, Any]) -> Any:
    module, function = method.split(".")
    try:
        return getattr(importlib.import_module(f"{PACKAGE}.{module}"), function)(**arguments)
    except Exception:
        return {"failed": True, "msg": traceback.format_exc()}


def main(sources: Dict[str, str]) -> None:
    install(sources)
    for line in sys.stdin.buffer:
        request = json.loads(line.decode())
        value = call(request["method"], request["arguments"])
        print("\n" + PREFIX + json.dumps({"number": request["number"], "value": value}), flush=True)
