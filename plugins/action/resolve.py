"""Resolve one host from the inventory: its settings, and how Ansible would reach it."""

import gc
from contextlib import suppress
from typing import Any

from ansible import constants
from ansible.plugins.loader import become_loader, filter_loader, test_loader

from ansible_collections.railup.cluster.plugins.module_utils.probes.site import named_in
from railup import settings
from railup.errors import RailupError
from railup.plan.host import folder_of
from railup.remote.ansible import host_variables
from railup.remote.ansible.plugin import Action, plain
from railup.remote.ansible.request import PlaybookRequest
from railup.settings.given import given_to


def _prepare() -> None:
    """Once, in Ansible's own process, from which every task's worker is forked."""
    with suppress(RailupError):  # the task names a stack that is broken
        settings.catalogue()
    # What each worker would otherwise load anew.
    filter_loader.get("default")
    test_loader.get("defined")
    become_loader.get("sudo", class_only=True)
    gc.freeze()  # or each worker's collector would copy all that Ansible has loaded
    # Ansible asks for results every millisecond, which takes a tenth of a core for as long as a build lasts.
    constants.DEFAULT_INTERNAL_POLL_INTERVAL = max(constants.DEFAULT_INTERNAL_POLL_INTERVAL, 0.005)


_prepare()


class ActionModule(Action):
    def act(self, args: dict[str, Any], variables: Any, request: PlaybookRequest) -> dict[str, Any]:
        found = host_variables.describe(variables, self._templar, self._connection, request.ssh_config)
        given = given_to(plain(variables["inventory_hostname"]), found.pop("variables"), request.settings)
        folder = folder_of(settings.effective({}, given)["railup_cluster"])
        return found | {"settings": given, "folder": folder, "named": named_in(given)}
