"""Answer one request a line until the controller hangs up."""

import json
import sys
from typing import Any, Dict

from .agent import Agent
from .store import Refusal

PREFIX = "railup-agent "


def answer(agent: Agent, request: Dict[str, Any]) -> Dict[str, Any]:
    try:
        return {"value": getattr(agent, request["method"])(**request["arguments"])}
    except Refusal as refusal:
        return {"refusal": refusal.args}
    except OSError as error:
        return {"refusal": ["system-error", f"{error}.", "Check the host's free disk space."]}


def main() -> None:
    agent = Agent(sys.argv[1])
    try:
        for line in sys.stdin.buffer:
            request = json.loads(line.decode())
            print("\n" + PREFIX + json.dumps(dict(answer(agent, request), number=request["number"])), flush=True)
    finally:
        agent.close()
