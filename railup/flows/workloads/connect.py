"""`workload-connect`: a tunnel to a workload's JupyterLab, and the address to open."""

import time
from contextlib import suppress

from railup.errors import InputError, RailupError
from railup.flows.result import Progress, Result
from railup.flows.run.selection import Flags
from railup.flows.workloads.find import workloads_of
from railup.flows.workloads.parts import WorkloadPart
from railup.model.workloads import WorkloadTunnel
from railup.remote.tunnel import LOOPBACK, Tunnel
from railup.workloads.records import ACTIVE

START_SECONDS = 900  # pip may have to install JupyterLab first
REFUSED = "administratively prohibited"


def workload_connect(
    flags: Flags, id: str, port: int | None, background: bool, progress: Progress
) -> Result[WorkloadTunnel]:
    """No run record is kept, as the address holds the token."""
    with workloads_of(flags, id) as found:
        if not (parts := found.parts_of(id)):
            return Result(findings=found.failures)
        part = parts[0]
        if not part.record["jupyter"]:
            fix = "Read its output with `workload-logs`. `workload-run` with no command starts JupyterLab."
            raise InputError(f"{id} runs a command, so there is nothing to connect to.", fix)
        token, tunnel = part.token(), _open(part, port, progress)
    url = f"http://{LOOPBACK}:{tunnel.port}/lab?token={token}"
    if background:
        return Result({"id": id, "url": url, "port": tunnel.port, "token": token, "pid": tunnel.process.pid})
    try:
        progress.output(url)
        progress.note("Open that address in a browser. Ctrl-C closes the tunnel, and leaves the workload running.")
        with suppress(KeyboardInterrupt):
            if tunnel.process.wait():
                raise _broken(part, tunnel)
            progress.note("JupyterLab has ended.")
    finally:
        tunnel.close()
    return Result()


def _open(part: WorkloadPart, port: int | None, progress: Progress) -> Tunnel:
    _check_active(part)
    if not part.server():
        progress.note(f"Waiting for Slurm to start {part.record['id']}")
    while not (server := part.server()):
        _wait(part)
    tunnel, deadline = Tunnel(*server, port), time.monotonic() + START_SECONDS
    try:
        progress.note("Waiting for JupyterLab")
        while not tunnel.answers("/api"):
            _wait(part)
            if tunnel.process.poll() is not None or REFUSED in tunnel.said or time.monotonic() > deadline:
                raise _broken(part, tunnel)
    except BaseException:
        tunnel.close()
        raise
    return tunnel


def _wait(part: WorkloadPart) -> None:
    time.sleep(max(part.pause, 0.5))
    part.poll({})
    _check_active(part)


def _check_active(part: WorkloadPart) -> None:
    id, status = part.record["id"], part.record["status"]
    if status not in ACTIVE:
        fix = f"Start another with `workload-run`. `workload-logs --id {id} --stream stderr` shows what it said."
        raise RailupError("workload-ended", f"{id} has ended as {status}. {part.record['reason']}", fix, part.host)


def _broken(part: WorkloadPart, tunnel: Tunnel) -> RailupError:
    said = " ".join(tunnel.said.splitlines()[-1:])
    fix = "Run this again. The host's sshd must allow TCP forwarding; `workload-logs --stream stderr` shows JupyterLab."
    return RailupError("tunnel-failed", f"The tunnel does not reach JupyterLab. {said}", fix, part.host)
