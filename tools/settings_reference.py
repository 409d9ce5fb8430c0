"""Rewrite the reference in docs/settings.md from the roles' argument specs: python tools/settings_reference.py"""

import json
from pathlib import Path
from typing import Any

from railup import settings
from railup.model.setting_values import SpecOption
from railup.settings import rules

PAGE = Path(__file__).resolve().parents[1] / "docs/settings.md"
MARK = "<!-- The rest is generated from roles/*/meta/argument_specs.yml by: python tools/settings_reference.py -->"
# In the order of a run. Any other role follows these.
FIRST_ROLES = (
    *("survey", "preflight", "install", "nic_driver", "gpu_driver", "reboot", "rails", "gpu_services"),
    *("docker", "gpu_toolkit", "image", "container", "proof"),
)
# Roles that hold the settings of more than they do themselves.
TOPICS = {
    "accept": "The order, and how `accept` and `burn-in` run",
    "proof": "How `bench-allreduce` and `check-fabric` run and judge",
    "workloads": "Workloads and jobs",
}


def page() -> str:
    """The page's own prose, then a table for each role that has settings."""
    specs = {role: spec for role, spec in settings.role_specs().items() if role != settings.BENCHMARK_ROLE}
    roles = dict.fromkeys([*(role for role in FIRST_ROLES if role in specs), *specs])
    sections = [_section(role, specs[role]) for role in roles if specs[role].options]
    return "\n\n".join([PAGE.read_text().partition(MARK)[0].rstrip(), MARK, *sections]) + "\n"


def _section(role: str, spec: settings.RoleSpec) -> str:
    topic = TOPICS.get(role, spec.purpose)
    head = [f"### {role}", "", f"{topic}.", "", "| Setting | Default | Meaning | Takes |", "|---|---|---|---|"]
    return "\n".join(head + [_row(name, settings.shipped()[name]) for name in spec.options])


def _row(name: str, option: SpecOption) -> str:
    meaning = option["description"] if isinstance(option["description"], str) else " ".join(option["description"])
    takes = ", ".join(f"`{choice}`" for choice in option.get("choices", ())) or settings.wanted(name)
    stored = " Never stored." * (name in rules.marked("RUN_ONLY"))
    cells = (f"`{name}`", _default(option.get("default")), meaning + stored, takes)
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"


def _default(value: Any) -> str:
    if value in (None, "", [], {}):
        return ""
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"


if __name__ == "__main__":
    PAGE.write_text(page())
