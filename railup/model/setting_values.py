"""The values of the settings that are mappings. An argument spec says no more of one than `dict`."""

from typing import Any

from typing_extensions import TypedDict

# Docker's own daemon.json, which may hold anything.
DaemonJson = dict[str, Any]
Word = str | int | float | bool
Variable = Word | list[Word] | None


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
