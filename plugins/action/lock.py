"""Connect to all the play's hosts and lock them; or, with `release`, let go of an earlier lock.

A task holds the lock itself, and hands it to its playbook together with the names of the steps that it has `done`.
"""

import os
from typing import Any

from railup.plan import run_wide
from railup.remote import lock
from railup.remote.ansible.plugin import Action, plain
from railup.remote.ansible.request import PlaybookRequest


class ActionModule(Action):
    def act(self, args: dict[str, Any], variables: Any, request: PlaybookRequest) -> dict[str, Any]:
        if request.folder:
            return {} if args.get("release") else dict(request.get("lock"))
        held = plain(variables.get("__railup_lock", {})).get("holder")
        if held:
            lock.release(held)
        if args.get("release"):
            return {}
        resolved = {
            plain(name): plain(variables["hostvars"][name]["__railup_resolved"])
            for name in variables["ansible_play_hosts"]
        }
        wait = run_wide.lock_wait({name: host["settings"] for name, host in resolved.items()})
        routes = {name: host["target"] | {"socket": None} for name, host in resolved.items()}
        holder, hosts = lock.acquire_for(os.getppid(), routes, wait)  # an action runs in a child of ansible-playbook
        return {"holder": holder, "hosts": hosts, "done": []}
