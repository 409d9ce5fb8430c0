"""Try everything that a host will have to fetch. Nothing is changed."""

import ssl
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, Callable, Dict, List, Optional, Tuple
from urllib.error import HTTPError

from . import downloads, repositories, web
from .machine import Machine
from .package_managers import MANAGERS, Failure, use_proxy


def try_repository(manager: str, repository: Dict[str, Any]) -> None:
    if not repositories.other_files(Machine(), manager, repository):
        downloads.signing_key(repository)
    *first, last = repositories.index_urls(manager, repository)
    try:
        downloads.try_url(first[0] if first else last)
    except Failure:
        downloads.try_url(last)


def try_file(file: Dict[str, Any]) -> None:
    if "://" in file["source"]:
        downloads.try_url(file["source"])
    else:
        downloads.verify(file["source"], file["sha256"], file["source"])


def try_packages(manager: str, names: List[str]) -> None:
    answer = MANAGERS[manager]().unavailable(names)
    if answer["missing"]:
        raise Failure(f"The host's repositories do not offer {', '.join(answer['missing'])}. {answer['complaint']}")


def try_registry(name: str) -> None:
    """Any answer will do: Docker has its own logins and certificates, and checks them itself."""
    errors = []
    for scheme in ("https", "http"):
        try:
            web.open_url(f"{scheme}://{name}/v2/", 15)
        except downloads.NETWORK_ERRORS as error:
            if not isinstance(error, HTTPError) and not isinstance(getattr(error, "reason", error), ssl.SSLError):
                errors.append(error)
                continue
        return
    raise Failure(f"Could not reach the image registry {name}: {errors[0]}")


def attempt(check: Tuple[str, Callable[[], Any]]) -> Optional[Dict[str, str]]:
    try:
        check[1]()
    except Failure as failure:
        return {"kind": check[0], "error": str(failure).strip()}
    return None


def run(manager: str, sources: Dict[str, Any], proxy: Dict[str, str], check: bool) -> Dict[str, Any]:
    """`sources` has `repositories`, `files`, the host's own `packages`, `registries`, and the `image`'s downloads."""
    use_proxy(proxy)
    tries: List[Tuple[str, Callable[[], Any]]] = []
    tries += [(item["name"], partial(try_repository, manager, item)) for item in sources["repositories"]]
    tries += [("file", partial(try_file, file)) for file in sources["files"]]
    if sources["packages"]:
        tries.append(("packages", partial(try_packages, manager, sources["packages"])))
    tries += [("registry", partial(try_registry, name)) for name in sources["registries"]]
    for item in sources["image"]:
        is_key = "key_url" in item
        tries.append(
            (item["name"], partial(downloads.signing_key, item)) if is_key else ("image", partial(try_file, item))
        )
    with ThreadPoolExecutor(8) as pool:
        return {"faults": [fault for fault in pool.map(attempt, tries) if fault]}
