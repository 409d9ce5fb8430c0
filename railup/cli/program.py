"""The tasks as a collection, for `invoke`, and as the `railup` command."""

import importlib
import pkgutil

from invoke import Collection, Exit, ParseError, Program
from invoke.parser import Parser, ParserContext

from railup.cli import process, tasks
from railup.cli.complete import answer_if_asked
from railup.cli.line import Line, Unparsable
from railup.cli.task import RailupTask, present
from railup.errors import InputError
from railup.flows.result import Result

PARSE_ERROR = 1  # Invoke's status

_modules = [importlib.import_module(f"{tasks.__name__}.{item.name}") for item in pkgutil.iter_modules(tasks.__path__)]
namespace = Collection(*(item for module in _modules for item in vars(module).values() if isinstance(item, RailupTask)))


def before_parsing(program: Program) -> None:
    """For a program that has read its own flags, and not yet the tasks': answer a shell's completion and a task's
    --help, and refuse a line with a mistake in it.
    """
    answer_if_asked(namespace)
    line = Line(namespace.tasks, program.initial_context, program.name.lower())
    words, asked = program.core.unparsed, program.args.help.value
    try:
        if isinstance(asked, str) and asked not in namespace.tasks:
            raise line.unknown_task(asked)
        line.check(words)
        if "--" in program.argv:
            line.check_command(program.argv[program.argv.index("--") + 1 :])
    except InputError as refusal:
        result = Result(findings=[refusal.finding])
        status = present(result, "", namespace.tasks[line.name].on_failure if line.name else {}, "--json" in words)
        raise Exit(code=PARSE_ERROR if isinstance(refusal, Unparsable) else status) from None
    if name := line.help_for or (asked if isinstance(asked, str) else None):
        try:
            _print_help(program, name)
        except InputError as refusal:  # a user's stack is broken
            raise Exit(code=present(Result(findings=[refusal.finding]), "", {}, False)) from None
        raise Exit


def _print_help(program: Program, name: str) -> None:
    """Invoke shows a flag that may be repeated as if it took no value."""
    arguments = namespace.tasks[name].get_arguments()
    for argument in arguments:
        argument.kind = str if argument.takes_value else bool
        if callable(values := namespace.tasks[name].choices.get(argument.name)) and "{}" in (argument.help or ""):
            argument.help = str(argument.help).replace("{}", ", ".join(values()))
    program.collection, program.parser = namespace, Parser([ParserContext(name, args=arguments)])
    program.print_task_help(name)


class Railup(Program):
    def parse_core_args(self) -> None:
        try:
            super().parse_core_args()
        except ValueError as error:  # Invoke converts a number without a check
            raise ParseError(f"A flag before the task needs a whole number: {error}") from None

    def parse_tasks(self) -> None:
        before_parsing(self)
        super().parse_tasks()


def main() -> None:
    from importlib.metadata import version

    process.prepare()
    Railup(version("railup"), namespace, name="railup", binary="railup").run()
