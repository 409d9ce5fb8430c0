"""Read a host, with all the state that railup manages. Nothing is changed."""

from typing import Any, Dict

from ..probes import host, site


def run(folder: str, named: site.Named, check: bool) -> Dict[str, Any]:
    """`folder` is the cluster's. `named` has further paths to look at."""
    return host.survey(folder, named)
