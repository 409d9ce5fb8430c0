"""A completion script, for a shell to read."""

from railup.flows.result import Result
from railup.model.results import CompletionResult


def script(result: Result[CompletionResult]) -> None:
    print(result.data["script"], end="")
