"""What a setting's value must be beyond its type. Each module here has the `RULES` of one subject.

A module may also have these sets of names:
- `RUN_ONLY`: consent and choices for one run, which the hosts never store;
- `SECRET`: never shown, and never part of a plan;
- `UNSPLIT`: lists whose items hold commas, so that a single text is one item.
"""

import importlib
import pkgutil
import re
from collections.abc import Callable
from functools import cache
from types import ModuleType
from typing import Any, Literal

Rule = tuple[Callable[[Any], object], str]  # a test, and the words for it


def matches(pattern: str) -> Callable[[Any], object]:
    return re.compile(pattern, re.ASCII).fullmatch


def between(least: int, most: int) -> Rule:
    return (lambda number: least <= number <= most), f"a whole number from {least} to {most}"


URL = (matches(r"https?://[\w.~:/@%+\[\]!=,-]+"), "an http or https address")
FINGERPRINT = (matches(r"[\dA-Fa-f]{40}|[\dA-Fa-f]{4}( +[\dA-Fa-f]{4}){9}"), "a fingerprint of 40 hexadecimal digits")
SHA256 = (matches(r"[\dA-Fa-f]{64}"), "a SHA-256 checksum of 64 hexadecimal digits")

INTERFACE = (matches(r"\w[\w.-]{0,14}"), "an interface's name")
VERSION = (matches(r"\w[\w.+~-]*"), "a version, as the vendor writes it")
PACKAGES = (lambda names: all(map(matches(r"\w[\w.+:~=*-]*"), names)), "a list of package names")
RULES_BY_ENDING = {"_mirror": URL, "_key_fingerprint": FINGERPRINT}


def of(name: str) -> Rule | None:
    named = (module.RULES[name] for module in _subjects() if name in module.RULES)
    by_ending = (rule for ending, rule in RULES_BY_ENDING.items() if name.endswith(ending))
    return next(named, None) or next(by_ending, None)


@cache
def marked(kind: Literal["RUN_ONLY", "SECRET", "UNSPLIT"]) -> set[str]:
    return {name for module in _subjects() for name in getattr(module, kind, ())}


@cache
def _subjects() -> list[ModuleType]:
    return [importlib.import_module(f"{__name__}.{item.name}") for item in pkgutil.iter_modules(__path__)]
