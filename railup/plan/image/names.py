"""Image names, as Docker reads them."""

import re

from railup.plan.host import Host

DOCKER_HUB = "docker.io"


def split(image: str) -> tuple[str, str]:
    """The registry, and the rest."""
    first, slash, rest = image.partition("/")
    if not (slash and re.search(r"[.:]|^localhost$", first)):
        first, rest = DOCKER_HUB, image
    first = DOCKER_HUB if first == "index.docker.io" else first
    return first, f"library/{rest}" if first == DOCKER_HUB and "/" not in rest else rest


def parts(image: str) -> tuple[str, str, str]:
    """The registry, the repository, and the digest or else the tag."""
    registry, rest = split(image)
    rest, _, digest = rest.partition("@")
    repository, _, tag = rest.partition(":")
    return registry, repository, digest or tag or "latest"


def at_registry(image: str, registry: str | None) -> str:
    return f"{registry.rstrip('/')}/{split(image)[1]}" if registry else image


def id_on(host: Host, image: str) -> str | None:
    """None if the host lacks it."""
    images = host.survey["docker"]["images"]
    registry, rest = split(image)
    name = rest.removeprefix("library/") if registry == DOCKER_HUB else f"{registry}/{rest}"
    if "@" in name:
        name = re.sub(r":[^/@]*@", "@", name)  # a digest outranks a tag
    elif ":" not in name.rpartition("/")[2]:
        name += ":latest"
    by_id = re.fullmatch(r"(?:sha256:)?([\da-f]{12,64})", image)
    same = (id for id in images.values() if by_id and id.startswith(f"sha256:{by_id[1]}"))
    return images.get(name) or next(same, None)


def contents(hosts: list[Host]) -> dict[str, str | None]:
    """What to compare between the hosts, by host, since Docker's two stores give one image different ids.

    It is of the image that each host's plan names. One id is one image, whatever each engine says of it.
    """
    by_id = {id: content for host in hosts for id, content in host.survey["docker"]["image_contents"].items()}
    ids = {host.name: id_on(host, host.steps["image"]["tag"]) for host in hosts}
    return {name: id and by_id.get(id, id) for name, id in ids.items()}


def is_replaced(host: Host) -> bool:
    """Whether the tag is about to name another image."""
    return any(host.steps["image"][way] for way in ("build", "receive", "load"))
