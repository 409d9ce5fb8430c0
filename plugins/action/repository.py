"""Runs `module_utils/steps/repository.py` on the host."""

from railup.remote.plugin import Step


class ActionModule(Step):
    pass
