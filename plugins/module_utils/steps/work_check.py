"""Look for work in the way of a step that one of Ansible's own modules takes."""

from typing import Any, Dict, List, Optional

from ..consent.guards import Guards, reporting, stop_if_busy


@reporting
def run(guards: Guards, check: bool, covered: Optional[List[str]] = None) -> Dict[str, Any]:
    if not check:
        stop_if_busy(guards, covered)
    return {"changed": False}
