"""Runs `module_utils/steps/files.py` on the host."""

from railup.remote.ansible.plugin import Step


class ActionModule(Step):
    pass
