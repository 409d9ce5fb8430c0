"""Prove that this host's container logs in to the members'. Nothing is changed."""

from typing import Any, Dict, List

from ..checks import logins


def run(container: str, members: List[Dict[str, Any]], check: bool) -> Dict[str, Any]:
    return logins.log_in(container, members)
