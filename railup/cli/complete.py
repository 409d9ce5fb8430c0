"""Answers to the shells' completion scripts: tasks, their flags, and the values that those take."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress

from invoke import Collection

from railup import state
from railup.cli import flag_values
from railup.cli.task import RailupTask
from railup.errors import RailupError

# The command line up to the cursor. Another project's `invoke --complete` ignores it, and gives its own answer.
VARIABLE = "RAILUP_COMPLETE"


def answer_if_asked(namespace: Collection) -> None:
    if VARIABLE in os.environ and "--complete" in sys.argv:
        with suppress(RailupError):  # the task will name a broken stack
            sys.stdout.writelines(word + "\n" for word in candidates(namespace, os.environ[VARIABLE]))
        sys.exit()


def candidates(namespace: Collection, line: str) -> list[str]:
    """What the line's last word could become. Given none, the shell offers file names."""
    _, *before, word = ["", *line.split(), *[""] * (line[-1:] in ("", " "))]
    task = next((namespace.tasks[name] for name in before[1:] if name in namespace.tasks), None)
    if "--" in before:
        return []
    if task is None:
        offered: Iterable[str] = ("--dry", "--help", "--list") if word.startswith("-") else namespace.tasks
    else:
        offered = _in_task(task, before, word)
    return sorted(item for item in set(offered) if item.startswith(word))


def _in_task(task: RailupTask, before: list[str], word: str) -> list[str]:
    takes_value = flag_values.takes_value(task)
    flag, equals, value = word.partition("=") if word.startswith("--") else (before[-1], "", word)
    if not takes_value.get(flag) or (flag == word and not equals):
        return [*takes_value, "--help"]
    name, start = flag[2:].replace("-", "_"), word.removesuffix(value)
    if name in ("hosts", "exclude"):
        *earlier, _ = value.split(",")
        return [start + ",".join([*earlier, host]) for host in _known_hosts(before) if host not in earlier]
    values = state.cluster_names() if name == "cluster" else task.choices.get(name, ())
    return [start + item for item in (values() if callable(values) else values)]


def _known_hosts(words: list[str]) -> list[str]:
    parts = [part for word in words for part in word.split("=", 1)]
    name = parts[parts.index("--cluster") + 1] if "--cluster" in parts[:-1] else "default"
    with suppress(RailupError):
        if cluster := state.load_cluster(name):
            return list(cluster.hosts)
    return []
