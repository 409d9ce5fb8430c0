"""Rewrite railup/model/settings.py from the argument specs: python tools/settings_types.py"""

import textwrap
from pathlib import Path

from railup import settings

MODULE = Path(__file__).resolve().parents[1] / "railup/model/settings.py"
PLAIN = {"bool": "bool", "float": "float", "int": "int", "list": "list[str]", "str": "str"}
# A mapping that is not named here may hold anything.
MAPPINGS = {
    "railup_apps": "dict[str, str | values.AddedApp]",
    "railup_docker_daemon": "values.DaemonJson",
    "railup_env": "dict[str, values.Variable]",
    "railup_image_files": "dict[str, values.ImageFile]",
    "railup_kubernetes_resources": "dict[str, str | int]",
    "railup_package_overrides": "dict[str, str]",
    "railup_registry_logins": "dict[str, values.RegistryLogin]",
    "railup_repositories": "dict[str, values.RepositoryOverride]",
    "railup_set_aside": "dict[str, str]",
}
TEMPLATE = '''\
"""The settings' types. Generated from the argument specs by: python tools/settings_types.py"""

from typing import Literal, Protocol, overload

from typing_extensions import TypedDict

from railup.model import setting_values as values


class Settings(TypedDict):
    """A host's settings: the defaults, under what it has stored, under what the run gives it."""

{fields}


class GivenSettings(TypedDict, total=False):
    """Only those that someone gave, once they are checked. None stands for `back to the default`."""

{given_fields}


# fmt: off
SettingName = Literal[
{names}
]


class RunSettings(Protocol):
    """The settings of several hosts as one. Reading one on which they differ is refused."""
{readers}
# fmt: on


HostOrRunSettings = Settings | RunSettings
'''
READER = """
    @overload
    def __getitem__(self, name: Literal[
{names}
    ], /) -> {type}: ..."""


def source() -> str:
    types = {name: _type_of(name) for name in sorted(settings.shipped())}
    readers = (
        READER.format(type=kind, names=_listed([name for name in types if types[name] == kind], depth=2))
        for kind in sorted(set(types.values()))
    )
    fields = "\n".join(f"    {name}: {kind}" for name, kind in types.items())
    given = "\n".join(f"    {name}: {kind.removesuffix(' | None')} | None" for name, kind in types.items())
    names = _listed(list(types), depth=1)
    return TEMPLATE.format(fields=fields, given_fields=given, names=names, readers="".join(readers))


def _type_of(name: str) -> str:
    option = settings.shipped()[name]
    kind = MAPPINGS.get(name, "dict[str, object]") if option["type"] == "dict" else PLAIN[option["type"]]
    return kind if option.get("default") is not None else f"{kind} | None"


def _listed(names: list[str], depth: int) -> str:
    indent = "    " * depth
    return textwrap.fill(" ".join(f'"{name}",' for name in names), 120, initial_indent=indent, subsequent_indent=indent)


if __name__ == "__main__":
    MODULE.write_text(source())
