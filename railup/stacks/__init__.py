"""One folder for each GPU or NIC vendor. Each has a `STACK`, and is found by being here."""

import importlib
import pkgutil
from functools import cache
from typing import Any

from railup.stacks.base import GpuStack, NicStack


@cache
def _all() -> list[Any]:
    folders = (module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    return [importlib.import_module(f"{__name__}.{name}").STACK for name in folders]


def gpus() -> dict[str, GpuStack]:
    return {stack.name: stack for stack in _all() if isinstance(stack, GpuStack)}


def nics() -> dict[str, NicStack]:
    return {stack.name: stack for stack in _all() if isinstance(stack, NicStack)}
