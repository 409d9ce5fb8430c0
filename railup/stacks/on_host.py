"""What host code knows of the stacks. On a host, the text of `host_source` stands in for this module."""

from functools import cache

from railup import stacks
from railup.model.host_stacks import HostStack


@cache
def described() -> list[HostStack]:
    return [stack.for_hosts() for stack in stacks.every()]


def host_source() -> str:
    """The imports never run, and make the probes travel. Each is imported when it is needed, and may then fail."""
    imports = "".join(f"    import {stack['probe']}\n" for stack in described() if stack["probe"])
    return f"if False:\n{imports}\n\ndef described():\n    return {described()!a}\n"
