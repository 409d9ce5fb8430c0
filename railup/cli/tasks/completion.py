"""The task that prints a shell's completion script."""

import os
from pathlib import Path

from railup.cli.task import task
from railup.flows.result import Progress, Result
from railup.inputs.quantities import parse_choice
from railup.model.results import CompletionResult

SHELLS = ("bash", "zsh", "fish")


@task(
    show="completion.script",
    help={"shell": "bash, zsh or fish (default: that of $SHELL)."},
    on_failure={"script": None},
    choices={"shell": SHELLS},
)
def completion(progress: Progress, shell: str | None = None) -> Result[CompletionResult]:
    """Print the script with which a shell completes tasks, flags, choices, clusters and hosts.

    It serves both `railup` and `invoke`. Load it from the shell's start-up file:

        eval "$(railup completion --shell bash)"     # or zsh
        railup completion --shell fish | source
    """
    flag, given = ("$SHELL", os.environ.get("SHELL", "bash")) if shell is None else ("--shell", shell)
    file = Path(__file__).parents[1] / "shells" / f"completion.{parse_choice(Path(given).name, flag, SHELLS)}"
    return Result({"script": file.read_text()})
