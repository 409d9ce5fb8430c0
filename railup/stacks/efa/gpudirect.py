"""GPUDirect RDMA on EFA: through Amazon's own kernel driver, or through dma-buf with a plugin that is new enough."""

from railup.model.hardware import RdmaPort
from railup.stacks.efa import image, tables
from railup.stacks.efa.state import state_of
from railup.stacks.facts import Facts, Unsupported, numbers_in
from railup.stacks.recipe import Recipe
from railup.stacks.stage import ports_of

PEER_MEMORY = "efa_nv_peermem"
WAIVER = "OFI_NCCL_DISABLE_GDR_REQUIRED_CHECK"
AMAZONS_DRIVER = "railup_nic_driver to efa, for Amazon's own kernel driver"


def ports(facts: Facts) -> list[RdmaPort]:
    """The EFA devices, if they are the rails. A p6 also has ConnectX cards, which only manage NVLink."""
    return ports_of(facts, "1d0f") if facts.settings["railup_nic"] in ("auto", "efa") else []


def plan(facts: Facts, result: Recipe, has_dma_buf: bool) -> None:
    """Only Amazon's driver has a `p2p` file. It names NVIDIA while that driver can reach the GPUs' memory."""
    chosen, said = facts.settings["railup_nvidia_gpudirect"], [port.get("p2p") for port in ports(facts)]
    has_plugin = facts.settings["railup_image_nic"] in ("auto", "efa") or image.may_bring_own_plugin(facts)
    if not has_plugin:
        evidence = "The image goes without its efa stage, so NCCL has no plugin for EFA, and stops on several hosts."
        fix = "Unset railup_image_nic, or allow TCP with NCCL_NET: Socket in railup_env."
        result.advice.append(("image-stage-left-out", evidence, fix))
    old = _plugin_without_dma_buf(facts)
    takes_dma_buf = has_dma_buf and not old
    if chosen == "none" or (takes_dma_buf and chosen != "peermem"):
        return
    is_linked = all(str(text).startswith("NVIDIA") for text in said)
    # Amazon's module for the link loads only beside NVIDIA's open ones.
    can_link = None not in said and (is_linked or facts.state("nvidia")["open"])
    if can_link and chosen != "dma-buf":
        # Where railup loaded the module, it stays in the plan, and so in the list for the next boot.
        if PEER_MEMORY in facts.modules or not is_linked:
            result.optional_modules.append(PEER_MEMORY)
        return
    if facts.settings["railup_nic_driver"] == "efa" and not state_of(facts)["installed"]:
        return  # the plan is made again once that driver is there
    evidence, fix = _why_off(chosen == "peermem" and takes_dma_buf, old, said, can_link)
    if has_plugin and not (takes_dma_buf or is_linked) and _is_fatal(facts):
        fix += f" To run without it, set {WAIVER} to 1 in railup_env."
        raise Unsupported(f"{evidence} On such a host the plugin refuses to start without it.", fix, "no-gpudirect")
    result.advice.append(("no-gpudirect", evidence, fix))


def _why_off(is_by_choice: bool, old: str | None, said: list[str | None], can_link: bool) -> tuple[str, str]:
    if is_by_choice:
        why, fix = "railup_nvidia_gpudirect is peermem", f"Unset that, or set {AMAZONS_DRIVER}."
    elif old:
        why = f"the plugin of the EFA installer {old} does not use dma-buf on these devices"
        fix = f"Set railup_image_nic_version to {tables.DEFAULT}, or {AMAZONS_DRIVER}."
    else:
        why, fix = "dma-buf needs the open modules and kernel 5.12", f"Use those, or set {AMAZONS_DRIVER}."
    if can_link:
        return f"GPUDirect RDMA is off: {why}.", "Unset railup_nvidia_gpudirect."
    if None not in said:
        return f"GPUDirect RDMA is off: {why}, and {PEER_MEMORY} needs the open modules.", "Use NVIDIA's open modules."
    return f"GPUDirect RDMA is off: {why}, and the loaded efa module shows no peer memory.", fix


def _is_fatal(facts: Facts) -> bool:
    """The plugin insists on GPUDirect where there are NVSwitches, as on p4d and p5, unless it is told not to.

    Amazon's earlier drivers, which Ubuntu's kernel for AWS has carried too, state a version and have no `p2p` file.
    Some of them have peer memory all the same.
    """
    is_unknown = any(port.get("module_version") and port.get("p2p") is None for port in ports(facts))
    is_waived = facts.settings["railup_env"].get(WAIVER) in (1, "1")
    return bool(facts.pci("10de", "0680")) and not is_unknown and not is_waived


def _plugin_without_dma_buf(facts: Facts) -> str | None:
    """The version of the installer in railup's own image, if it is known to be too old."""
    version = image.version_of(facts) or ""
    is_railups = not facts.settings["railup_image"] and facts.settings["railup_image_nic"] in ("auto", "efa")
    if not is_railups or not numbers_in(version) or not tables.PLUGIN.covers(version):
        return None
    is_early = any(port["pci"] and port["pci"]["device"] in tables.EARLY_DEVICES for port in ports(facts))
    return None if (tables.DMA_BUF_ON_EARLY_DEVICES if is_early else tables.DMA_BUF).covers(version) else version
