"""The NVIDIA kernel driver: adopt it, repair it, or install it on a pinned branch."""

from datetime import date

from railup.model.hardware import PciDevice
from railup.stacks.facts import Facts, HardwareFacts, Unsupported
from railup.stacks.nvidia import branches, tables
from railup.stacks.nvidia.state import state_of
from railup.stacks.recipe import BranchLock, Recipe, Repository, mirror

# PCI device ids rise with the generations.
FIRST_MAXWELL, FIRST_TURING, FIRST_BLACKWELL, GRACE_HOPPER = 0x1340, 0x1E00, 0x2900, 0x2342
# From this branch on, a pinning package chooses the branch; before it, the packages' names do.
PINNING_FROM = 580
MODULES = ["nvidia", "nvidia_uvm"]
# The open modules have C++ sources, and not all of NVIDIA's packages depend on its compiler:
# https://github.com/NVIDIA/open-gpu-kernel-modules/issues/805
CXX = {"apt": "g++", "dnf": "gcc-c++"}
NOUVEAU = {"/etc/modprobe.d/railup-nouveau.conf": "blacklist nouveau\noptions nouveau modeset=0\n"}


def find_gpus(facts: HardwareFacts) -> list[PciDevice]:
    return facts.pci("10de", "03")


def on_disk(facts: Facts) -> str:
    """The version that the running kernel would load; empty if there is none. Debian calls it nvidia-current."""
    return next((version for name, version in facts.system["modules_on_disk"].items() if name.startswith("nvidia")), "")


def is_off_branch(facts: Facts) -> bool:
    """Whether the host has a driver that is to give way to railup_nvidia_branch."""
    have, pin = on_disk(facts) or facts.modules.get("nvidia"), facts.settings["railup_nvidia_branch"]
    return bool(have and pin and not f"{have}.".startswith(f"{pin}."))


def recipe(facts: Facts, nic_changes: bool) -> Recipe:
    state, loaded = state_of(facts), facts.modules.get("nvidia")
    have, pin = on_disk(facts) or loaded, facts.settings["railup_nvidia_branch"]
    registered = any(name.startswith("nvidia") for name in facts.system["dkms"])
    if is_off_branch(facts):
        result = _install(facts, have)
        result.replace = True
        result.reboot = f"The NVIDIA driver {loaded} is loaded, and railup_nvidia_branch is {pin}" if loaded else None
    elif loaded and (have != loaded or "mismatch" in state["said"].lower()):
        result = Recipe(reboot=f"The NVIDIA module {loaded} is still loaded, though the driver was upgraded")
    elif loaded and not state["answers"]:
        raise Unsupported(
            f"The NVIDIA module {loaded} is loaded, but nvidia-smi fails: {state['said']}",
            "Install that driver's nvidia-smi, or look for Xid lines in `dmesg`. railup leaves a loaded driver alone.",
            "gpu-driver-broken",
        )
    elif registered and (nic_changes or not on_disk(facts)):
        # After a kernel update without headers; or nvidia-peermem must find the new NIC driver's symbols.
        result = Recipe("the NVIDIA driver for the running kernel", builds_modules=True, dkms=["nvidia"])
        result.rebuild = nic_changes
        result.advice = branches.life(have, date.today()) if have else []
    elif have:
        result = Recipe(advice=branches.life(have, date.today()))
    else:
        result = _install(facts)

    if not loaded:
        result.modules = MODULES
        result.files |= NOUVEAU
    if "nouveau" in facts.modules and not loaded:
        result.initramfs, result.reboot = True, "nouveau holds the GPUs"
    return result


def offer(facts: Facts, what: str = "the NVIDIA driver") -> tables.Offer:
    return tables.OFFERS[facts.known_distribution(what).name]


def repository(facts: Facts) -> Repository:
    uri = f"{mirror(facts, 'nvidia')}/{facts.os}{facts.release.replace('.', '')}/{'sbsa' if facts.is_arm else 'x86_64'}"
    key, suite = offer(facts).key, "/" if facts.manager == "apt" else ""
    return Repository(
        "nvidia", uri, f"{uri}/{key.file}", [key.fingerprint], suite, [], "/usr/share/keyrings/cuda-archive-keyring.gpg"
    )


def default_branch(facts: Facts) -> int:
    """What a bare host gets. On a system where it would get nothing, what most others get."""
    usual = (offer(facts) if facts.distribution else tables.OFFERS["ubuntu-24.04"]).default
    has_old_gpus = any(int(gpu["device"], 16) < FIRST_TURING for gpu in find_gpus(facts))
    return min(usual, int(facts.settings["railup_nvidia_last_branch_before_turing"])) if has_old_gpus else usual


def _install(facts: Facts, have: str | None = None) -> Recipe:
    offered, version = offer(facts), facts.settings["railup_nvidia_branch"] or str(default_branch(facts))
    branch = int(version.partition(".")[0])
    is_open = _is_open(facts, branch)
    flavour = "open" if is_open else "proprietary"
    result = Recipe(f"the NVIDIA driver {version} ({flavour})", builds_modules=True, dkms=["nvidia"])
    result.advice = branches.life(version, date.today()) + branches.build(facts, version)
    if facts.settings["railup_nvidia_source"] == "distribution":
        if facts.os == "debian":  # which has a branch of its own choice
            result.what, result.advice = f"Debian's NVIDIA driver ({flavour})", []
        result.base = facts.settings["railup_gpu_packages"] or _distribution_packages(facts, branch, is_open)
        return result

    if offered.lacks_older and branch < offered.default:
        evidence = f"NVIDIA's repository for {facts.system_name} is not known to have branch {branch}."
        fix = f"Set railup_nvidia_source to distribution. From Turing on, branch {offered.default} serves too."
        if not facts.settings["railup_nvidia_branch"]:
            raise Unsupported(f"{evidence} No later one drives these GPUs.", fix)
        result.advice.append(("driver-branch-not-offered", evidence, fix))
    result.repositories = [repository(facts)]
    if is_open and not facts.settings["railup_build_packages"]:
        result.base = [CXX[facts.manager]]
    package = "nvidia-open" if is_open else "cuda-drivers"
    if facts.os == "rhel":
        exact = version if "." in version else f"{branch}.*"
        if offered.has_streams:
            result.stream = f"nvidia-driver:{branch}-{'open' if is_open else 'dkms'}"
        else:  # the package asks for its own version or a later one of its parts, so naming that is not enough
            result.lock = BranchLock(f"*nvidia*-{exact}", have and f"*nvidia*-{have.partition('.')[0]}.*")
        package += "" if offered.has_streams and "." not in version else f"-{exact}"
    elif branch >= PINNING_FROM:
        result.pins = [f"nvidia-driver-pinning-{version}"]
    else:
        package += f"-{branch}" + (f"={version}-*" if "." in version else "")
    result.packages = facts.settings["railup_gpu_packages"] or [package]
    return result


def _distribution_packages(facts: Facts, branch: int, is_open: bool) -> list[str]:
    facts.only_on("the distribution's NVIDIA driver", "ubuntu", "debian")
    if facts.os == "ubuntu":
        return [f"nvidia-headless-{branch}-server{'-open' if is_open else ''}", f"nvidia-utils-{branch}-server"]
    if facts.settings["railup_nvidia_branch"]:
        raise Unsupported(
            "Debian offers one NVIDIA branch only.", "Unset railup_nvidia_branch, or railup_nvidia_source."
        )
    return [
        "nvidia-open-kernel-dkms" if is_open else "nvidia-kernel-dkms",
        "nvidia-smi",
        "libcuda1",
        "nvidia-persistenced",
    ]


def _is_open(facts: Facts, branch: int) -> bool:
    ids = {int(gpu["device"], 16) for gpu in find_gpus(facts)}
    if not ids or min(ids) < FIRST_MAXWELL:
        raise Unsupported("No current NVIDIA driver suits this host's GPUs.", "Set railup_gpu to none.")
    old, new = min(ids) < FIRST_TURING, max(ids) >= FIRST_BLACKWELL or GRACE_HOPPER in ids
    chosen = facts.settings["railup_nvidia_modules"]
    is_open = not old if chosen == "auto" else bool(chosen == "open")
    if (is_open and old) or (not is_open and new):
        raise Unsupported(
            f"The {'open' if is_open else 'proprietary'} modules do not drive all of this host's GPUs. "
            "Maxwell, Pascal and Volta need the proprietary ones; Blackwell and Grace Hopper need the open ones.",
            "Leave railup_nvidia_modules at auto, and keep the two kinds in separate hosts.",
        )
    last = facts.settings["railup_nvidia_last_branch_before_turing" if old else "railup_nvidia_last_proprietary_branch"]
    if not is_open and branch > last:
        raise Unsupported(
            f"Branch {branch} has no proprietary modules for these GPUs.", f"Set railup_nvidia_branch to {last}."
        )
    return is_open
