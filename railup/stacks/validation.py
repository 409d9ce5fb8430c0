"""Refuse a user's stack that is incomplete or that clashes with another, before any host is touched."""

import ast
import importlib
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import get_args

from railup.errors import InputError
from railup.stacks.base import GpuStack, NicStack, Stack
from railup.stacks.discovery import VARIABLE, broken, described
from railup.stacks.image import GpuImage, NicImage
from railup.stacks.setting import Kind, Setting

WORD = r"[a-z][a-z0-9_-]{0,39}"
RESERVED = ("auto", "none", "inbox")
OWN_ENGINES = ("auto", "mpi", "torch", "gloo")


def check(stack: Stack, others: list[Stack]) -> None:
    try:
        fault = next(_faults(stack), None)
    except Exception as error:
        fault = f"cannot be loaded: {described(error)}"
    if fault:
        raise broken(stack.folder, fault)
    for other in others:
        for what, names in _CLAIMS.items():
            if shared := sorted(set(names(stack)) & set(names(other))):
                raise clash(stack, f"{what} {shared[0]}", f"the stack in {other.folder}")


def clash(stack: Stack, what: str, other: str) -> InputError:
    fix = f"Change it in your stack, or take that out of {VARIABLE} or uninstall its package."
    return InputError(f"The stack in {stack.folder} has {what}, and so does {other}.", fix)


def _is(pattern: str, value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(pattern, value, re.ASCII))


def _are(pattern: str, values: object) -> bool:
    """A single text would be taken letter by letter."""
    return isinstance(values, tuple | list) and all(_is(pattern, value) for value in values)


def _faults(stack: Stack) -> Iterator[str]:
    name = getattr(stack, "name", None)
    if not _is("[a-z][a-z0-9_]{0,39}", name) or name in RESERVED:
        yield f"needs a `name` of small letters, digits and _, other than {', '.join(RESERVED)}"
    if not _is("[0-9a-f]{4}", stack.pci_vendor):
        yield 'needs a `pci_vendor` of four small hexadecimal digits, like "1a2b"'
    if not isinstance(stack.settings, tuple | list) or not all(isinstance(one, Setting) for one in stack.settings):
        yield "needs `settings` to be a tuple of Setting"
    for setting in stack.settings:
        if not _is(r"railup_[a-z0-9_]+", setting.name) or setting.type not in get_args(Kind):
            yield f"has the setting {setting.name}, which needs a name like railup_{name}_x and a known `type`"
    if isinstance(stack, GpuStack):
        yield from _gpu_faults(stack)
    elif isinstance(stack, NicStack):
        yield from _nic_faults(stack)
    yield from _probe_faults(stack)


def _gpu_faults(stack: GpuStack) -> Iterator[str]:
    for attribute in ("module", "list_gpus", "kubernetes_resource"):
        if not _is(r"(?s).+", getattr(stack, attribute, None)):
            yield f"needs `{attribute}`"
    if not _are("[0-9a-f]{2,6}", stack.pci_classes) or not stack.pci_classes:
        yield 'needs `pci_classes` to be a tuple like ("0302",)'
    if not _are(r"/dev/[\w./-]+", stack.common_nodes) or not stack.common_nodes:
        yield "needs `common_nodes`, a tuple of one or more paths under /dev"
    if not _are(".+", stack.apptainer_flags):
        yield "needs `apptainer_flags` to be a tuple of words"
    if stack.engine is not None and (not _is(WORD, stack.engine) or stack.engine in OWN_ENGINES):
        yield f"needs an `engine` of small letters and digits, other than {', '.join(OWN_ENGINES)}"
    for method in ("driver", "access"):
        if getattr(type(stack), method) is getattr(GpuStack, method):
            yield f"needs the method `{method}`"
    if image := stack.image:
        if not isinstance(image, GpuImage) or type(image).stage is GpuImage.stage:
            yield "needs `image` to be an instance of a GpuImage that has the method `stage`"
        if not _is(WORD, getattr(image, "name", None)) or image.name in RESERVED:
            yield f"needs a `name` for its image, other than {', '.join(RESERVED)}"
    if not stack.probe:
        yield "needs a probe.py, without which railup cannot tell who is using the GPUs"


def _nic_faults(stack: NicStack) -> Iterator[str]:
    if not _are("[0-9a-f]{4}", stack.pci_devices):
        yield 'needs `pci_devices` to be a tuple like ("1a2b",)'
    if not _are(WORD, stack.drivers) or not stack.drivers:
        yield 'needs `drivers` to be a tuple like ("inbox",)'
    if "inbox" in stack.drivers and not stack.rdma_module:
        yield "needs `rdma_module`"
    for method in ("has_vendor_driver", "vendor_driver") if set(stack.drivers) != {"inbox"} else ():
        if getattr(type(stack), method) is getattr(NicStack, method):
            yield f"has a driver other than inbox, and needs the method `{method}`"
    if image := stack.image:
        if not isinstance(image, NicImage) or type(image).stage is NicImage.stage:
            yield "needs `image` to be an instance of a NicImage that has the method `stage`"
        if not _are(WORD, image.names) or not image.names or set(image.names) & set(RESERVED):
            yield f"needs `names` for its image's stages, other than {', '.join(RESERVED)}"


def _probe_faults(stack: Stack) -> Iterator[str]:
    """Only that one file reaches a host, where it would otherwise fail later."""
    if not stack.probe:
        return
    for statement in ast.parse((stack.folder / "probe.py").read_bytes(), "probe.py", feature_version=(3, 6)).body:
        names = [alias.name for alias in statement.names] if isinstance(statement, ast.Import) else []
        names += ["." * statement.level + (statement.module or "")] if isinstance(statement, ast.ImportFrom) else []
        for name in names:
            if name.partition(".")[0] not in sys.stdlib_module_names:
                yield f"imports {name} in its probe.py, and hosts have only Python's standard library"
    if not callable(getattr(importlib.import_module(stack.probe), "read", None)):
        yield "needs the function `read` in its probe.py"


_CLAIMS: dict[str, Callable[[Stack], Iterable[str]]] = {
    "the name": lambda stack: [stack.name],
    "the setting": lambda stack: [setting.name for setting in stack.settings],
    "GPUs of the PCI vendor": lambda stack: [stack.pci_vendor] if isinstance(stack, GpuStack) else [],
    "NICs of the PCI vendor": lambda stack: [stack.pci_vendor] if isinstance(stack, NicStack) else [],
    "the device node": lambda stack: stack.common_nodes if isinstance(stack, GpuStack) else [],
    "the image stage": lambda stack: stack.stage_names,
}
