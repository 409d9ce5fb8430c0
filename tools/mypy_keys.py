"""A mypy plugin. By itself mypy refuses `survey["typo"]`, but lets `.get("typo")` and `"typo" in` pass."""

from collections.abc import Callable

from mypy.errorcodes import TYPEDDICT_ITEM
from mypy.nodes import ComparisonExpr, StrExpr
from mypy.plugin import MethodContext, MethodSigContext, Plugin
from mypy.plugins.default import DefaultPlugin
from mypy.types import FunctionLike, Type, TypedDictType, flatten_nested_unions, get_proper_types

Hook = Callable[[MethodSigContext], FunctionLike]


class Keys(Plugin):
    def get_method_signature_hook(self, fullname: str) -> Hook | None:
        if fullname != "typing.Mapping.get":
            return None
        usual = DefaultPlugin(self.options).get_method_signature_hook(fullname)

        def hook(context: MethodSigContext) -> FunctionLike:
            _check_key(context)
            return usual(context) if usual else context.default_signature

        return hook

    def get_method_hook(self, fullname: str) -> Callable[[MethodContext], Type] | None:
        return _check_membership if fullname == "typing.Mapping.__contains__" else None


def _check_membership(context: MethodContext) -> Type:
    """Of a union, one member with that key is enough: the test tells them apart."""
    test, key = context.context, context.args[0][0]
    if isinstance(context.type, TypedDictType) and isinstance(test, ComparisonExpr) and isinstance(key, StrExpr):
        members = get_proper_types(flatten_nested_unions([context.api.get_expression_type(test.operands[-1])]))
        if all(isinstance(member, TypedDictType) and key.value not in member.items for member in members):
            # mypy drops the errors of `__contains__`, and tries `__iter__` instead.
            errors = context.api.msg.errors
            watchers, errors._watchers = errors._watchers, []
            _check_key(context)
            errors._watchers = watchers
    return context.default_return_type


def _check_key(context: MethodSigContext | MethodContext) -> None:
    key = context.args[0][0] if context.args and context.args[0] else None
    if isinstance(key, StrExpr) and isinstance(context.type, TypedDictType) and key.value not in context.type.items:
        name = context.type.fallback.type.name
        context.api.fail(f'TypedDict "{name}" has no key "{key.value}"', key, code=TYPEDDICT_ITEM)


def plugin(version: str) -> type[Plugin]:
    return Keys
