"""Progress on standard error: a live table on a terminal, plain lines elsewhere."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from railup.cli import streams
from railup.flows.result import Progress
from railup.inputs.ranges import FLEET, folded, grouped

BAD, BUSY = ("failed", "unreachable", "blocked"), ("started", "running")
REMINDER_SECONDS = 20


class Lines(Progress):
    """A line for each step of each host. In a fleet, one for each step and outcome."""

    def __init__(self, as_json: bool) -> None:
        self.keeps_output = as_json
        self._output = sys.stderr if as_json else sys.stdout
        self._started: dict[str, float] = {}
        self._steps: dict[str, tuple[str, str]] = {}
        self._untold: dict[tuple[str, str], list[tuple[str, float]]] = {}
        self._at_work: dict[str, set[str]] = {}  # the hosts that are at each step

    def note(self, text: str) -> None:
        print(f"{text}\n", end="", file=sys.stderr, flush=True)  # in one write, as two threads may be here

    def announce(self, text: str) -> bool:
        self.note(text)
        return not streams.has_failed(streams.ERROR)

    def step(self, host: str, step: str, state: str) -> None:
        self._steps[host] = (step, state)
        if state == "started":
            self._started[host] = time.monotonic()
            self._at_work.setdefault(step, set()).add(host)
            # Hosts may go at their own pace, so a step is told of only once none is at it.
            self._tell_of([ended for ended in list(self._untold) if not self._at_work.get(ended[0])])
            return
        if state != "running":
            self._at_work.get(step, set()).discard(host)
        if state != "skipped" and len(self._steps) <= FLEET:
            self.note(f"{host}: {step}: {state} ({self._elapsed(host):.1f} s)")
        elif state not in ("skipped", "running"):
            self._untold.setdefault((step, state), []).append((host, self._elapsed(host)))

    def catch_up(self) -> None:
        """Tell of the steps that a fleet's hosts have ended."""
        self._tell_of(list(self._untold))

    def _tell_of(self, outcomes: list[tuple[str, str]]) -> None:
        for step, state in outcomes:
            if ended := self._untold.pop((step, state), None):
                self._tell(step, state, ended)

    def output(self, line: str) -> None:
        self.catch_up()
        print(line, file=self._output, flush=True)

    def write(self, data: bytes, is_error: bool = False) -> None:
        stream = (sys.stderr if is_error else self._output).buffer
        stream.write(data)
        stream.flush()
        streams.require(streams.ERROR if is_error or self.keeps_output else streams.OUTPUT)

    def confirm(self, question: str) -> bool:
        """No answer, as from a script, is a no."""
        prompt = f"{question} [y/N] "
        print(prompt, end="", file=sys.stderr, flush=True)
        if sys.stdin and sys.stdin.isatty() and not sys.stderr.isatty():  # under `2>log` it would seem to hang
            with suppress(OSError):
                os.write(sys.stdin.fileno(), prompt.encode(errors="replace"))
        answer = sys.stdin.readline() if sys.stdin else ""
        if not answer or not sys.stdin.isatty():
            self.note("")
        return answer.strip().lower() in ("y", "yes")

    def remind(self, over: threading.Event) -> None:
        """Name the long steps while they run. A line at each start would also name those that are then skipped."""
        while not over.wait(REMINDER_SECONDS):
            self.catch_up()
            busy = [(host, step) for host, (step, state) in list(self._steps.items()) if state in BUSY]
            long = [(host, step) for host, step in busy if self._elapsed(host) > REMINDER_SECONDS / 2]
            for step, hosts in grouped(long).items():
                self._tell(step, "running", [(host, self._elapsed(host)) for host in hosts])

    def _tell(self, step: str, state: str, hosts: list[tuple[str, float]]) -> None:
        longest = max(seconds for _, seconds in hosts)
        time_taken = f"{len(hosts)} hosts, up to {longest:.1f} s" if len(hosts) > 1 else f"{longest:.1f} s"
        self.note(f"{folded(host for host, _ in hosts)}: {step}: {state} ({time_taken})")

    def _elapsed(self, host: str) -> float:
        return time.monotonic() - self._started.get(host, time.monotonic())


class Verbose(Lines):
    def step(self, host: str, step: str, state: str) -> None:
        pass

    def raw(self, text: str) -> None:
        self.note(text)


class Board(Lines):
    """One line for each host, with its current step; steps that changed something scroll away above."""

    def __init__(self, as_json: bool, console: Console) -> None:
        super().__init__(as_json)
        self._spinner = Spinner("dots", style="cyan")
        self._console = console
        self.live = Live(console=console, get_renderable=self._draw, transient=True, redirect_stdout=False)

    def note(self, text: str) -> None:
        self._console.print(Text(text))

    def step(self, host: str, step: str, state: str) -> None:
        self.live.start()
        self._steps[host] = (step, state)
        if state in ("started", "changed", *BAD):
            super().step(host, step, state)
        elif state != "running":
            self._at_work.get(step, set()).discard(host)

    def output(self, line: str) -> None:
        self.live.stop()
        super().output(line)

    def write(self, data: bytes, is_error: bool = False) -> None:
        self.live.stop()
        super().write(data, is_error)

    def confirm(self, question: str) -> bool:
        self.live.stop()
        return super().confirm(question)

    def _draw(self) -> Table:
        table = Table.grid(padding=(0, 1))
        steps = sorted(self._steps.copy().items())
        shown = [(host, ("waiting", "") if step[1] not in (*BUSY, *BAD) else step) for host, step in steps]
        room = max(3, self._console.height - 3)
        # Where not all fit, hosts that are at the same point share a line, and those in trouble come first.
        rows = [(step, [host]) for host, step in shown]
        if len(rows) > room:
            rows = sorted(grouped(shown).items(), key=lambda row: (row[0][1] not in BAD, row[0][1] not in BUSY))
        for (step, state), hosts in rows[:room]:
            names = Text(folded(hosts, 3), "bold")
            if state in BUSY:
                table.add_row(self._spinner, names, Text(step), Text(f"{max(map(self._elapsed, hosts)):.0f} s", "dim"))
            elif state in BAD:
                colour = "yellow" if state == "blocked" else "red"
                table.add_row(Text("x", colour), names, Text(f"{step}: {state}", colour))
            else:
                table.add_row(" ", names, Text(step, "dim"))
        if len(rows) > room:
            table.add_row(" ", Text(f"and {sum(len(hosts) for _, hosts in rows[room:])} more", "dim"))
        return table


@contextmanager
def open_progress(as_json: bool, verbose: bool) -> Iterator[Progress]:
    console = Console(stderr=True)
    if verbose or not console.is_terminal or console.is_dumb_terminal:
        lines, over = Verbose(as_json) if verbose else Lines(as_json), threading.Event()
        threading.Thread(target=lines.remind, args=(over,), daemon=True).start()
        try:
            yield lines
        finally:
            over.set()
            lines.catch_up()
        return
    board = Board(as_json, console)
    try:
        yield board
    finally:
        board.catch_up()
        board.live.stop()
