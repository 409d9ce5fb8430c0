"""What the collection's steps, modules and actions take, and whether a type fits it."""

import ast
import collections.abc
import importlib
import inspect
import pkgutil
import runpy
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal, get_args, get_origin
from unittest import mock

from typing_extensions import get_type_hints, is_typeddict

from railup import model
from railup.model.plan import PlanStage, PlanVerb
from railup.model.steps.image import Vetting
from railup.plan.checks import SURVEY, CheckRole
from railup.remote.ansible.plugin import options_of
from support.yaml_types.expressions import alternatives, fields_of
from support.yaml_types.tasks import ROOT

STEPS = "ansible_collections.railup.cluster.plugins.module_utils.steps.{}:run"
ANSIBLE_TYPES = {"str": str, "path": str, "int": int, "bool": bool, "dict": dict, "raw": Any}


@dataclass(frozen=True)
class Parameters:
    types: dict
    required: set = field(default_factory=set)


# They run on the controller.
ACTIONS = {
    "image_vet": Parameters({"wanted": Vetting, "found": dict}, {"wanted", "found"}),
    "lock": Parameters({"last_play": bool}),
    "plan": Parameters(
        {"verb": PlanVerb, "stage": PlanStage, "batch": int, "report": bool, "checks": CheckRole}, {"verb"}
    ),
    "check": Parameters({"name": str}, {"name"}),
    "begin_batch": Parameters({"may_begin": bool, "role": str}, {"may_begin"}),
    "bench_allreduce": Parameters(dict.fromkeys(options_of("bench_allreduce"), Any)),
    "accept": Parameters({}),
    "controller_check": Parameters({}),
    "facts": Parameters({}),
    "newcomers": Parameters({}),
    "enter": Parameters({}),
    "look_ahead": Parameters({}),
    "remember": Parameters({"role": str}),
    "resolve": Parameters({"role": str}),
}


@cache
def parameters_of(name):
    if name in ACTIONS:
        return ACTIONS[name]
    if name == "reboot":
        own = importlib.import_module("ansible.plugins.action.reboot").ActionModule._VALID_ARGS
        return Parameters(
            dict.fromkeys(own, Any) | of_function(STEPS.format("work_check")).types, {"guards", "covered"}
        )
    if name == "survey":
        return of_function(SURVEY)
    return of_function(STEPS.format(name)) if (ROOT / f"plugins/action/{name}.py").exists() else _of_module(name)


def of_function(place):
    """`MODULE:FUNCTION` of the host code, with those of the function to which it passes its other arguments."""
    module = importlib.import_module(place.partition(":")[0])
    function = getattr(module, place.partition(":")[2])
    signature = inspect.signature(function).parameters
    own = {key: item for key, item in signature.items() if item.kind != item.VAR_KEYWORD and key != "check"}
    types = {key: kind for key, kind in _hints(function).items() if key in own}
    rest = [f"**{key}" for key, item in signature.items() if item.kind == item.VAR_KEYWORD]
    for call in ast.walk(ast.parse(inspect.getsource(function))):
        if isinstance(call, ast.Call) and any(ast.unparse(word) in rest for word in call.keywords):
            types = dict(list(_hints(getattr(module, call.func.id)).items())[len(call.args) :]) | types
    required = {key for key, item in own.items() if item.default is item.empty}
    return Parameters(types, required)


def _hints(function):
    """Host code names the model's types, which it cannot import."""
    found = pkgutil.walk_packages(model.__path__, f"{model.__name__}.")
    modules = [importlib.import_module(item.name) for item in found]
    hints = get_type_hints(function, localns={name: kind for module in modules for name, kind in vars(module).items()})
    return {name: kind for name, kind in hints.items() if name != "return"}


def _of_module(name):
    class Made(Exception):
        def __init__(self, argument_spec, **_):
            self.options = argument_spec

    def stop(*arguments, **named):
        raise Made(*arguments, **named)

    try:
        with mock.patch("ansible.module_utils.basic.AnsibleModule", stop):
            runpy.run_path(str(ROOT / f"plugins/modules/{name}.py"), run_name="__main__")
    except Made as made:
        options = made.options
    required = {key for key, option in options.items() if option.get("required")}
    return Parameters({key: _option_type(option) for key, option in options.items()}, required)


def _option_type(option):
    if "choices" in option:
        return Literal[tuple(option["choices"])]
    kind = option.get("type", "str")
    kind = list[ANSIBLE_TYPES[option.get("elements", "raw")]] if kind == "list" else ANSIBLE_TYPES[kind]
    return kind if option.get("required") or kind is Any else kind | None


def fits(given, wanted):
    return all(any(_fits(one, other) for other in alternatives(wanted)) for one in alternatives(given))


def _fits(given, wanted):
    if Any in (given, wanted) or given is wanted:
        return True
    origin, inner = get_origin(wanted) or wanted, get_args(wanted) or (Any, Any)
    if get_origin(given) is Literal:
        return all(value in inner if origin is Literal else type(value) is wanted for value in get_args(given))
    if is_typeddict(given) and is_typeddict(wanted):
        has, takes = fields_of(given), fields_of(wanted)
        return wanted.__required_keys__ <= has.keys() <= takes.keys() and all(fits(has[key], takes[key]) for key in has)
    if is_typeddict(given):
        return origin is dict and all(fits(kind, inner[1]) for kind in fields_of(given).values())
    if get_origin(given) is dict:
        return origin is dict and fits(get_args(given)[1], inner[1])
    is_sequence = origin in (list, collections.abc.Sequence)
    return get_origin(given) is list and is_sequence and fits(get_args(given)[0], inner[0])
