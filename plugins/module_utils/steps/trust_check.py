"""Prove that this host's container logs in to the members'. Nothing is changed."""

from typing import TYPE_CHECKING, Any, Dict, List

from ..checks import logins

if TYPE_CHECKING:
    from railup.model.steps.members import MemberLogin


def run(container: str, members: List["MemberLogin"], check: bool) -> Dict[str, Any]:
    return logins.log_in(container, members)
