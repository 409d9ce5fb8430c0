"""Errors that reach the user as a cause and a fix, and the exit statuses."""

from enum import IntEnum

from railup.findings import Finding


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    REFUSED = 2
    BLOCKED = 3
    INTERRUPTED = 130


class RailupError(Exception):
    """Work that could not be done."""

    def __init__(self, id: str, cause: str, fix: str, host: str | None = None) -> None:
        super().__init__(f"{cause} Fix: {fix}")
        self.finding = Finding(id, "error", host, cause, fix)


class InputError(RailupError):
    """Input that was refused before anything was changed."""

    def __init__(self, cause: str, fix: str, host: str | None = None) -> None:
        super().__init__("bad-input", cause, fix, host)
