"""Prove that this host's container logs in to the members'. Nothing is changed."""

from typing import TYPE_CHECKING, List

from ..checks import logins

if TYPE_CHECKING:
    from railup.model.checks import TrustCheck
    from railup.model.steps.members import MemberLogin


def run(container: str, members: List["MemberLogin"], check: bool) -> "TrustCheck":
    return logins.log_in(container, members)
