"""A vendor's part of the image: how its stack chooses a base, makes a stage, and judges an image."""

from dataclasses import dataclass, field
from typing import Any

from railup.model.settings import Settings
from railup.stacks.facts import Configuration, Facts, Unsupported
from railup.stacks.stage import Stage

GB = 10**9
DriverFigures = dict[str, Any]  # JSON in the plan, which only the stack that wrote it reads


@dataclass(kw_only=True)
class ImageFacts(Configuration):
    """What an image is made for."""

    settings: Settings
    host: Facts | None = None  # `render-image` has none
    base: str = ""  # empty while it is being chosen
    peers: list[Facts] = field(default_factory=list)  # the hosts with the same vendor's GPUs, this one included
    kept: list[str] = field(default_factory=list)  # the bases that members run
    newest_ubuntu: str | None = None  # that the NIC's stage builds on


@dataclass(frozen=True)
class ImageSizes:
    """Estimates in bytes, for what nothing on the host or in the registry reports."""

    base: int = GB // 5  # packed
    build: int = 2 * GB  # what the recipe adds, unpacked


class GpuImage:
    """The collective stage, which gives the image the GPUs' library and the benchmark's programs."""

    name: str  # as railup_image_gpu and --gpu take it
    base: str | None = None  # the default; None is railup's plain one

    runtime: str | None = None  # the toolkit that `verify-image` looks for, as people write its name
    variables: str | None = None  # `judge` gets the image's variables that have this word in their names
    sizes = ImageSizes()
    words: tuple[str, ...] = ()  # an image with one of these in its name has those sizes
    repository: tuple[str, str] | None = None  # a pattern for the one in its bases, and the setting that moves it
    targets: tuple[str, str] | None = None  # a pattern for an item of railup_image_gpu_targets, and an example

    def default_base(self, facts: ImageFacts) -> str | None:
        return self.base

    def stage(self, facts: ImageFacts) -> Stage:
        raise NotImplementedError

    def driver_of(self, facts: Facts) -> DriverFigures:
        """What `judge` needs to know of a host."""
        return {}

    def judge(self, driver: DriverFigures, name: str, environment: dict[str, str]) -> str | None:
        """How an image's toolkit runs on the driver, in words, if that is known. Raises if it does not run."""
        return None

    def judge_library(self, driver: DriverFigures, version: str, environment: dict[str, str]) -> None:
        """Raises if the collective library that states this version does not run on the driver."""

    def explain_refusal(self, said: str) -> Unsupported | None:
        """Why no container starts, if Docker's message is this vendor's."""
        return None


class NicImage:
    """The stages that give the image a provider for libibverbs, where the distribution's will not do."""

    names: tuple[str, ...] = ()  # as railup_image_nic and --nic take them

    with_ofed: tuple[str, ...] = ()  # the stages after which `ofed_info` must work

    def choose(self, facts: ImageFacts) -> str:
        """One of `names`, or `inbox` for the distribution's."""
        return self.names[0]

    def stage(self, facts: ImageFacts, name: str) -> Stage:
        raise NotImplementedError

    def is_needed(self, facts: ImageFacts) -> bool:
        """Whether railup's own base is of no use without the stage."""
        return False

    def plain_base(self, facts: ImageFacts) -> str | None:
        """The base of an image with neither vendor's stage, if railup's plain one will not do."""
        return None

    def inbox(self, facts: ImageFacts, may_have_provider: bool) -> Stage:
        """The stage with the distribution's provider. Raises if the base's is sure not to serve these NICs."""
        return Stage.inbox()
