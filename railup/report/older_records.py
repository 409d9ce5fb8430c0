"""Fills in the fields that a benchmark's record lacks if it was stored before findings named their devices.

Such a record has those facts only in its text. That text is on disk and cannot be reworded, so here alone it is read.
"""

import re

from railup.model.measurements import BenchResult


def complete(result: BenchResult) -> None:
    for finding in result["findings"]:
        if finding["id"] in ("rail-idle", "rail-errors") and not finding.keys() & {"device", "devices"}:
            words = re.findall(r"[\w-]+", finding["evidence"])
            rails = result.get("rails", {}).get(finding["host"] or "", [])
            finding["devices"] = [rail["device"] for rail in rails if rail["device"] in words]
    errors = [finding["evidence"] for finding in result["findings"] if finding["severity"] == "error"]
    for check in result.get("evidence", []):
        if not check["ok"] and "severity" not in check:
            check["severity"] = "error" if any(check["detail"] in evidence for evidence in errors) else "warning"
