"""A YAML file of settings."""

from typing import Any

import yaml

from railup.errors import InputError
from railup.inputs.text import read_text


class _Loader(yaml.SafeLoader):
    """Keeps `24.10` and dates as they were written, and refuses a key that is given twice."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


for _kind in ("float", "timestamp"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_kind}", lambda loader, node: node.value)


def read_vars(path: str) -> dict[str, Any]:
    text = read_text(path, "settings file")
    fix = "Write one `railup_NAME: value` a line, indented with spaces. Vault and templates belong in an inventory."
    try:
        values = yaml.load(text.replace("\N{NO-BREAK SPACE}", " "), _Loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line} is not valid YAML: {error.problem}.", fix) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid YAML: {error}.", fix) from None
    if values is None:
        return {}
    if not isinstance(values, dict):
        raise InputError(f"{path} does not hold settings by name.", fix)
    return {str(name): value for name, value in values.items()}
