"""The tasks of the roles and playbooks, with their Jinja parsed."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jinja2
import yaml
from jinja2 import nodes

ROOT = Path(__file__).resolve().parents[3]
CONDITIONS = ("when", "until", "that", "failed_when", "changed_when")
NESTED = ("tasks", "pre_tasks", "post_tasks", "block", "rescue", "always")
_JINJA = jinja2.Environment()


@dataclass(frozen=True)
class Task:
    """A play and a block are tasks too, without those that they hold."""

    file: str
    keywords: dict
    when: list  # its own conditions and those of its blocks

    @property
    def action(self):
        return next((key for key in self.keywords if "." in key), "")

    @property
    def arguments(self):
        return self.keywords.get(self.action) or {}

    @property
    def loop_variable(self):
        return self.keywords.get("loop_control", {}).get("loop_var", "item")


@cache
def shipped():
    files = [*ROOT.glob("playbooks/**/*.yml"), *ROOT.glob("roles/*/tasks/*.yml"), *ROOT.glob("roles/*/handlers/*.yml")]
    return [task for file in sorted(files) for task in tasks_in(str(file.relative_to(ROOT)), file.read_text())]


def tasks_in(file, text):
    return list(_flat(file, yaml.safe_load(text), []))


def _flat(file, entries, outer):
    for entry in entries:
        when = outer + _conditions(entry.get("when", []))
        yield Task(file, {key: value for key, value in entry.items() if key not in NESTED}, when)
        for key in NESTED:
            yield from _flat(file, entry.get(key, []), when)


def parsed(value, key=None):
    """Any YAML value as one Jinja expression."""
    if key in CONDITIONS:
        return nodes.List(_conditions(value))
    if isinstance(value, dict):
        return nodes.Dict([nodes.Pair(nodes.Const(name), parsed(item, name)) for name, item in value.items()])
    if isinstance(value, list):
        return nodes.List([parsed(item) for item in value])
    if not isinstance(value, str) or not ("{{" in value or "{%" in value):
        return nodes.Const(value)
    match _JINJA.parse(value).body:
        case [nodes.Output(nodes=[only])]:
            return only
        case parts:
            return nodes.Concat(parts)


def _conditions(value):
    return [parsed(f"{{{{ {text} }}}}") for text in (value if isinstance(value, list) else [value])]
