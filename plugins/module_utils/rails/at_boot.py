"""Set the tunings again after a boot. The host keeps this as a script, which railup-rails.service runs."""

import time
from typing import List

from ..errors import Failure
from ..machine import Machine
from . import store
from .tunings import kinds

PATIENCE_SECONDS = 180  # for the drivers to bring their devices


def run() -> str:
    machine, deadline = Machine(), time.monotonic() + PATIENCE_SECONDS
    record = store.load(machine)
    due = [tuning for tuning in record["setup"]["tunings"] if not tuning["is_file"]] if record else []
    while True:
        failures: List[str] = []
        for tuning in list(due):
            try:
                kinds.write(machine, tuning, kinds.wanted(machine, tuning))
                due.remove(tuning)
            except Failure as failure:
                failures.append(str(failure))
        if not failures:
            return "The rails' settings are in force."
        if time.monotonic() > deadline:
            raise Failure(" ".join(failures))
        time.sleep(3)
