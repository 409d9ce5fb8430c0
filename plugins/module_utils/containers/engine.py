"""Docker's own command, for the modules about images."""

import hashlib
import json
from typing import Any, Dict, Optional

from ..errors import Failure
from ..machine import execute

LONG_SECONDS = 4 * 3600
# The parts of an image's configuration that act. Engines differ in which others they show, and in how they show none.
SETTINGS = (
    *("Cmd", "Entrypoint", "Env", "ExposedPorts", "Healthcheck", "Labels"),
    *("OnBuild", "Shell", "StopSignal", "User", "Volumes", "WorkingDir"),
)


def docker(*arguments: str, doing: str, seconds: float = LONG_SECONDS) -> str:
    """`doing` completes `Could not ...`."""
    status, output, errors = execute(["docker", *arguments], seconds)
    if status:
        raise Failure(f"Could not {doing}: {(errors or output).strip()[-1500:]}")
    return output.strip()


def described(image: str) -> Optional[Dict[str, Any]]:
    """None if the host lacks the image."""
    status, output, _ = execute(["docker", "image", "inspect", image])
    return None if status else json.loads(output)[0]


def id_of(image: str) -> Optional[str]:
    return (described(image) or {}).get("Id")


def content_of(image: str) -> Optional[str]:
    found = described(image)
    return content(found) if found else None


def content(description: Dict[str, Any]) -> str:
    """A digest of an image's layers and settings, by which images are compared between hosts.

    An id will not do: the classic store's is that of the configuration, and containerd's that of the manifest or index.
    """
    config, layers = description.get("Config") or {}, (description.get("RootFS") or {}).get("Layers")
    if not layers:  # containerd's store may hold an index, and no image of it for this host
        return str(description["Id"])
    parts = [description.get("Architecture"), layers, {name: config[name] for name in SETTINGS if config.get(name)}]
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
