"""What the image tasks did."""

import shlex
from pathlib import Path

from rich.text import Text

from railup.cli.show.text import coloured, say, table
from railup.findings import redact
from railup.flows.result import Result
from railup.model.results import ImageResult, RenderResult, VerifyResult

WORDS = {True: "ok", False: "FAILED", None: "skipped"}


def rendered(result: Result[RenderResult]) -> None:
    folder = Path(result.data["dockerfile"]).parent
    say(f"Wrote {result.data['dockerfile']}, from the base {result.data['base']}.")
    say(f"Build it{', once the files below are there' if result.data['needs'] else ''}:")
    say(f"  docker build --tag NAME {shlex.quote(str(folder))}")


def hosts(result: Result[ImageResult]) -> None:
    data = result.data
    rows: list[list[str | Text]] = []
    for name, host in data["hosts"].items():
        status = coloured(host["status"]) if host["status"] != "ok" or host["done"] or data["check"] else "untouched"
        rows.append([name, status, str(host["changed"]), host["image"] or "-", (host["id"] or "-")[:19]])
    table(["host", "status", "changes", "image", "id"], rows)
    for name, host in data["hosts"].items():
        for change in host["changes"] if data["check"] else []:
            say(f"{name}: {redact(change)}")
        if host.get("pushed"):
            say(f"{name} pushed it as {host['pushed']}.")
        if host.get("left_out"):
            say(f"{name}: left out of the image: {', '.join(host['left_out'])}")
    if data["check"]:
        say("Nothing was changed.")


def verified(result: Result[VerifyResult]) -> None:
    """Hosts with the same answers are shown once."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for name, host in result.data["hosts"].items():
        lines = [f"{WORDS[check['ok']]}\0{check['name']}\0{check['detail']}" for check in host["checks"]]
        alike.setdefault((str(host["image"]), *lines), []).append(name)
    for (image, *lines), names in alike.items():
        if lines:
            say(f"\n{image} on {', '.join(names)}:")
        for word, name, detail in (line.split("\0", 2) for line in lines):
            mark = Text(f"{word:9}", "dim") if word == WORDS[None] else coloured(f"{word:9}")
            say(mark, f"{name:17}{detail.removeprefix('Skipped. ')}")
    say("Verdict: ", coloured(result.data["verdict"].upper()))
