"""The `railup_*` settings. Their names, types and defaults come from the argument specs and the stacks."""

from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple, cast

import yaml

from railup import paths, secrecy, stacks
from railup.errors import InputError
from railup.findings import redact
from railup.inputs.quantities import parse_choice
from railup.inputs.rails import parse_qos, traffic_class
from railup.inputs.rules import Rule
from railup.inputs.text import nearest
from railup.inputs.values import as_type, leaves
from railup.model.setting_values import SpecOption
from railup.model.settings import GivenSettings, Settings
from railup.settings import of_stacks, rules
from railup.stacks import discovery, validation
from railup.stacks.base import Stack

PREFIX = "railup_"
STORED = "as stored"
SET_BY_RAILUP = {"railup_plan", "railup_benchmark", "railup_accept"}
# This role's variables stand for the task's flags, and are no settings.
BENCHMARK_ROLE = "benchmark"
# In an argument spec, the type of a setting that another role states, and that this one takes as a parameter.
OF_ANOTHER_ROLE = "raw"
# A new member does not inherit these from the others.
HOST_ONLY = {"railup_cluster_address", "railup_rail_addresses"}
# Docker reads its values, so a number there is a number.
FREE_FORM = {"railup_docker_daemon"}
# Their keys or values may be names that a stack has brought.
NAMING_STACKS = ("railup_apps", "railup_repositories")
_TYPE_WORDS = {
    "bool": "true or false",
    "int": "a whole number",
    "float": "a number",
    "str": "text",
    "list": "a list",
    "dict": "a mapping",
}


class RoleSpec(NamedTuple):
    purpose: str
    options: dict[str, SpecOption]


@cache
def role_specs() -> dict[str, RoleSpec]:
    specs = {}
    for file in sorted(paths.COLLECTION.glob("roles/*/meta/argument_specs.yml")):
        entries = yaml.load(file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))["argument_specs"]
        options = (item for entry in entries.values() for item in entry.get("options", {}).items())
        public = {
            name: option for name, option in options if name not in SET_BY_RAILUP and option["type"] != OF_ANOTHER_ROLE
        }
        specs[file.parents[1].name] = RoleSpec(entries["main"]["short_description"], public)
    return specs


@cache
def shipped() -> dict[str, SpecOption]:
    """Every option in the argument specs. They list the shipped stacks' settings too."""
    specs = (spec for role, spec in role_specs().items() if role != BENCHMARK_ROLE)
    options = {name: option for spec in specs for name, option in spec.options.items()}
    return _with_choices(options, stacks.shipped())


@cache
def catalogue() -> dict[str, SpecOption]:
    """Every setting's option, with those of the user's stacks."""
    options = dict(shipped())
    for stack in stacks.added():
        for setting in stack.settings:
            if setting.name in options or setting.name in SET_BY_RAILUP:
                raise validation.clash(stack, f"the setting {setting.name}", "railup")
            options[setting.name] = of_stacks.option(setting)
    return _with_choices(options, stacks.every())


def _with_choices(options: dict[str, SpecOption], among: list[Stack]) -> dict[str, SpecOption]:
    return options | {name: options[name] | {"choices": found} for name, found in of_stacks.choices(among).items()}


def wanted(name: str) -> str:
    """What a setting takes, in words."""
    return _rule(name)[1]


def is_meant(name: str) -> bool:
    """Whether an inventory's variable is meant as a setting: RAILUP_SSH_PORT is, and RAILUP_HOME is not."""
    if name in role_specs()[BENCHMARK_ROLE].options:
        return False
    return name.startswith(PREFIX) or name.lower().replace("-", "_") in catalogue()


def checked(given: Mapping[str, object], where: str) -> GivenSettings:
    """The given settings in their proper types. None stands for `back to the default`."""
    settings = {}
    if required := given.get(of_stacks.REQUIRED) if where != STORED else None:
        stacks.require(_convert(of_stacks.REQUIRED, required, where))  # else its settings would pass for misspelt ones
    for name, value in given.items():
        if name not in catalogue():
            raise _unknown(name, where)
        is_empty = value is None or (isinstance(value, str) and not value.strip())
        settings[name] = None if is_empty else _convert(name, value, where)
    secrecy.learn_settings(settings)
    return as_given(settings)


def as_given(settings: Mapping[str, object]) -> GivenSettings:
    """For settings that have been checked."""
    return cast(GivenSettings, dict(settings))


def from_host(stored: Mapping[str, object]) -> GivenSettings:
    """A record's settings, checked as typed ones are. Consent is the user's to give, whatever the record says.

    A later railup's settings pass as they are, and so do those that may name a stack which this controller lacks.
    """
    required = checked({of_stacks.REQUIRED: stored.get(of_stacks.REQUIRED)}, STORED)["railup_required_stacks"]
    unjudged = (*of_stacks.choices([]), *NAMING_STACKS) if stacks.lacking(required or []) else ()
    known = {name: stored[name] for name in stored if name in catalogue() and name not in unjudged}
    return storable(as_given(stored), checked(known, STORED))


def storable(stored: GivenSettings, given: GivenSettings) -> GivenSettings:
    """What a host keeps: what it had, overridden by what is given now."""
    both, passing = (stored | given).items(), rules.marked("RUN_ONLY")
    return as_given({name: value for name, value in both if value is not None and name not in passing})


def effective(stored: GivenSettings, given: GivenSettings) -> Settings:
    """The defaults, under what a host has stored, under what it is given. Call it once a host, and keep the result."""
    chosen = {name: value for name, value in (stored | given).items() if value is not None}
    secrecy.learn_settings(chosen)  # a plan that Ansible made brings them from another process
    if qos := cast(GivenSettings, chosen).get("railup_rail_qos"):
        chosen.setdefault("railup_traffic_class", traffic_class(parse_qos(qos)))
    return cast(Settings, _defaults() | chosen)


def cluster_named(name: str | None) -> str:
    """That name once it is checked, or else the default."""
    return effective({}, checked({"railup_cluster": name}, "the cluster's name"))["railup_cluster"]


@cache
def _defaults() -> dict[str, object]:
    return {name: option.get("default") for name, option in catalogue().items()}


def _rule(name: str) -> Rule:
    option = catalogue()[name]
    if choices := option.get("choices"):
        return choices.__contains__, "one of " + ", ".join(map(str, choices))
    own = (setting.rule for stack in stacks.every() for setting in stack.settings if setting.name == name)
    return next(own, None) or rules.of(name) or (lambda _: True, _TYPE_WORDS[option["type"]])


def _unknown(name: str, where: str) -> InputError:
    cause = f"{name[:80]} ({where}) is not a setting."
    if name.startswith("ansible_") or name in ("all", "hosts"):
        return InputError(cause, "It belongs in an inventory, which --inventory takes.")
    if name in (of_role := role_specs()[BENCHMARK_ROLE].options):
        return InputError(cause, "Only the benchmark's role reads it. `bench-allreduce` has a flag for it.")
    word = name.lower().replace("-", "_")
    hint = nearest(word if word.startswith(PREFIX) else PREFIX + word, [*catalogue(), *of_role])
    return InputError(cause, f"{hint}docs/settings.md lists them all.")


def _convert(name: str, value: Any, where: str) -> Any:
    option, (test, words) = catalogue()[name], _rule(name)
    if name in rules.marked("UNSPLIT") and isinstance(value, str):
        value = [value]
    if option["type"] not in ("bool", "int", "float") and name not in FREE_FORM:
        _refuse_misread(name, value, where)
    with suppress(ValueError, KeyError, InputError):
        converted = as_type(option["type"], name, value)
        if option["type"] == "str" and "choices" in option:
            converted = parse_choice(converted, name, option["choices"])
        if test(converted):
            return converted
    hint = f" Is it another vendor's? {discovery.HOW_TO_ADD}" if name in of_stacks.choices([]) else ""
    raise InputError(f"{name} ({where}) cannot be {shown(name, value)}.", f"Make it {words}.{hint}")


def _refuse_misread(name: str, value: Any, where: str) -> None:
    """What was written is lost by now: an inventory's 24.10 arrives as 24.1, and its `no` as False."""
    if number := [leaf for leaf in leaves(value) if isinstance(leaf, float)]:
        cause = f"has {shown(name, number[0])}, which was read as a number, so a final 0 would be lost"
    elif isinstance(value, bool) and catalogue()[name]["type"] == "str" and "choices" not in catalogue()[name]:
        cause = f"was read as the truth value {value}"
    else:
        return
    fix = """Put it in quotes, like "24.10". A host's line in an INI inventory needs both kinds: '"24.10"'."""
    raise InputError(f"{name} ({where}) {cause}.", fix)


def shown(name: str, value: Any) -> str:
    """A mapping may hold tokens, so its values stay out."""
    if name in rules.marked("SECRET"):
        return "that secret value"
    if isinstance(value, dict):
        return f"that mapping of {', '.join(map(str, value))[:100] or 'nothing'}"
    return redact(repr(value))[:100]
