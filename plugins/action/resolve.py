"""Resolve one host from the inventory: its settings, how Ansible would reach it, and which roles it is to get."""

import gc
from contextlib import suppress
from typing import Any

from ansible import constants
from ansible.plugins.loader import become_loader, filter_loader, test_loader

from ansible_collections.railup.cluster.plugins.module_utils.probes.site import named_in
from railup import settings
from railup.errors import InputError, RailupError
from railup.flows.run import play_roles
from railup.model.play import RoleEntry
from railup.plan.host import DRIVER_ROLES, folder_of
from railup.remote.ansible import host_variables, play
from railup.remote.ansible.plugin import Action, plain
from railup.remote.ansible.request import PlaybookRequest
from railup.settings.given import given_to

OUT_OF_STEP = ("free", "host_pinned")  # how the names of such strategies end
TOO_LATE = (
    "Ansible chooses a play's hosts before it reads the inventory's variables. Give railup_hosts with -e or in the "
    "`vars` of import_playbook. In a play of your own, use `hosts`."
)


def _tune_ansible() -> None:
    """Once, in the process from which every task's worker is forked. A user's own Ansible is left as it is."""
    with suppress(RailupError):  # the task names a stack that is broken
        settings.catalogue()
    # What each worker would otherwise load anew.
    filter_loader.get("default")
    test_loader.get("defined")
    become_loader.get("sudo", class_only=True)
    gc.freeze()  # or each worker's collector would copy all that Ansible has loaded
    # Ansible asks for results every millisecond, which takes a tenth of a core for as long as a build lasts.
    constants.DEFAULT_INTERNAL_POLL_INTERVAL = max(constants.DEFAULT_INTERNAL_POLL_INTERVAL, 0.005)


if PlaybookRequest.current().folder:
    _tune_ansible()


class ActionModule(Action):
    def act(self, args: dict[str, Any], variables: Any, request: PlaybookRequest) -> dict[str, Any]:
        running = None if request.folder else play.current()
        is_tagged = running and variables.get("__railup_is_provision")
        chosen = play_roles.chosen_by_tags(running) if running and is_tagged else list(play_roles.IN_ORDER)
        if not chosen:
            return {"roles": [], "is_idle": True}
        host = plain(variables["inventory_hostname"])
        found = host_variables.describe(variables, self._templar, self._connection, request.ssh_config)
        given = given_to(host, found.pop("variables"), request.settings)
        found |= {"settings": given, "roles": [role for role in chosen if role != play_roles.PREFLIGHT]}
        found["is_check"] = bool(self._task.check_mode)
        found["scope"] = play_roles.scope_of_playbook(chosen, given)
        if not request.ssh_config:
            del found["ssh_common_args"]
        if running:
            found |= _entry(running, host, variables) if "role" in args else {"turn": running.task_id}
            host_variables.check_chosen(host, found["settings"].get("railup_hosts"), running.inventory, TOO_LATE)
        folder = folder_of(settings.effective({}, found["settings"])["railup_cluster"])
        return found | {"folder": folder, "named": named_in(found["settings"])}


def _entry(running: play.RunningPlay, host: str, variables: Any) -> RoleEntry:
    if running.strategy.endswith(OUT_OF_STEP):
        cause = f"The play has `strategy: {running.strategy}`, and railup plans for all its hosts at one point."
        raise InputError(cause, "Give railup's roles a play with `strategy: linear`.")
    entry = play_roles.enter(running, host, _past(running, host, variables), len(variables["ansible_play_batch"]))
    assert entry
    return entry


def _past(running: play.RunningPlay, host: str, variables: Any) -> play_roles.Past:
    """Registered variables outlast a play, so each must show that it is of this one."""
    last, planned, ended = (plain(variables.get(f"__railup_{name}", {})) for name in ("entered", "resolved", "ended"))
    preflight = plain(variables.get("__railup_preflighted")) or None
    if last.get("play") != running.id:
        return play_roles.Past(preflight=preflight)
    has_ended = ended.get("turn") == last["turn"] and host in ended["changes"]
    is_untouched = has_ended and ended["changes"][host] == running.changes.get(host, 0)
    is_locked = variables.get("__railup_lock", {}).get("turn") == planned.get("turn")
    working = variables.get("railup_plan", {}).get("roles", [])
    return play_roles.Past(
        preflight=preflight,
        done=last["done"] + [last["role"]] * has_ended,
        planned=planned if planned.get("play") == running.id else None,
        is_current=is_untouched and is_locked,
        has_new_drivers=last["role"] in DRIVER_ROLES and not running.is_check and bool({*working} & {*DRIVER_ROLES}),
        has_new_rails=last["role"] == "rails" and not running.is_check and "rails" in working,
    )
