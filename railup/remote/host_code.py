"""Gather the code that travels to a host: a module, and only what it imports. `module_utils/loader.py` loads it there.

Imports are followed within railup and within the module's own top-level package, but not under `if TYPE_CHECKING`.
A package's `__init__.py` stays on the controller, so a stack's `probe.py` can lie beside code that needs Python 3.10.
A module that defines `host_source()` stays too, and the text that this function returns travels under its name.
"""

import ast
import importlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from ansible_collections.railup.cluster.plugins.module_utils import loader
from railup.errors import RailupError

HOST_PYTHON = (3, 6)
_COLLECTION = "ansible_collections.railup."


def name_of(function: Callable[..., object]) -> str:
    """As `loader.call` takes it."""
    return f"{function.__module__}:{function.__name__}"


def script(function: str, arguments: Mapping[str, object]) -> str:
    """A program for `python3 FILE` or `python3 -` that calls `MODULE:FUNCTION`, and prints the result as JSON."""
    return loader.script(gather(loader.__name__, function.partition(":")[0]), function, arguments)


def gather(*modules: str) -> loader.Sources:
    sources: loader.Sources = {}
    pending = list(modules)
    while pending:
        if (name := pending.pop()) not in sources:
            sources[name] = _source(name)
            pending += _imports(name, sources[name])
    return sources


def _source(name: str) -> str:
    path = _find(name)
    if not path or path.is_dir():
        raise _unfit(name, "is not a Python file")
    text = path.read_text(encoding="utf-8")
    return str(importlib.import_module(name).host_source()) if "\ndef host_source(" in text else text


def _find(name: str) -> Path | None:
    """A package's folder or a module's file. The module itself is not run."""
    package, _, last = name.rpartition(".")
    try:
        folders = getattr(importlib.import_module(package or name), "__path__", [])
    except ModuleNotFoundError:
        return None
    if not package:
        return next(map(Path, folders), None)
    places = (Path(folder, last + ending) for folder in folders for ending in (".py", ""))
    return next((place for place in places if place.exists()), None)


@cache
def _imports(name: str, source: str) -> list[str]:
    # Each of Ansible's workers comes here anew. Tests check the syntax of our own code, so its imports will do.
    head, _, rest = source.partition("\n\n\n")
    is_head_enough = name.startswith(_COLLECTION) and "import " not in rest
    try:
        tree = ast.parse(head if is_head_enough else source, feature_version=HOST_PYTHON)
    except SyntaxError as error:
        raise _unfit(name, f"has an error in line {error.lineno}: {error.msg}") from None
    travelling = ("railup.", _COLLECTION, name.partition(".")[0] + ".")
    found = []
    for statement in _statements(tree.body):
        if isinstance(statement, ast.Import):
            found += [alias.name for alias in statement.names if alias.name.startswith(travelling)]
        elif isinstance(statement, ast.ImportFrom):
            try:
                origin = resolve_name("." * statement.level + (statement.module or ""), name.rpartition(".")[0])
            except ImportError as error:
                raise _unfit(name, f"has an error in line {statement.lineno}: {error}") from None
            if f"{origin}.".startswith(travelling):
                found += _modules_in(origin, [alias.name for alias in statement.names], name)
    return found


def _statements(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Those that can run, at any depth."""
    for node in nodes:
        yield node
        if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING"):
            yield from _statements(node.orelse)
        else:
            yield from _statements(child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr))


def _modules_in(origin: str, names: list[str], importer: str) -> list[str]:
    """The modules that `from ORIGIN import NAMES` needs."""
    place = _find(origin)
    if not place or place.is_file():
        return [origin]
    found = {f"{origin}.{name}": _find(f"{origin}.{name}") for name in names}
    if missing := [name for name, path in found.items() if not path or path.is_dir()]:
        raise _unfit(importer, f"imports {missing[0]}, which is not a Python file")
    return list(found)


def _unfit(name: str, fault: str) -> RailupError:
    return RailupError(
        "host-code-invalid",
        f"{name} is to run on the hosts, and {fault}.",
        "Keep it to Python 3.6, and import only the standard library and other host code, never an __init__.py.",
    )
