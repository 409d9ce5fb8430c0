"""Run railup's playbooks."""

import os
import shlex
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from railup import paths, secrecy
from railup.remote.ansible import programs
from railup.remote.ansible.request import PlaybookRequest

# Tasks that only steer the play or think on the controller; they are no steps of a host's.
STEERING = (
    "set_fact",
    "include_role",
    "include_tasks",
    "debug",
    "meta",
    "resolve",
    "lock",
    "plan",
    "newcomers",
    "remember",
)
# Left to itself, ansible-runner empties a result of over 700 kB, as the plan for twenty fresh hosts is.
WHOLE_RESULTS = {"MAX_EVENT_RES": str(sys.maxsize)}

State = Literal["started", "running", "ok", "changed", "skipped", "failed", "unreachable"]
STATES: dict[str, State] = {
    "runner_on_start": "started",
    "runner_retry": "running",
    "runner_on_ok": "ok",
    "runner_on_skipped": "skipped",
    "runner_on_failed": "failed",
    "runner_on_unreachable": "unreachable",
}


@dataclass(frozen=True)
class Event:
    host: str
    role: str
    step: str
    action: str
    state: State
    result: dict[str, Any]

    @property
    def kind(self) -> str:
        """The check's name if it is one of `railup.plan.checks`, and else the action."""
        return str(self.result.get("check", self.action))

    @property
    def steering(self) -> bool:
        return self.action in STEERING


def run_playbook(
    name: str,
    inventory: list[str],
    hosts: list[str],
    request: PlaybookRequest,
    on_event: Callable[[Event], None],
    on_output: Callable[[str], None],
    check: bool = False,
) -> int:
    """Run `playbooks/NAME.yml` on the hosts, and return Ansible's exit status."""
    import ansible_runner

    private = Path(request.folder or "")
    (private / "limit").write_text("\n".join(hosts))
    stop, crashes = threading.Event(), []

    def handle(raw: dict[str, Any]) -> bool:
        try:
            if raw.get("stdout"):
                on_output(secrecy.redact(raw["stdout"].replace("\r\n", "\n")))
            if raw.get("event") in STATES:
                on_event(_event(raw))
        except Exception as error:
            crashes.append(error)
            stop.set()
        return False  # events hold task results, and are not saved

    program, *arguments = programs.python_running("ansible.cli.playbook", "ansible-playbook")
    thread, runner = ansible_runner.run_async(
        private_data_dir=str(private),
        project_dir=os.getcwd(),
        binary=program,
        cmdline=shlex.join([*arguments, *["--check"] * check, str(paths.COLLECTION / "playbooks" / f"{name}.yml")]),
        inventory=inventory,
        limit=f"@{private / 'limit'}",
        envvars=programs.environment() | WHOLE_RESULTS | request.save(),
        settings={"pexpect_timeout": 0.2},
        suppress_env_files=True,
        event_handler=handle,
        cancel_callback=stop.is_set,
        quiet=True,
    )
    try:
        while runner.rc is None and thread.is_alive():
            stop.wait(0.02)  # not join(): one that Ctrl-C interrupts marks the thread as ended
    finally:
        stop.set()
        thread.join()
    if crashes:
        raise crashes[0]
    return 1 if runner.rc is None else int(runner.rc)


def _event(raw: dict[str, Any]) -> Event:
    data = raw["event_data"]
    result = data.get("res") if isinstance(data.get("res"), dict) else {}
    state = STATES[raw["event"]]
    return Event(
        host=data["host"],
        role=data.get("role", "").rpartition(".")[2],
        step=f"{data['task']}: {result['progress']}" if state == "running" and "progress" in result else data["task"],
        action=data.get("task_action", "").rpartition(".")[2],
        state="changed" if state == "ok" and result.get("changed") else state,
        result=result,
    )
