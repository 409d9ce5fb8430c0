"""Runs `module_utils/step_daemon_json.py` on the host."""

from railup.remote.plugin import Step


class ActionModule(Step):
    pass
