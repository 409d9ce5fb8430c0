"""`export --to cdi`: write each host's CDI spec on the controller."""

from dataclasses import replace
from pathlib import Path, PurePosixPath

from railup import state
from railup.flows.result import Progress, Result
from railup.flows.run.cluster_run import ClusterRun
from railup.flows.run.selection import Flags, resolve
from railup.model.results import CdiExport


def export_cdi(flags: Flags, out: Path, image: str | None, progress: Progress) -> Result[CdiExport]:
    """Hosts that all have the same spec share one file; otherwise each has a folder."""
    chosen = replace(flags, settings=flags.settings | ({"railup_cdi_image": image} if image else {}))
    cluster_run = ClusterRun(resolve(chosen, "use"), state.Run("export"), progress)
    cluster_run.execute("cdi_spec", {})
    well = [host for host in cluster_run.hosts if cluster_run.status_of(host) == "ok"]
    made = {host: step for host in well if (step := cluster_run.last_planned(host).get("cdi")) and "spec" in step}
    are_alike = len({step["spec"] for step in made.values()}) == 1 and len(made) == len(cluster_run.hosts)
    files = {}
    for host, step in made.items():
        file = (out if are_alike else out / host) / PurePosixPath(step["path"]).name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(step["spec"])
        files[host] = str(file)
    device = next((step["device"] for step in made.values()), None)
    return cluster_run.result(
        {
            "to": "cdi",
            "files": list(dict.fromkeys(files.values())),
            "specs": files,
            "device": device,
            "members": len(cluster_run.cluster["members"]),
            "took_part": len(made),
        }
    )
