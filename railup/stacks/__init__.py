"""One folder for each GPU or NIC vendor. Each has a `STACK`, and is found by being here or by `discovery`."""

from collections.abc import Iterable
from functools import cache

from railup.errors import RailupError
from railup.stacks import discovery, validation
from railup.stacks.base import GpuStack, NicStack, Stack
from railup.stacks.facts import Unsupported
from railup.stacks.image import GpuImage, NicImage


@cache
def shipped() -> list[Stack]:
    return discovery.shipped()


@cache
def added() -> list[Stack]:
    """The user's own. Raises if any is broken, so that its hardware never passes for none."""
    accepted: list[Stack] = []
    for stack in discovery.added():
        validation.check(stack, shipped() + accepted)
        accepted.append(stack)
    return accepted


def every() -> list[Stack]:
    return shipped() + added()


@cache
def gpus() -> dict[str, GpuStack]:
    return {stack.name: stack for stack in every() if isinstance(stack, GpuStack)}


@cache
def nics() -> dict[str, NicStack]:
    return {stack.name: stack for stack in every() if isinstance(stack, NicStack)}


def usual_gpu() -> GpuStack:
    """The vendor to assume where no host has been read."""
    return next(stack for stack in gpus().values() if stack.is_usual)


def engines() -> list[str]:
    return sorted({stack.engine for stack in gpus().values() if stack.engine})


def library_prefixes() -> tuple[str, ...]:
    """Of the variables that the GPUs' libraries read from their settings files."""
    return tuple(f"{stack.library}_" for stack in gpus().values())


def gpu_images() -> dict[str, GpuImage]:
    return dict(sorted((stack.image.name, stack.image) for stack in gpus().values() if stack.image))


def nic_images() -> dict[str, NicImage]:
    """By the name of each of their stages."""
    return {name: stack.image for stack in nics().values() if stack.image for name in stack.image.names}


def lacking(names: Iterable[str]) -> list[str]:
    return [name for name in names if name not in gpus() and name not in nics()]


def require(names: Iterable[str], host: str | None = None) -> None:
    if absent := lacking(names):
        cause = f"railup_required_stacks has {', '.join(absent)}, and this controller has no such stack."
        raise Unsupported(cause, discovery.HOW_TO_ADD, "stack-missing", host=host)


def blame(failure: BaseException) -> RailupError | None:
    """An error that was raised in a user's stack, as a cause and a fix."""
    return discovery.blame(failure, added()) if added.cache_info().currsize else None
