"""Runs `module_utils/steps/daemon_json.py` on the host."""

from railup.remote.ansible.plugin import Step


class ActionModule(Step):
    pass
