"""Import host code from memory. Nothing is written to disk, so it works on a host whose disk is full.

The controller gathers the sources with `railup.remote.host_code`. Modules keep their names, and packages are empty.
"""

import importlib
import json
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from typing import Any, Dict, Mapping, Optional

Sources = Dict[str, str]  # by the module's full name
SOURCES: Sources = {}  # all that has come to this process

_SCRIPT = """import sys
sys.path[:] = filter(None, sys.path)  # root is to import nothing from the login user's folder
sources = {sources!a}
loader = sys.modules[{name!a}] = type(sys)({name!a})
exec(compile(sources[{name!a}], {name!a}, "exec"), vars(loader))
loader.main(sources, {function!a}, {arguments!a})
"""


class _FromMemory(SourceFileLoader):
    def get_data(self, path: str) -> bytes:
        return SOURCES[self.name].encode()

    def path_stats(self, path: str) -> Mapping[str, Any]:
        raise OSError("There is no bytecode to read or write.")


class _Finder:
    def find_spec(self, fullname: str, path: object = None, target: object = None) -> Optional[ModuleSpec]:
        if fullname in SOURCES:
            return ModuleSpec(fullname, _FromMemory(fullname, fullname))
        is_package = any(name.startswith(fullname + ".") for name in SOURCES)
        return ModuleSpec(fullname, None, is_package=True) if is_package else None


def add(sources: Sources) -> None:
    """A process that stays may be sent more modules at any time."""
    if not SOURCES:
        sys.meta_path.insert(0, _Finder())
    SOURCES.update(sources)


def call(function: str, arguments: Mapping[str, Any]) -> Any:
    """`function` is `MODULE:FUNCTION`."""
    module, _, name = function.partition(":")
    return getattr(importlib.import_module(module), name)(**arguments)


def script(sources: Sources, function: str, arguments: Mapping[str, Any]) -> str:
    """A program in ASCII that calls the function, and prints what it returns as a line of JSON."""
    return _SCRIPT.format(name=__name__, sources=sources, function=function, arguments=json.dumps(arguments))


def main(sources: Sources, function: str, arguments: str) -> None:
    add(sources)
    from .errors import Failure  # nothing can be imported before `add`

    try:
        result = call(function, json.loads(arguments))
    except Failure as failure:
        sys.exit(str(failure))
    print("\n" + json.dumps(result))  # a login script may have left a line open
