"""The input of the role `image`, and of the playbooks about images."""

from typing_extensions import NotRequired, TypedDict, final

from railup.model.steps.common import Upload

# What a GPU vendor's image stage needs to know of the driver. Only that vendor reads it.
DriverFacts = dict[str, object]
# From another host, by way of the image `remote` in a registry, or else directly.
Receive = TypedDict("Receive", {"remote": str | None, "from": str})


class Send(TypedDict):
    remote: str | None
    address: NotRequired[str]  # where the host offers the image, if there is no `remote`


class _FileForImage(TypedDict):
    name: str
    source: str  # an address, or a path on the host
    sha256: str
    is_upload: bool


@final
class StagedFile(_FileForImage):
    """A file of the build context that is fetched, or that is on the host."""


class ImageArchive(_FileForImage):
    mark: str  # the image's second name, which shows what archive it came from


class Vetting(TypedDict):
    image: str
    gpu: str | None
    driver: DriverFacts | None
    whole: bool  # it is ready-made, and not only a base
    script: str


class ImageStep(TypedDict, total=False):
    """A run that only replaces keys has just the `tag`. Only the image tasks have the `id`."""

    tag: str
    name: str | None  # a further name to give it
    id: str | None
    base: str | None  # if it is built from a recipe, here or on another host
    try_pull: str | None
    pull: str | None
    load: ImageArchive | None
    uploads: list[Upload]
    build: bool
    rebuild: bool
    files: dict[str, str]  # the build context
    staged: list[StagedFile]
    vet: Vetting | None
    send: Send | None
    receive: Receive | None


class PrefetchStep(TypedDict):
    """What begins in the background."""

    pull: str | None  # the base or the ready-made image
    build: bool


class CommitStep(TypedDict):
    container: str
    keys: str  # a pattern for the host's files that must not be in the image


class VerifyStep(TypedDict):
    flags: list[str]
    script: str
    calls: dict[str, list[str]]


class CdiStep(TypedDict):
    path: str
    device: str
    image: str | None
    script: str
    spec: NotRequired[str]  # at the proof


class CheckedItem(TypedDict):
    name: str
    ok: bool | None  # None if it was skipped
    detail: str
    fix: str | None


class ImageOutcome(TypedDict, total=False):
    left_out: list[str]  # of a commit
    pushed: str | None
