"""List the shipped stacks' settings in the roles' argument specs: python tools/stack_settings.py"""

import textwrap
from pathlib import Path

import yaml

from railup import stacks
from railup.settings import of_stacks

ROLES = Path(__file__).resolve().parents[1] / "roles"
MARK = "      # The rest is generated from railup/stacks by: python tools/stack_settings.py\n"


class _Indenting(yaml.SafeDumper):
    """ansible-lint wants a list's items indented."""

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, False)


def specs() -> dict[Path, str]:
    """Each file's own options, and then those of the stacks."""
    texts = {file: file.read_text().partition(MARK)[0] for file in ROLES.glob("*/meta/argument_specs.yml")}
    for stack in stacks.shipped():
        for setting in stack.settings:
            file = ROLES / (setting.role or stack.role) / "meta/argument_specs.yml"
            option = yaml.dump({setting.name: of_stacks.option(setting)}, Dumper=_Indenting, sort_keys=False, width=90)
            texts[file] += MARK * (MARK not in texts[file]) + textwrap.indent(option, " " * 6)
    return texts


if __name__ == "__main__":
    for path, text in specs().items():
        path.write_text(text)
