"""Runs `module_utils/step_container.py` on the host."""

from railup.remote.plugin import Step


class ActionModule(Step):
    pass
