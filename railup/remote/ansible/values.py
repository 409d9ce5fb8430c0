"""Turn Ansible's values into Python's own."""

from collections.abc import Mapping
from typing import Any


def plain(value: Any) -> Any:
    """A value without Ansible's tags and lazy containers."""
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) else float(value)
    return "".join(str(value))
