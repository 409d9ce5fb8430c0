"""What host code knows of the stacks. On a host, the text of `host_source` stands in for this module."""

from functools import cache

from railup import stacks
from railup.model.host_stacks import HostStack


@cache
def described() -> list[HostStack]:
    return [stack.for_hosts() for stack in stacks.every()]


def host_source() -> str:
    """The imports never run, and make the code travel. Each module is imported when needed, and may then fail."""
    modules = (module for stack in described() for module in (stack["probe"], *stack["tunings"].values()) if module)
    imports = "".join(f"    import {module}\n" for module in modules)
    return f"if False:\n{imports}\n\ndef described():\n    return {described()!a}\n"
