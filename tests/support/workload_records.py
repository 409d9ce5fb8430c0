"""Constructed records of workloads."""

from railup.model.workloads import WorkloadRecord
from railup.workloads.order import WorkloadOrder
from support import shapes


def workload_record(id="wl-00000001", **fields):
    own = {"status": "pending", "created": "2026-01-01T00:00:00Z", "user": "anna", "gpus": []}
    unknown = dict.fromkeys(("port", "work_folder", "started", "deadline", "ended", "exit_code", "reason"))
    return shapes.check(WorkloadOrder("run", "true").about(id, "default", []) | own | unknown | fields, WorkloadRecord)
