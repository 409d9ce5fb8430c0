"""Find and import the stacks: railup's own, those in the folders of RAILUP_STACKS, and those of installed packages."""

import importlib
import importlib.util
import os
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType

from railup import paths
from railup.errors import InputError, RailupError
from railup.stacks.base import Stack

VARIABLE, GROUP = "RAILUP_STACKS", "railup.stacks"
SHIPPED = Path(__file__).resolve().parent
HOW_TO_ADD = f"Name its folder in {VARIABLE}, or install its package beside railup: see docs/extending.md."


def shipped() -> list[Stack]:
    names = (module.name for module in pkgutil.iter_modules([str(SHIPPED)]) if module.ispkg)
    return [_stack_of(importlib.import_module(f"{__package__}.{name}")) for name in names]


def added() -> list[Stack]:
    """A folder that is named twice, or is installed too, counts once."""
    found: dict[Path, Stack] = {}
    for where, load in [*_in_folders(), *_in_packages()]:
        try:
            stack = _stack_of(load())
        except (Exception, SystemExit) as error:
            raise broken(where, f"cannot be loaded: {described(error)}") from error
        if stack.folder not in found:
            found[stack.folder] = stack
            stack.probe_package = _beside_shipped(f"added_{len(found)}", stack.folder)
    return list(found.values())


def broken(where: object, fault: str) -> InputError:
    fix = f"Mend it as docs/extending.md describes, or take it out of {VARIABLE} or uninstall its package."
    return InputError(f"The stack in {where} {fault}.", fix)


def blame(failure: BaseException, among: list[Stack]) -> RailupError | None:
    files = [Path(frame.filename).resolve() for frame in traceback.extract_tb(failure.__traceback__)]
    for stack in among:
        if any(file.is_relative_to(stack.folder) for file in files):
            cause = f"The stack in {stack.folder} fails: {described(failure)}."
            return RailupError("stack-broken", cause, "Mend it, as docs/extending.md describes.")
    return None


def described(error: BaseException) -> str:
    """With the last line outside of railup and of Python's importer, which a SyntaxError names by itself."""
    frames = traceback.extract_tb(error.__traceback__)
    skipped = ("<", str(SHIPPED.parent) + os.sep, os.path.dirname(importlib.__file__))
    foreign = [frame for frame in frames if not frame.filename.startswith(skipped)]
    place = f" ({Path(foreign[-1].filename).name}, line {foreign[-1].lineno})" if foreign else ""
    return f"{type(error).__name__}: {str(error).rstrip('.')}{place}"


def _stack_of(package: ModuleType) -> Stack:
    stack = getattr(package, "STACK", None)
    if not hasattr(package, "__path__") or not isinstance(stack, Stack):
        raise TypeError("its __init__.py must set STACK to an instance of a GpuStack or a NicStack")
    stack.folder, stack.probe_package = Path(package.__path__[0]).resolve(), package.__name__
    return stack


def _beside_shipped(name: str, folder: Path) -> str:
    """An empty package for the folder. Under that name its probe travels to the hosts as a shipped one does."""
    package = ModuleType(f"{__package__}.{name}")
    package.__path__ = [str(folder)]
    _forget(package.__name__)
    sys.modules[package.__name__] = package
    return package.__name__


def _forget(package: str) -> None:
    for name in [name for name in sys.modules if f"{name}.".startswith(f"{package}.")]:
        del sys.modules[name]


def _in_folders() -> Iterator[tuple[object, Callable[[], ModuleType]]]:
    """Each entry is a stack's folder, or a folder of such folders."""
    folders: list[Path] = []
    for entry in filter(None, os.environ.get(VARIABLE, "").split(os.pathsep)):
        top = paths.typed(entry)
        files = list(top.glob("__init__.py")) or sorted(top.glob("[!.]*/__init__.py"))
        if not files:
            state = (
                "holds no stack" if os.access(top, os.R_OK) and top.is_dir() else "is not a folder that you can read"
            )
            fix = "Make it a stack's folder, which has an __init__.py, or a folder of those."
            raise InputError(f"{VARIABLE} names {top}, which {state}.", fix)
        folders += [file.parent.resolve() for file in files]
    for number, folder in enumerate(dict.fromkeys(folders)):
        yield folder, partial(_import_folder, f"railup_stack_{number}", folder)


def _import_folder(name: str, folder: Path) -> ModuleType:
    """Under a name of railup's, so that a folder called `json` hides no other package."""
    _forget(name)
    spec = importlib.util.spec_from_file_location(name, folder / "__init__.py")
    assert spec
    assert spec.loader
    package = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
    return package


def _in_packages() -> Iterator[tuple[object, Callable[[], ModuleType]]]:
    from importlib.metadata import entry_points

    for entry in sorted(entry_points(group=GROUP), key=lambda entry: entry.name):
        owner = entry.dist.name if entry.dist else entry.name
        yield f"the package {owner}", partial(importlib.import_module, entry.module)
