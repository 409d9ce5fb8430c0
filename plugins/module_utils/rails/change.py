"""Change the rails so that the host undoes the change by itself, unless a new login confirms it.

`begin` notes the way back and starts the timer before it changes anything. `confirm` writes the boot files.
"""

import contextlib
import fcntl
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, Any, Callable, Dict, Iterator, List, Optional, Tuple

from .. import atomic, background, loader
from ..errors import Failure, Refusal
from ..machine import Machine
from . import arp, at_boot, drift, journal, kernel, managers, store
from .programs import run
from .tunings import kinds

if TYPE_CHECKING:
    from railup.model.rails import Journal, RailChange, RailLink

ARM_SECONDS, CARRIER_SECONDS, SETTLE_SECONDS = 60, 20, 45
AGAIN = "then run the command again."
UNDONE = "The host has its earlier settings again."


def begin(change: "RailChange", touched: drift.Touched, token: str) -> None:
    machine = Machine()
    with _locked():
        try:
            noted = journal.make(machine, change, touched, token, _locking_run())
            _save(store.PENDING, noted)
            _start_timer(machine, token)
        except (Failure, OSError) as failure:
            managers.write(machine, {store.PENDING: None})
            raise Refusal("rails-failed", f"{failure} Nothing was changed.", f"Remove the cause, {AGAIN}") from None
        try:
            _apply(machine, noted, change["probes"])
        except Refusal as refusal:
            raise _undone(machine, noted, *refusal.args) from None
        except Exception as failure:
            raise _undone(machine, noted, "rails-failed", str(failure), f"Remove the cause, {AGAIN}") from None
        noted["is_applied"] = True
        _save(store.PENDING, noted)


def _locking_run() -> str:
    """A run takes its lock again after a reboot, which takes a moment."""
    deadline = time.monotonic() + ARM_SECONDS
    while time.monotonic() < deadline:
        holder = background.lock_holder()
        if holder:
            return holder
        time.sleep(0.5)
    raise Failure("The run no longer has the host's lock.")


def confirm(token: str) -> bool:
    """Only over a new login, which shows that the host can still be reached.

    False while the run lacks its lock: one of Ansible's workers can outlive a controller that was killed.
    """
    machine = Machine()
    with _locked():
        noted = _pending(machine, token)
        if not noted:
            outcome = json.loads(machine.text(store.OUTCOME) or "{}")
            if outcome.get("token") != token:
                raise Refusal(
                    "rails-failed", "The connection was lost before the change began.", "Run the command again."
                )
            if outcome["refusal"]:
                raise Refusal(*outcome["refusal"])
            return True
        if background.lock_holder() != noted["run"]:
            return False
        try:
            if not noted["is_applied"]:
                raise Failure("The change was ended half way.")
            _write_boot_files(machine, noted)
        except Exception as failure:
            raise _undone(machine, noted, "rails-failed", str(failure), f"Remove the cause, {AGAIN}") from None
        _end(token, [])
    return True


@background.busy()
def timer(token: str) -> None:
    """A process of its own. Its time runs from the end of `begin`, however that ends. A survey waits for it."""
    machine = Machine()
    atomic.write(f"{store.RUN}/armed", token.encode(), 0o600)
    with _locked():
        noted = _pending(machine, token)
    deadline = time.monotonic() + (noted["seconds"] if noted else 0)
    while time.monotonic() < deadline and machine.exists(store.PENDING):
        time.sleep(0.2)
    with _locked():
        noted = _pending(machine, token)
        if noted:
            cause = f"No new login reached the host within {noted['seconds']} s of the change to its rails."
            fix = "Look for what ties SSH to the rails or their addresses: routes, rules or a firewall."
            _undone(machine, noted, "rails-rolled-back", cause, fix)


def _start_timer(machine: Machine, token: str) -> None:
    """Under systemd it is a service, as the end of a login may end all that the login started."""
    atomic.write(store.TIMER, loader.script(loader.SOURCES, f"{__name__}:timer", {"token": token}).encode(), 0o600)
    command = [sys.executable, "-I", store.TIMER]
    if machine.exists("/run/systemd/system"):
        unit = [f"--unit=railup-rails-timer-{token}", "--property=Restart=on-abnormal"]
        run(machine, "systemd-run", "--quiet", "--collect", *unit, *command)
    else:
        quiet = subprocess.DEVNULL
        subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, cwd="/", start_new_session=True)
    deadline = time.monotonic() + ARM_SECONDS
    while machine.value(f"{store.RUN}/armed") != token:
        if time.monotonic() > deadline:
            raise Failure("The timer that would take the change back did not start.")
        time.sleep(0.05)


def _apply(machine: Machine, noted: "Journal", probes: bool) -> None:
    lifelines, links = _lifelines(machine), noted["new_links"]
    if probes:
        _refuse_taken_addresses(machine, links)
    failures = managers.switch(machine, noted["old_links"], links, noted["live_files"], noted["links_after"])
    failures = failures or _await_links(machine, links)
    if failures:
        raise Failure(" ".join(failures))
    _keep_rules(machine, noted)
    _tune(machine, noted, files=False)
    deadline = time.monotonic() + SETTLE_SECONDS  # a reload may have networkd renew another interface's lease
    while _lifelines(machine) != lifelines and time.monotonic() < deadline:
        time.sleep(0.5)
    if _lifelines(machine) != lifelines:
        cause = "The change moved the default route, or the route to this controller."
        raise Refusal("rails-rolled-back", cause, "Choose subnets that are in use nowhere else.")


def _keep_rules(machine: Machine, noted: "Journal") -> None:
    """Preflight refuses a networkd that is set to delete others' rules, but one that runs may not have read that."""
    if any(link["backend"] == "networkd" for link in noted["old_links"] + noted["new_links"]):
        left = kernel.others_rules(machine, [])
        for command in (command for command in noted["others_rules"] if command not in left):
            run(machine, *command)


def _tune(machine: Machine, noted: "Journal", files: bool) -> None:
    for step in noted["tunings"]:
        if step["tuning"]["is_file"] == files:
            (kinds.undo if step["retires"] else kinds.write)(machine, step["tuning"], step["after"])


def _lifelines(machine: Machine) -> Tuple[Any, ...]:
    defaults = [
        route for route in kernel.routes(machine) if (route["to"], route["table"]) == (kernel.EVERYWHERE, "main")
    ]
    return kernel.login(machine, kernel.links(machine)), defaults


def _refuse_taken_addresses(machine: Machine, links: List["RailLink"]) -> None:
    present = kernel.links(machine)
    own = {link["mac"] for link in present.values()}

    def holders(link: "RailLink") -> List[str]:
        name, address = link["interface"], link["address"]
        if not address or address in present[name]["addresses"]:
            return []
        run(machine, "ip", "link", "set", "dev", name, "up")
        deadline = time.monotonic() + CARRIER_SECONDS
        while machine.value(f"/sys/class/net/{name}/carrier") != "1" and time.monotonic() < deadline:
            time.sleep(0.1)
        answers = arp.ask(name, [kernel.without_prefix(address)])
        return [f"{mac} has {one}, on {name}" for one, macs in answers.items() for mac in macs if mac not in own]

    with ThreadPoolExecutor(32) as pool:
        taken = [said for found in pool.map(holders, links) for said in found]
    if taken:
        fix = (
            "Free that address, or give this host others in railup_rail_addresses. If the network answers for every"
            " address, set railup_skip_checks to [addresses]."
        )
        raise Refusal("rail-address-taken", f"Another machine is in the way: {'; '.join(taken)}.", fix)


def _await_links(machine: Machine, links: List["RailLink"]) -> List[str]:
    """A manager answers before it has acted. Returns what is still amiss."""
    deadline = time.monotonic() + SETTLE_SECONDS
    while True:
        network = kernel.read(machine)
        lacking = [f"{said}." for link in links for said in kernel.lacks(network, link)]
        if not lacking or time.monotonic() > deadline:
            return lacking
        time.sleep(0.3)


def _write_boot_files(machine: Machine, noted: "Journal") -> None:
    """The record goes first, so that it names every file if the host dies here."""
    lacking = _await_links(machine, noted["new_links"])
    if lacking:
        raise Failure(" ".join(lacking))
    script = loader.script(loader.SOURCES, f"{at_boot.__name__}:run", {})
    has_unit = store.UNIT in noted["record"]["setup"]["files"]
    record = json.dumps(noted["record"], indent=2, sort_keys=True) + "\n"
    managers.write(machine, {store.RECORD: record, store.AT_BOOT: script if has_unit else None, **noted["boot_files"]})
    _enable_unit(machine)
    _tune(machine, noted, files=True)


def _enable_unit(machine: Machine) -> None:
    """By hand: `systemctl enable` reloads systemd, which takes the GPUs from running containers."""
    if machine.exists(store.UNIT) and not os.path.lexists(store.ENABLED):
        os.makedirs(os.path.dirname(store.ENABLED), exist_ok=True)
        os.symlink(store.UNIT, store.ENABLED)
    elif not machine.exists(store.UNIT) and os.path.lexists(store.ENABLED):
        os.unlink(store.ENABLED)


def _undone(machine: Machine, noted: "Journal", id: str, cause: str, fix: str) -> Refusal:
    """Go all the way back, and return what to tell of it."""
    old, failures = noted["old_links"], []
    steps: List[Callable[[], Optional[List[str]]]] = [
        lambda: managers.switch(machine, noted["new_links"], old, noted["files_now"], noted["links_now"]),
        lambda: _await_links(machine, [link for link in old if link["interface"] in noted["links_now"]]),
        lambda: _keep_rules(machine, noted),
        *(partial(kinds.undo, machine, step["tuning"], step["now"]) for step in reversed(noted["tunings"])),
        lambda: _enable_unit(machine),
    ]
    for step in steps:
        try:
            failures += step() or []
        except Exception as failure:  # whatever it is, the other steps are still due
            failures.append(str(failure) or repr(failure))
    said = f"Not all of it could be taken back: {' '.join(failures)}" if failures else UNDONE
    refusal = [id, f"{cause} {said}", fix]
    _end(noted["token"], refusal)
    return Refusal(*refusal)


def _end(token: str, refusal: List[str]) -> None:
    _save(store.OUTCOME, {"token": token, "refusal": refusal})
    os.unlink(store.PENDING)


def _pending(machine: Machine, token: str) -> "Optional[Journal]":
    noted: Optional[Journal] = json.loads(machine.text(store.PENDING) or "null")
    return noted if noted and noted["token"] == token else None


def _save(path: str, data: "Journal | Dict[str, Any]") -> None:
    atomic.write(path, json.dumps(data).encode(), 0o600)


@contextlib.contextmanager
def _locked() -> Iterator[None]:
    os.umask(0o022)
    os.makedirs(store.RUN, mode=0o700, exist_ok=True)
    with open(store.LOCK, "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
