"""Names and helpers that the lab's programs share."""

import shutil
import subprocess
from pathlib import Path

SPACE = Path("/mnt/space")
FILES = Path(__file__).parent / "files"
NETWORK = "198.18.0"  # set aside for benchmarks by RFC 2544
SWITCH = f"{NETWORK}.254"
USER = "ops"
HOST_RELEASE, HOST_SUITE = "13", "trixie"
BASE_IMAGE, BASE_SUITE = "debian:12", "bookworm"
MAX_GUESTS = 2
GUEST_LINKS = {1: "198.18.2", 2: "198.18.1"}  # a guest's eth1 and eth2, and their networks


def guest_mac(guest: int, link: int) -> str:
    return f"52:54:00:00:{link:02x}:{guest:02x}"


def run(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def put(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def install(name: str, target: Path) -> None:
    """Copy one of the lab's scripts into a root."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(FILES / name, target)
    target.chmod(0o755)
