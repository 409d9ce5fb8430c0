"""The flags that say where a job goes under Slurm. Each stands for a setting."""

from dataclasses import replace
from typing import TYPE_CHECKING

from railup.errors import InputError

if TYPE_CHECKING:
    from railup.flows.run.selection import Flags

HELP = {
    "queue": "Slurm's partition (default: the site's).",
    "team": "Slurm's account (default: your own).",
    "nodelist": "Which of Slurm's nodes to allocate, like gpu[01-04].",
}
SETTINGS = {"queue": "partition", "team": "account", "nodes": "nodes", "nodelist": "nodelist", "image": "image"}


def with_slurm(flags: "Flags", only_with: str | None, **given: str | None) -> "Flags":
    """`only_with` names what these flags need, if it is missing."""
    from railup import settings

    chosen: dict[str, object] = {}
    for flag, text in given.items():
        if text is None:
            continue
        if only_with:
            other_way = f", or add {only_with}" if only_with.startswith("--") else ""
            raise InputError(f"--{flag} goes only with {only_with}.", f"Drop --{flag}{other_way}.")
        chosen |= settings.checked({f"railup_slurm_{SETTINGS[flag]}": text}, f"from --{flag}")
    return replace(flags, settings=flags.settings | chosen)
