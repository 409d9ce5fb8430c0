"""A setting's option in an argument spec, and the values of those that the spec only calls a `dict`."""

from typing import Any

from typing_extensions import NotRequired, TypedDict

# Docker's own daemon.json, which may hold anything.
DaemonJson = dict[str, Any]
Word = str | int | float | bool
Variable = Word | list[Word] | None


class SpecOption(TypedDict):
    description: str | list[str]
    type: str
    elements: NotRequired[str]
    default: NotRequired[Any]
    choices: NotRequired[list[str]]


class AddedApp(TypedDict, total=False):
    """It has either `image` or `versions`."""

    gpu: str | None
    image: str
    versions: dict[str, str]


class ImageFile(TypedDict, total=False):
    source: str
    sha256: str


class RegistryLogin(TypedDict):
    user: str
    password: str


class RepositoryOverride(TypedDict, total=False):
    uri: str
    key_url: str
    suite: str
    components: list[str]
