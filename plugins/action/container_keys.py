"""Runs `module_utils/steps/container_keys.py` on the host."""

from railup.remote.ansible.plugin import Step


class ActionModule(Step):
    pass
