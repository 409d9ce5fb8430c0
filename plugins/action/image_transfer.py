"""Hand the step of this name the login of its own registry, and no other. A login is never part of a plan."""

from typing import Any

from railup.plan.image import names
from railup.remote.ansible.plugin import Step, plain
from railup.remote.ansible.request import PlaybookRequest
from railup.settings import given

SERVERS = {names.DOCKER_HUB: "https://index.docker.io/v1/"}


class RegistryStep(Step):
    def pushed_or_pulled(self, args: dict[str, Any]) -> str | None:
        raise NotImplementedError

    def arguments(self, variables: Any) -> dict[str, Any]:
        args = super().arguments(variables)
        listed = {given.LOGINS: plain(self._templar.template(variables.get(given.LOGINS)))}
        logins = given.logins(listed, PlaybookRequest.current().settings)
        image = self.pushed_or_pulled(args)
        if image and (registry := names.split(image)[0]) in logins:
            args["login"] = logins[registry] | {"server": SERVERS.get(registry, registry)}
        return args


class ActionModule(RegistryStep):
    def pushed_or_pulled(self, args: dict[str, Any]) -> str | None:
        return (args.get("remote") or args["image"]) if args["verb"] in ("pull", "push") else None
