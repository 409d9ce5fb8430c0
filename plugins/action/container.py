"""Runs `module_utils/steps/container.py` on the host."""

from railup.remote.ansible.plugin import Step


class ActionModule(Step):
    pass
