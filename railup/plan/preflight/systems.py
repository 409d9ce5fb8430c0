"""On a system that railup does not know, it uses what works and installs nothing."""

from railup.plan.host import Host
from railup.stacks.recipe import Recipe

ARCHITECTURES = ("x86_64", "aarch64")


def is_supported(host: Host) -> bool:
    """Whether there is anything to plan. What an unknown system lacks is found later, by `admit`."""
    facts, architecture = host.facts, host.survey["system"]["architecture"]
    if architecture not in ARCHITECTURES:
        evidence = f"The host runs {facts.system_name} on {architecture}."
        host.fault("unsupported-os", evidence, f"Use a host with {' or '.join(ARCHITECTURES)}.")
        return False
    if not facts.distribution:
        evidence = f"railup does not know {facts.system_name}. It uses the drivers and the engine that are there."
        host.warn("unknown-os", evidence, "Keep them up to date yourself: railup installs nothing on this host.")
    elif facts.settings["railup_os_like"] and not facts.is_known:
        evidence = f"railup does not know {facts.system_name}, and treats it as {facts.distribution.name}."
        host.warn("unknown-os", evidence, "Unset railup_os_like to have nothing installed on this host.")
    return True


def admit(host: Host, recipe: Recipe) -> Recipe:
    """The recipe, or an empty one and a fault if it would take packages or an initramfs on an unknown system."""
    facts = host.facts
    if facts.distribution:
        return recipe
    lacking = [name for name in recipe.base if name not in facts.packages]
    with host.noting_faults():
        if lacking or recipe.packages or recipe.pins or recipe.file or recipe.builds_modules or recipe.dkms:
            raise facts.cannot_install(recipe.what + (f" ({', '.join(lacking)})" if lacking else ""))
        if recipe.initramfs:
            raise facts.cannot_install(f"a new initramfs ({recipe.reboot})")
        return recipe
    return Recipe()
