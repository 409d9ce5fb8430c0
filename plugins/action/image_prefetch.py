"""Hand the step of this name the login of the registry that it is to pull from."""

from typing import Any

from ansible_collections.railup.cluster.plugins.action.image_transfer import RegistryStep


class ActionModule(RegistryStep):
    def pushed_or_pulled(self, args: dict[str, Any]) -> str | None:
        return args["pull"] if args["state"] == "started" else None
