"""Rules for what the user adds to the cluster's container."""

from railup.inputs.job import parse_mounts
from railup.inputs.rules import Rule, matches

# railup's own mounts, which hold the keys and MPI's settings.
OWN_TARGETS = ("/root/.ssh", "/root/.openmpi", "/root/.prte", "/railup")
# railup sets these itself, has a setting for them, or could not find and reach the container with them.
OWN_FLAGS = (
    *("name", "hostname", "network", "net", "entrypoint", "user", "restart", "rm", "init", "label", "label-file"),
    *("volume", "mount", "privileged", "shm-size", "gpus"),
)


def _are_mounts(texts: list[str]) -> bool:
    mounts = parse_mounts(texts)
    is_hiding = any(
        f"{own}/".startswith(f"{mount.target}/") or mount.target.startswith(f"{own}/")
        for mount in mounts
        for own in OWN_TARGETS
    )
    return not is_hiding and all(text.isprintable() and not set(text) & set(',"') for text in texts)


def _are_flags(flags: list[str]) -> bool:
    is_whole = matches(r"--[a-z][a-z0-9-]*=[^\x00-\x1f\x7f]+")
    return all(is_whole(flag) and " --" not in flag and flag[2:].partition("=")[0] not in OWN_FLAGS for flag in flags)


UNSPLIT = {"railup_container_flags"}
RULES: dict[str, Rule] = {
    "railup_container_mounts": (
        _are_mounts,
        "a list like [/data, /opt/site:/site:ro], of absolute paths with no comma or quote, and with targets that"
        f" differ and leave {', '.join(OWN_TARGETS)} alone",
    ),
    "railup_container_flags": (
        _are_flags,
        "a list of Docker's long flags, one an item, each with `=` and its value, like --cap-add=SYS_PTRACE."
        f" railup keeps these to itself, or has a setting for them: {', '.join(OWN_FLAGS)}",
    ),
}
