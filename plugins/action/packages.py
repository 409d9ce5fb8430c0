"""Runs `module_utils/steps/packages.py` on the host."""

from railup.remote.ansible.plugin import Step


class ActionModule(Step):
    pass
