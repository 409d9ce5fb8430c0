"""YAML files that people write, such as that of the settings."""

import re
from collections.abc import Mapping
from typing import Any

import yaml

from railup.errors import InputError
from railup.inputs.text import read_text

MOST_BYTES = 1 << 20
MOST_VALUES = 200_000  # with every alias written out

# A line that is not YAML, and what its writer may have meant. The first match wins.
_MISTAKES = (
    (r"^ *\t", "Indent with spaces, not tabs."),
    (r"^\s*```", "Take out the code fence."),
    (r"!vault|\{\{", "Vault and templates work in an inventory only."),
    (r"^\s*(export +)?[\w-]+ *=", "Write `name: value`, with a colon."),
    (r"^\s*[\w-]+:\S", "Put a space after the colon."),
)


class _Loader(yaml.SafeLoader):
    """Keeps `24.10`, `007`, `1:30` and dates as they were written, and refuses a key that is given twice."""

    def construct_document(self, node: yaml.Node) -> Any:
        pending, count = [node], 0
        while pending:
            if (count := count + 1) + len(pending) > MOST_VALUES:
                raise yaml.YAMLError(f"with its aliases it holds over {MOST_VALUES} values")
            inner = pending.pop()
            if isinstance(inner, yaml.MappingNode):
                pending += (part for pair in inner.value for part in pair)
            elif isinstance(inner, yaml.SequenceNode):
                pending += inner.value
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value if isinstance(node, yaml.MappingNode) else []:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_text(self, node: yaml.ScalarNode) -> Any:
        return self.construct_scalar(node)

    def construct_number(self, node: yaml.ScalarNode) -> Any:
        text = self.construct_scalar(node)
        return int(text) if re.fullmatch(r"0|-?[1-9]\d{0,29}", text, re.ASCII) else text


for _kind in ("float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", _Loader.construct_text)
_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_number)


def read_vars(path: str) -> dict[str, Any]:
    given = read_mapping(path, "settings file", "Write one `railup_NAME: value` a line, indented with spaces.")
    refuse_blank_cluster(given, f"in {path}")
    return given


def refuse_blank_cluster(given: Mapping[str, object], where: str) -> None:
    """A blank setting stands for its default, and the cluster named `default` may be quite another one."""
    name = given.get("railup_cluster", "default")
    if name is None or not str(name).strip():
        raise InputError(f"railup_cluster ({where}) is blank.", "Give the cluster's name, or leave the setting out.")


def read_mapping(path: str, what: str, fix: str) -> dict[str, Any]:
    text = read_text(path, what, MOST_BYTES).replace("\N{NO-BREAK SPACE}", " ")
    lines = text.split("\n")
    try:
        values = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        number = error.problem_mark.line + 1 if error.problem_mark else len(lines)
        cause = f"{path}, line {number}, is not valid YAML: {error.problem}."
        raise InputError(cause, _mistake(lines[max(number - 2, 0) : number][::-1]) or fix) from None
    except RecursionError:
        raise InputError(f"{path} is nested too deeply.", fix) from None
    except (yaml.YAMLError, ValueError, KeyError, OverflowError) as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}.", fix) from None
    if values is None:
        return {}
    if not isinstance(values, dict):
        raise InputError(f"{path} does not hold its values by name.", _mistake(lines) or fix)
    return {str(name): value for name, value in values.items()}


def _mistake(lines: list[str]) -> str | None:
    return next((fix for line in lines for pattern, fix in _MISTAKES if re.search(pattern, line)), None)
