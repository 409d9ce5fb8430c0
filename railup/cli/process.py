"""The process around a task. Whatever goes wrong in it, the user gets findings, and tracebacks only with --verbose."""

import atexit
import gc
import logging
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from railup import interrupts

if TYPE_CHECKING:
    from railup.flows.result import Progress, Result


def main() -> None:
    """The `railup` command."""
    prepare()
    from railup.cli import program

    program.main()


@cache
def prepare() -> None:
    """This comes before the slow imports, so that Ctrl-C during them is an ordinary interruption."""
    if "--prompt-for-sudo-password" not in sys.argv:  # Invoke asks before the task begins, and Ctrl-C must end that
        interrupts.catch()
    atexit.register(interrupts.ignore)
    # At its usual pace the collector adds a quarter to the imports, and it goes through them all again at the end.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.excepthook, sys.unraisablehook, threading.excepthook = _uncaught, _in_finaliser, _in_thread
    logging.root.addHandler(logging.NullHandler())  # with no handler, Python prints what a library logs
    logging.captureWarnings(True)
    from railup.cli import streams

    streams.guard()


def attempt(call: Callable[["Progress"], "Result"], as_json: bool, verbose: bool) -> "Result":
    """The task's result, however it ends."""
    from railup.cli.progress import open_progress
    from railup.flows.result import Result
    from railup.remote import connection

    if verbose:
        handler = logging.StreamHandler()
        handler.setFormatter(_Redacting("%(name)s: %(message)s"))
        logging.basicConfig(handlers=[handler], force=True)
    result = None
    try:
        with open_progress(as_json, verbose) as progress:
            try:
                interrupts.listen()
                result = call(progress)
            finally:
                interrupts.hold()
                connection.close_all()
    except (Exception, KeyboardInterrupt) as failure:
        interrupts.hold()
        return result or Result.of_failure(failure)
    return result


def conclude(result: "Result", show: Callable[[], None]) -> int:
    """Show the result, and return the exit status. A result that was lost on the way is no success."""
    from railup.cli import streams
    from railup.cli.show import text
    from railup.errors import Exit
    from railup.flows.result import Result

    untold = result.findings
    try:
        show()
        untold = []
        with suppress(BrokenPipeError):
            streams.require(streams.OUTPUT)
    except (Exception, interrupts.HangUp) as failure:
        news = [*Result.of_failure(failure).findings, *result.if_unseen]
        text.findings(Result(findings=untold + [finding for finding in news if finding not in result.findings]))
        return int(result.status or Exit.FAILED)
    return int(result.status)


class _Redacting(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        from railup import secrecy

        return secrecy.redact(super().format(record))


def _uncaught(kind: type[BaseException], failure: BaseException, trace: Any) -> None:
    """Outside of any task, as while the tasks are loaded."""
    if isinstance(failure, KeyboardInterrupt):
        return
    if "--verbose" in sys.argv:
        sys.__excepthook__(kind, failure, trace)
    else:
        print(f"railup cannot go on: {failure!r}. --verbose shows the traceback.", file=sys.stderr)


def _in_finaliser(event: Any) -> None:
    if isinstance(event.exc_value, KeyboardInterrupt):
        interrupts.repeat()
    elif not isinstance(event.exc_value, SystemExit):
        logging.getLogger("railup").error("A finaliser failed.", exc_info=event.exc_value)


def _in_thread(event: threading.ExceptHookArgs) -> None:
    logging.getLogger("railup").error("A thread failed.", exc_info=event.exc_value)
