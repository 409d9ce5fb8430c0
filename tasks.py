"""railup's tasks, for `invoke`."""

from railup.cli.program import namespace

__all__ = ["namespace"]
