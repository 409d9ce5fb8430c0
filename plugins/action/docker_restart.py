"""Runs `module_utils/steps/docker_restart.py` on the host."""

from railup.remote.ansible.plugin import Step


class ActionModule(Step):
    pass
