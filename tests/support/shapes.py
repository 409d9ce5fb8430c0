"""Check JSON against the TypedDicts that describe it."""

import warnings
from functools import cache

from pydantic import TypeAdapter

from railup import stacks


@cache
def _adapter(kind):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*ReadOnly")  # pydantic says that it will not enforce that
        return TypeAdapter(kind)


def check(value, kind):
    """Return the value. Raises for each key that is missing, is not declared, or has another type, at any depth."""
    _adapter(kind).validate_python(value, strict=True, extra="forbid")
    return value


def check_vendors(survey):
    """Each stack's own part has its type in that stack's folder."""
    for stack in stacks.every():
        if stack.state_type:
            check(survey["vendors"][stack.name], stack.state_type)
