"""Have the host's manager configure the rails, and no other interface.

It does so from a file under /run, which goes before the boot file. So the boot file can be written last.
"""

import os
import tempfile
from typing import TYPE_CHECKING, Dict, List, Optional

from .. import atomic
from ..errors import Failure
from ..machine import Machine
from . import kernel
from .programs import run

if TYPE_CHECKING:
    from railup.model.rails import LinkAtRest, RailLink

Files = Dict[str, Optional[str]]  # None for one that is absent
# Where netplan has `configure`, its `generate` writes only systemd's units.
NETPLAN_PROGRAMS = ("/usr/lib*/netplan/configure", "/usr/lib*/netplan/generate", "/lib/netplan/generate")


def live_path(link: "RailLink") -> Optional[str]:
    if link["backend"] == "networkd":
        order = "10" if link["manager"] == "netplan" else "08"
        return f"/run/systemd/network/{order}-{_profile(link)}.network"
    if link["backend"] == "NetworkManager":
        return f"/run/NetworkManager/system-connections/{_profile(link)}.nmconnection"
    return None


def _profile(link: "RailLink") -> str:
    return f"{'netplan-' * (link['manager'] == 'netplan')}railup-{link['interface']}"


def live_paths(link: "RailLink") -> List[str]:
    """At boot netplan also makes a file for udev, which must not outlast the link or its MTU."""
    for_udev = f"/run/systemd/network/10-{_profile(link)}.link" if link["manager"] == "netplan" else None
    return [path for path in (live_path(link), for_udev) if path]


def live_files(machine: Machine, link: "RailLink", boot_text: str) -> Files:
    """netplan works in a folder of its own: on the host it would rewrite every interface's file."""
    if link["manager"] != "netplan":
        return dict.fromkeys(live_paths(link), boot_text)
    with tempfile.TemporaryDirectory(dir="/run", prefix="railup-") as root:
        atomic.write(f"{root}{link['file']}", boot_text.encode(), 0o600)
        programs = [path for pattern in NETPLAN_PROGRAMS for path in machine.glob(pattern)]
        run(machine, next(iter(programs), "netplan's generator"), "--root-dir", root)
        files = {path: machine.text(root + path) for path in live_paths(link)}
    if not files[live_paths(link)[0]]:
        raise Failure(f"netplan made no file for {link['interface']}.")
    return files


def write(machine: Machine, files: Files) -> None:
    """networkd reads as a user of its own; netplan and NetworkManager want files for root alone."""
    for path, text in files.items():
        if text is None and machine.exists(path):
            os.unlink(machine.path(path))
        elif text is not None and machine.text(path) != text:
            is_public = "/systemd/" in path or "/sysctl.d/" in path
            atomic.write(machine.path(path), text.encode(), 0o644 if is_public else 0o600)


def switch(
    machine: Machine, old: List["RailLink"], new: List["RailLink"], files: Files, at_rest: Dict[str, "LinkAtRest"]
) -> List[str]:
    """From the old links to the new. An interface that is left with none is set `at_rest`.

    It goes on after a failure, as the way back must do all that it can, and returns what failed.
    """
    present = kernel.links(machine)
    successors = {link["interface"]: link for link in new}
    with_mtu = {link["interface"] for link in old if link["mtu"]}
    for link in old:
        if link["backend"] == "NetworkManager" and live_path(link) not in map(live_path, new):
            machine.run("nmcli", "connection", "delete", "id", _profile(link))
    failures = []
    try:
        write(machine, files)
        if any(link["backend"] == "networkd" for link in old + new):
            run(machine, "networkctl", "reload")
    except (Failure, OSError) as failure:
        failures.append(str(failure))
    for link in old:
        kernel.remove(machine, link, successors.get(link["interface"]))
    for name in (name for name in {**at_rest, **successors} if name in present):
        try:
            if name in successors:
                _activate(machine, successors[name])
                if name in with_mtu and not successors[name]["mtu"]:
                    run(machine, "ip", "link", "set", "dev", name, "mtu", str(at_rest[name]["mtu"]))
            else:
                kernel.rest(machine, name, at_rest[name])
        except Failure as failure:
            failures.append(str(failure))
    return failures


def _activate(machine: Machine, link: "RailLink") -> None:
    if link["backend"] == "networkd":
        run(machine, "networkctl", "reconfigure", link["interface"])
    elif link["backend"] == "NetworkManager":
        paths = [live_path(link), link["file"] if link["manager"] == "NetworkManager" else None]
        machine.run("nmcli", "connection", "load", *filter(None, paths))  # it complains of the one that is absent
        run(machine, "nmcli", "--wait", "45", "connection", "up", "id", _profile(link))
    else:
        kernel.add(machine, link)
