"""Runs `module_utils/steps/rdma_userspace.py` on the host."""

from railup.remote.ansible.plugin import Step


class ActionModule(Step):
    pass
