"""What the NVIDIA driver says is wrong."""

import re
from collections.abc import Iterator

from railup.model.hardware import PciDevice
from railup.stacks.base import Note
from railup.stacks.facts import HardwareFacts
from railup.stacks.nvidia.state import Xid, state_of

# A program's own fault, such as a bad pointer or a kill, rather than the GPU's.
PROGRAM_XIDS = (13, 31, 43, 45)
DMESG = "Look for Xid lines in `dmesg`."
OFF_THE_BUS = 79
LOST = re.compile(r"GPU is lost|Unable to determine the device handle|fallen off the bus", re.I)  # from nvidia-smi
RESTART = "Reboot the host; if the GPU stays away, power it off and on. Have it replaced if this returns."


def check(facts: HardwareFacts, gpus: list[PciDevice]) -> Iterator[Note]:
    state, listed = state_of(facts), facts.survey["gpu"]["devices"]
    if "mismatch" in state["said"].lower():
        yield Note("driver-library-mismatch", "error", f"nvidia-smi says: {state['said']}", "Reboot the host.")
    elif LOST.search(state["said"]):
        yield Note("gpu-not-visible", "error", f"The driver has lost a GPU. nvidia-smi says: {state['said']}", RESTART)
    elif state["said"]:
        yield Note(
            "gpu-driver-broken", "warning", f"The driver is loaded, and nvidia-smi fails: {state['said']}", DMESG
        )
    lost = [gpu["address"] for gpu in gpus if listed.get(gpu["address"], {}).get("index") is None]
    # A scheduler hides the GPUs of others' jobs from an ordinary user.
    if 0 < len(lost) < len(gpus) and facts.system["uid"] == 0:
        evidence = f"nvidia-smi does not list the GPU at {', '.join(lost)}."
        yield Note("gpu-not-visible", "error", evidence, DMESG).about(*lost)
    answering = [address for address, said in listed.items() if said.get("index") is not None]
    yield from _xids(state["xids"] or [], facts.settings["railup_xid_hours"] * 3600, answering)


def _xids(xids: list[Xid], seconds: int, answering: list[str]) -> Iterator[Note]:
    """A GPU that has left the bus stays away, however long ago that was, unless nvidia-smi lists it again."""
    for xid in xids:
        age = xid["age_seconds"]
        is_gone = xid["xid"] == OFF_THE_BUS and not any(f"{xid['card']}." in address for address in answering)
        if (age or 0) >= seconds and not is_gone:
            continue
        when = "" if age is None else f" {age / 3600:.1f} hours ago"
        evidence = f"The GPU at {xid['card']} logged Xid {xid['xid']}{when}."
        gpu = f"{xid['card']}.0"  # the log leaves out the PCI function
        if is_gone:
            yield Note("gpu-xid", "error", f"{evidence} It has fallen off the bus.", RESTART).about(gpu)
        elif xid["xid"] in PROGRAM_XIDS:
            yield Note("gpu-xid", "info", f"{evidence} That is most often a program's own fault.", DMESG).about(gpu)
        else:
            fix = "Look the number up in NVIDIA's Xid catalogue. Reset the GPU or reboot; replace it if it returns."
            yield Note("gpu-xid", "warning", evidence, fix).about(gpu)


def explain_listing(output: str, said: str) -> Note | None:
    """The errors are those of cuInit in the container."""
    if "CUDA error 802" in output:
        fix = "See `journalctl -u nvidia-fabricmanager` on the host."
        return Note("fabric-manager-not-ready", "error", f"CUDA does not start in the container: {said}", fix)
    if re.search("CUDA error 80[34]", output):
        evidence = f"The image's forward-compatibility library does not serve this driver or GPU: {said}"
        return Note("cuda-driver-too-old", "error", evidence, "Use a base with an older CUDA, or a later driver.")
    return None
