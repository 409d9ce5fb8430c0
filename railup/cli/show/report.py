"""Where a report went."""

from railup.cli.show.text import coloured, say
from railup.flows.result import Result
from railup.model.results import ReportResult


def written(result: Result[ReportResult]) -> None:
    say(f"Wrote {result.data['path']}")
    say("Verdict: ", coloured(result.data["verdict"].upper()), f" ({', '.join(result.data['runs'])})")
