"""One process for each workload: it starts the container, keeps its logs, holds it to its limit and records its end.

The container has no restart policy, so a reboot ends it. Nothing here is within the container's reach.
"""

import contextlib
import os
import shutil
import signal
import sys
import threading
import time
from typing import TYPE_CHECKING, Any, Dict, Iterator, Optional, Tuple

from ansible_collections.railup.cluster.plugins.module_utils.consent.claims import birth, boot, is_alive, is_due
from ansible_collections.railup.cluster.plugins.module_utils.errors import Refusal

from . import engine, memory, process
from .store import ACTIVE, Ending, Workload, stamp

if TYPE_CHECKING:
    from railup.model.workloads import WorkloadOutcome, WorkloadRecord

GRACE_SECONDS = 10
DOCKER_RESTART_SECONDS = 15
TICK_SECONDS = 0.2
MOST_LOG_BYTES = 2 << 30

Output = Iterator[Tuple[str, bytes]]


def supervise(workload: Workload) -> None:
    workload.own(wait=True)
    record = workload.load()
    if record["status"] not in ACTIVE:
        return
    output, kills = None, memory.Kills(record["container_id"])
    try:
        output = _start(workload, record) if is_due(record) else None
        _find_process(workload, record)
    except Refusal as refusal:
        record_end(workload, record, ("failed", f"It did not start. {refusal.args[1]}"))
        return
    copier = threading.Thread(target=_keep_logs, args=(workload, record, output), daemon=True)
    copier.start()
    ending = _guard(workload, record, kills)
    copier.join(GRACE_SECONDS)
    _note_kills(workload, record, kills)
    record_end(workload, record, ending, DOCKER_RESTART_SECONDS)


def record_end(
    workload: Workload, record: "WorkloadRecord", ending: Optional[Ending] = None, patience: float = 0
) -> "WorkloadRecord":
    """Record the end of a workload whose processes are gone, which frees its GPUs. Returns it even on a full disk."""
    outcome = workload.outcome() or _outcome(workload, record, ending, patience)
    ended: WorkloadRecord = {**record, **outcome}
    if workload.keep_outcome(outcome) or workload.try_save(ended):  # else only the container knows the exit code
        remove_container(ended)
        shutil.rmtree(workload.path("agent"), ignore_errors=True)
        workload.try_save(ended)
    return ended


def _outcome(
    workload: Workload, record: "WorkloadRecord", ending: Optional[Ending], patience: float
) -> "WorkloadOutcome":
    state = _last_state(record, patience) or {}
    code = state["ExitCode"] if state.get("Status") == "exited" and record["started"] else None
    status, reason = ending or workload.asked_to_stop() or ending_of(record, code, record["boot"] != boot())
    if state.get("OOMKilled") and not record.get("killed_for_memory"):
        workload.note(memory.KILLED.format("a process of the workload"))
    if status == "failed" and not ending and (state.get("OOMKilled") or record.get("killed_for_memory")):
        reason = "It ran out of memory."
    workload.note(f"Ended as {status}, with {'no exit code' if code is None else f'exit code {code}'}. {reason}")
    return {"status": status, "reason": reason, "exit_code": code, "ended": stamp()}


def ending_of(record: "WorkloadRecord", code: Optional[int], rebooted: bool) -> Ending:
    if not record["started"]:
        return "failed", "It was given up before it started."
    if rebooted:
        return "failed", "The host was restarted."
    if code is None:
        return "failed", "Docker was stopped, or the container was removed."
    if code == 128 + signal.SIGKILL:
        return "failed", "It was killed, from outside or for lack of memory."
    if code == 128 + signal.SIGTERM:
        return "failed", "It was stopped from outside, as by a restart of Docker."
    return ("failed", "The command failed.") if code else ("finished", "The command ended.")


def remove_container(record: "WorkloadRecord") -> None:
    with contextlib.suppress(Refusal):
        engine.remove(record["container"])
        record["removed"] = True


def _start(workload: Workload, record: "WorkloadRecord") -> Output:
    """The limit is on record before the container runs, so that a successor of this process knows it too."""
    output, limit = engine.attach(record["container"]), record["max_runtime"]
    record.update({"started": stamp(), "deadline": stamp(limit) if limit else None, "clock": time.monotonic()})
    workload.save(record)
    try:
        engine.start(record["container"])
    except engine.Down:  # it may run all the same
        workload.note("Docker did not say whether it has started.")
        return output
    workload.note(f"Started. It may run until {record['deadline']}." if limit else "Started, with no time limit.")
    return output


def _find_process(workload: Workload, record: "WorkloadRecord") -> None:
    """No answer from Docker does not mean that the container is gone, so its GPUs stay taken until there is one."""
    if record.get("pid"):
        return
    state = _last_state(record, DOCKER_RESTART_SECONDS)
    record["status"] = "running"
    if state is None and record["started"]:
        workload.note("Docker does not answer. The workload counts as running until it does.")
        workload.try_save(record)
        while state is None:
            state = _last_state(record, DOCKER_RESTART_SECONDS)
    pid = (state or {}).get("Pid", 0)
    record["pid"], record["birth"] = pid, pid and birth(pid)
    workload.try_save(record)


def _guard(workload: Workload, record: "WorkloadRecord", kills: memory.Kills) -> Optional[Ending]:
    """Wait for the workload's end, and bring it about when that is due."""
    ending = None
    while is_alive(record) and not ending:
        time.sleep(TICK_SECONDS)
        _note_kills(workload, record, kills)
        overdue = record["max_runtime"] and _since(record["clock"]) >= record["max_runtime"]
        ending = ("timed-out", "It reached its maximum runtime.") if overdue else workload.asked_to_stop()
    for number in (signal.SIGTERM, signal.SIGKILL):
        if ending and is_alive(record):
            process.signal_all(record["pid"], number)
            workload.note(f"Sent {number.name}. {ending[1]}")
            sent = time.monotonic()
            while is_alive(record) and _since(sent) < GRACE_SECONDS:
                time.sleep(TICK_SECONDS)
    while is_alive(record):  # paused, or stuck in a driver: its GPUs stay taken
        remove_container(record)
        time.sleep(1)
    return ending


def _note_kills(workload: Workload, record: "WorkloadRecord", kills: memory.Kills) -> None:
    for event in kills.news():
        workload.note(event)
        record["killed_for_memory"] = True


def _keep_logs(workload: Workload, record: "WorkloadRecord", output: Optional[Output]) -> None:
    room = {name: MOST_LOG_BYTES - _size(workload.path(name)) for name in engine.STREAMS.values()}
    refused = None
    while output or is_alive(record):
        if output is None:
            with contextlib.suppress(engine.Down):
                output = engine.attach(record["container"])
                workload.note("Its output is logged again, after a break in which some may be lost.")
        for stream, data in output or ():
            if stream == "stderr" and not refused:
                refused = memory.refused_in(data)
                if refused:
                    workload.note(refused)
            if room[stream] > 0:
                workload.append(stream, data)
                room[stream] -= len(data)
                if room[stream] <= 0:
                    workload.note(f"Its {stream} has reached {MOST_LOG_BYTES >> 30} GiB, and the rest is dropped.")
        output = None
        time.sleep(1 if is_alive(record) else 0)


def _last_state(record: "WorkloadRecord", patience: float) -> Optional[Dict[str, Any]]:
    """None if Docker gives no answer. It may be restarting, and learns of an end a moment after the kernel."""
    asked = time.monotonic()
    state: Optional[Dict[str, Any]] = None
    while True:
        with contextlib.suppress(Refusal):
            state = dict((engine.inspect("containers", record["container"]) or {}).get("State", {}))
            if not state.get("Running") or birth(state["Pid"]):
                return state
        if _since(asked) >= patience:
            return state
        time.sleep(TICK_SECONDS)


def _since(moment: float) -> float:
    """By the clock that setting the date does not move."""
    return time.monotonic() - moment


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.exists(path) else 0


def main() -> None:
    supervise(Workload(sys.argv[1]))
