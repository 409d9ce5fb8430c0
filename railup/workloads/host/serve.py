"""Answer one request a line until the controller hangs up."""

import json
import sys

from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal

from . import agent

PREFIX = "railup-agent "


def main() -> None:
    for line in sys.stdin.buffer:
        request = json.loads(line.decode())
        login = {"login_uid": sys.argv[1]} if request["method"] == "claim" else {}
        try:
            answer = {"value": getattr(agent, request["method"])(**request["arguments"], **login)}
        except Refusal as refusal:
            answer = {"refusal": refusal.args}
        print("\n" + PREFIX + json.dumps(dict(answer, number=request["number"])), flush=True)
