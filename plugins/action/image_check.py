"""Runs `module_utils/steps/image_check.py` on the host."""

from railup.remote.ansible.plugin import Step


class ActionModule(Step):
    pass
