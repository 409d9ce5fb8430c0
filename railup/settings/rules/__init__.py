"""What a setting's value must be beyond its type. Each module here has the `RULES` of one subject.

A module may also have these sets of names:
- `RUN_ONLY`: consent and choices for one run, which the hosts never store;
- `SECRET`: never shown, and never part of a plan;
- `UNSPLIT`: lists whose items hold commas, so that a single text is one item.
"""

import importlib
import pkgutil
from functools import cache
from types import ModuleType
from typing import Literal

from railup.inputs.rules import FINGERPRINT, URL, Rule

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
