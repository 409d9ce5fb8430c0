"""The site's files in the cluster's container, which mounts railup's copies of them.

The host's own could be gone after a reboot. Docker would then not start the container, or make a folder in their place.
"""

from dataclasses import dataclass

from railup.hardware.site.files import SiteFile
from railup.model.steps.container import SiteCopies
from railup.model.survey import FolderEntry
from railup.plan.host import Host, folder_of

FOLDER = "site"
ID = "site-files-changed"


@dataclass(frozen=True)
class Copies:
    host: Host
    files: list[SiteFile]

    @property
    def volumes(self) -> list[str]:
        return [f"{file.path if file.is_folder else self._place(file)}:{file.path}:ro" for file in self.files]

    @property
    def step(self) -> SiteCopies:
        sources = {_name(file): file.path for file in self.files if not file.is_folder}
        return {"folder": f"{folder_of(self.host.cluster)}/{FOLDER}", "sources": sources}

    def lost(self) -> list[str]:
        return [file.path for file in self.files if not file.is_folder and not self._sha256(file)]

    def outdated(self) -> list[str]:
        return [file.path for file in self.files if file.sha256 and self._sha256(file) not in (None, file.sha256)]

    def left_over(self) -> list[str]:
        kept = [name.partition("/")[2] for name in self._entries if name.startswith(f"{FOLDER}/")]
        return [name.replace("%", "/") for name in kept if name not in self.step["sources"]]

    def warn_of_changes(self, left_out: list[str]) -> None:
        """`left_out` has the variables that a launch goes without for that reason."""
        kinds = {"lacks": self.lost(), "has an earlier": self.outdated(), "still has": self.left_over()}
        if differences := [f"{words} {', '.join(paths)}" for words, paths in kinds.items() if paths]:
            evidence = f"The cluster's container is behind the host: it {' and '.join(differences)}."
            if left_out:
                evidence += f" Ranks there go without {' and '.join(left_out)}, and so may go without GPUDirect."
            self.host.warn(ID, evidence, "Run `provision`.")

    @property
    def _entries(self) -> dict[str, FolderEntry]:
        return self.host.survey["cluster"]["entries"]

    def _sha256(self, file: SiteFile) -> str | None:
        entry = self._entries.get(f"{FOLDER}/{_name(file)}")
        return entry["sha256"] if entry else None

    def _place(self, file: SiteFile) -> str:
        return f"{folder_of(self.host.cluster)}/{FOLDER}/{_name(file)}"


def _name(file: SiteFile) -> str:
    return file.path.replace("/", "%")
