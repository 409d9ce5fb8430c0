"""Run a step of `plugins/module_utils/` on the host. `meta/runtime.yml` leads each step's name here."""

from railup.remote.plugin import Step


class ActionModule(Step):
    pass
