"""See to it that every workload has a supervisor, and that none which is over still counts as running."""

import os
import subprocess
import sys
from typing import TYPE_CHECKING

from ansible_collections.railup.cluster.plugins.module_utils import loader
from ansible_collections.railup.cluster.plugins.module_utils.consent import claims
from ansible_collections.railup.cluster.plugins.module_utils.machine import PATH, execute

from . import supervisor
from .store import ACTIVE, Workload

if TYPE_CHECKING:
    from railup.model.workloads import WorkloadRecord

# Every release starts a workload's supervisor again by this path, whichever release wrote the file.
GUARD = "agent/railup/workloads/host/guard.sh"
GUARD_SCRIPT = """# Keep a workload's supervisor going until it has recorded the end: guard.sh ID.
# This is a shell, with no interpreter among its arguments, so that it outlives a `pkill python`.
cd "${0%/railup/workloads/host/guard.sh}" || exit
# To systemd, death by one of these is a clean exit, after which it starts nothing again.
trap : HUP INT PIPE TERM
{ echo -1000 >/proc/self/oom_score_adj; } 2>/dev/null
while [ -e interpreter ] && ! "$(cat interpreter)" -BESs supervisor "$1"; do
    sleep 1
done </dev/null >/dev/null 2>&1
"""


def install(workload: Workload) -> None:
    """Each workload keeps the code that started it, whichever release reads it later."""
    workload.write("agent/supervisor", loader.script(loader.SOURCES, f"{supervisor.__name__}:main", {}))
    workload.write(GUARD, GUARD_SCRIPT)
    workload.write("agent/interpreter", sys.executable)


def spawn(workload: Workload) -> None:
    """Under systemd it is a service, as the end of a login session may take the session's processes with it."""
    guard = ["/bin/sh", workload.path(GUARD), workload.id]
    service = ["systemd-run", "--collect", f"--description=railup workload {workload.id}", "-p", "Restart=on-failure"]
    service += ["-p", "TimeoutStopSec=5"]  # the guard outlives SIGTERM, and must not hold up a shutdown
    if not os.path.isdir("/run/systemd/system") or execute(service + guard)[0] != 0:
        nowhere = subprocess.DEVNULL
        subprocess.Popen(
            guard, stdin=nowhere, stdout=nowhere, stderr=nowhere, env={"PATH": PATH}, start_new_session=True
        )


def current_record(workload: Workload) -> "WorkloadRecord":
    """The record, after finishing whatever a reboot or a killed process left undone."""
    record = workload.load()
    owner = None if record["status"] not in ACTIVE and record["removed"] else workload.own(wait=False)
    if owner is None:
        return record
    try:
        record = workload.load()
        if record["status"] not in ACTIVE:
            supervisor.remove_container(record)
            workload.try_save(record)
        elif not workload.outcome() and claims.may_live(record):
            spawn(workload)
        else:
            record = supervisor.record_end(workload, record)
    finally:
        os.close(owner)
    return record
