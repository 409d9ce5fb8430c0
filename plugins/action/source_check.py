"""Runs `module_utils/steps/source_check.py` on the host, with the logins of the registries that it pulls from."""

from typing import Any

from railup.plan.preflight import sources
from railup.remote.ansible.plugin import Step, plain
from railup.remote.ansible.request import Request
from railup.settings import given


class ActionModule(Step):
    def arguments(self, variables: Any) -> dict[str, Any]:
        args = super().arguments(variables)
        listed = {given.LOGINS: plain(self._templar.template(variables.get(given.LOGINS)))}
        return args | {"logins": sources.logins_for(args["sources"], given.logins(listed, Request.current().settings))}
