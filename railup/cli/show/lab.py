"""How to use a lab."""

import shlex
import sys
from pathlib import Path

from railup.cli.show.text import say
from railup.flows.result import Result
from railup.model.results import LabDownResult, LabUpResult


def up(result: Result[LabUpResult]) -> None:
    data = result.data
    program = "railup" if Path(sys.argv[0]).name == "railup" else "invoke"
    say(f"The lab is up, with the fresh hosts {', '.join(data['hosts'])}.")
    say(f"  Provision them: {program} provision --inventory {shlex.quote(data['inventory'])}")
    say(f"  Log in:         ssh -F {shlex.quote(data['ssh_config'])} {data['hosts'][0]}")


def down(result: Result[LabDownResult]) -> None:
    say("The lab is down." if result.data["stopped"] else "No such lab was up.")
