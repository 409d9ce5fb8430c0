"""What a flow returns, and how it tells of its progress."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, cast

from typing_extensions import Self, TypeVar

from railup import secrecy
from railup.errors import Exit, RailupError
from railup.findings import CONSENT_IDS, Finding, error, errors_in

# What the user asks for by name: a job's own log, a script for a shell, and the way into JupyterLab.
VERBATIM = ("text", "script", "url", "token")

Data = TypeVar("Data", bound=Mapping[str, object], default=Mapping[str, object], covariant=True)


@dataclass
class Result(Generic[Data]):
    """Its data is empty if the task ended before it had any. Then only the findings are shown."""

    data: Data = field(default_factory=lambda: cast(Data, {}))
    findings: list[Finding] = field(default_factory=list)
    interrupted: bool = False
    if_unseen: list[Finding] = field(default_factory=list)  # what must be said even if the data cannot be shown

    @staticmethod
    def of_failure(failure: BaseException) -> "Result":
        """What the user is told of anything that was raised."""
        if isinstance(failure, EndedEarly):
            return failure.result
        if isinstance(failure, RailupError):
            return Result(findings=[failure.finding])
        if isinstance(failure, KeyboardInterrupt):
            return Result(findings=[INTERRUPTED], interrupted=True)
        logging.getLogger("railup").error("The task failed.", exc_info=failure)
        from railup import stacks  # not at the top, where it would slow every task's start

        if blamed := stacks.blame(failure):
            return Result(findings=[blamed.finding])
        if isinstance(failure, OSError):
            fix = "Check that path's rights and free space."
            return Result(findings=[error("system-error", None, f"{failure}.", fix)])
        fix = "This is a fault in railup. Please report it, with the traceback that --verbose shows."
        return Result(findings=[error("internal-error", None, repr(failure), fix)])

    @property
    def status(self) -> Exit:
        ids = {finding.id for finding in errors_in(self.findings)}
        if self.interrupted:
            return Exit.INTERRUPTED
        if "bad-input" in ids:
            return Exit.REFUSED
        return Exit.DONE if not ids else Exit.BLOCKED if ids <= CONSENT_IDS else Exit.FAILED

    def as_json(self) -> dict[str, object]:
        verbatim = {key: self.data[key] for key in VERBATIM if key in self.data}
        data: dict[str, object] = secrecy.hidden(self.data)
        return data | verbatim | {"findings": [finding.as_json() for finding in self.findings]}

    def recorded(self, save: Callable[[dict[str, Any]], object]) -> Self:
        """Hand its JSON to `save`. The work is done whether or not that succeeds, so a failure only adds a warning."""
        try:
            save(self.as_json())
        except RailupError as failure:
            if all(finding.id != failure.finding.id for finding in self.findings):
                evidence = f"This run's record was not saved. {failure.finding.evidence}"
                warning = replace(failure.finding, severity="warning", evidence=evidence)
                return replace(self, findings=[*self.findings, warning])
        return self


class EndedEarly(Exception):
    """A failure that has more to tell than one finding."""

    def __init__(self, result: Result) -> None:
        self.result = result


INTERRUPTED = Finding("interrupted", "error", None, "The run was interrupted.", "Run the command again.")


class Progress:
    """Hears what a flow does. This one shows nothing."""

    keeps_output = False  # standard output is kept for the result's JSON

    def note(self, text: str) -> None:
        """Something about the run as a whole."""

    def announce(self, text: str) -> bool:
        """A note that the user must not miss. Returns whether it could be written."""
        self.note(text)
        return True

    def step(self, host: str, step: str, state: str) -> None:
        """A step has `started`, or has ended as `ok`, `changed`, `skipped`, `blocked`, `failed` or `unreachable`."""

    def raw(self, text: str) -> None:
        """Ansible's own output."""

    def output(self, line: str) -> None:
        """A line from the program that the user asked to run."""

    def write(self, data: bytes, is_error: bool = False) -> None:
        """Output of the user's own program, byte for byte. Unlike the others, it raises if that cannot be written."""

    def confirm(self, question: str) -> bool:
        return False
