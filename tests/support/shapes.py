"""Check JSON against the TypedDicts that describe it."""

import warnings
from functools import cache

from pydantic import TypeAdapter


@cache
def _adapter(kind):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*ReadOnly")  # pydantic says that it will not enforce that
        return TypeAdapter(kind)


def check(value, kind):
    """Return the value. Raises for each key that is missing, is not declared, or has another type, at any depth."""
    _adapter(kind).validate_python(value, strict=True, extra="forbid")
    return value
