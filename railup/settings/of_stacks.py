"""The settings that follow from the stacks: their own, and those that choose among them."""

from collections.abc import Mapping

from railup import stacks
from railup.model.setting_values import SpecOption
from railup.model.settings import GivenSettings
from railup.stacks.base import GpuStack, NicStack, Stack
from railup.stacks.setting import Setting

REQUIRED = "railup_required_stacks"


def choices(among: list[Stack]) -> dict[str, list[str]]:
    """Ansible would refuse a user's stack if the argument specs had these."""
    gpus = [stack for stack in among if isinstance(stack, GpuStack)]
    nics = [stack for stack in among if isinstance(stack, NicStack)]
    return {
        "railup_gpu": ["auto", "none", *(stack.name for stack in gpus)],
        "railup_nic": ["auto", "none", *(stack.name for stack in nics)],
        "railup_nic_driver": ["inbox", *sorted({name for stack in nics for name in stack.drivers} - {"inbox"})],
        "railup_image_gpu": ["auto", *sorted(name for stack in gpus for name in stack.stage_names), "none"],
        "railup_image_nic": ["auto", "inbox", *sorted(name for stack in nics for name in stack.stage_names)],
    }


def is_named(stack: Stack, given: GivenSettings) -> bool:
    """Whether any of these settings has a value that only this stack makes valid."""
    values: Mapping[str, object] = given
    others = choices([other for other in stacks.every() if other is not stack])
    is_chosen = any(
        values.get(name) in own and values[name] not in others[name] for name, own in choices([stack]).items()
    )
    own_keys = {setting.name for setting in stack.settings}
    repositories = {f"railup_{name}_key_fingerprint" for name in given.get("railup_repositories") or {}}
    apps = (given.get("railup_apps") or {}).values()
    has_app = any(not isinstance(app, str) and app.get("gpu") == stack.name for app in apps)
    return is_chosen or has_app or bool(own_keys & repositories)


def option(setting: Setting) -> SpecOption:
    made = SpecOption(description=setting.description, type=setting.type)
    if setting.type == "list":
        made["elements"] = "str"
    if setting.default is not None:
        made["default"] = setting.default
    if setting.choices:
        made["choices"] = list(setting.choices)
    return made
