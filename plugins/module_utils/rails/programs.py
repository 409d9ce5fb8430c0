"""Run the programs that read and change a network."""

import json
from typing import Any, Dict, List

from ..errors import Failure
from ..machine import Machine

NOT_INSTALLED = 127


def run(machine: Machine, *command: str) -> str:
    status, output, errors = machine.run(*command)
    if status == NOT_INSTALLED:
        raise Failure(f"{command[0]} is not installed.")
    if status:
        raise Failure(f"`{' '.join(command)}` failed: {' '.join((errors or output).split())[-400:]}")
    return output


def listed(machine: Machine, program: str, *words: str) -> List[Dict[str, Any]]:
    """What one of iproute2's programs lists."""
    try:
        return list(json.loads(run(machine, program, "-j", *words) or "[]"))
    except ValueError:
        raise Failure(f"`{program} -j {' '.join(words)}` answers in another form than JSON.") from None


def put(machine: Machine, path: str, value: str) -> None:
    """Into one of the kernel's files."""
    try:
        with open(machine.path(path), "w") as file:
            file.write(value)
    except OSError as error:
        raise Failure(f"Could not write {value} to {path}: {error.strerror}.") from None
