"""Runs `module_utils/steps/repository.py` on the host."""

from railup.remote.ansible.plugin import Step


class ActionModule(Step):
    pass
