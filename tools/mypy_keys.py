"""A mypy plugin. By itself mypy refuses `survey["typo"]`, but lets `survey.get("typo")` pass."""

from collections.abc import Callable

from mypy.errorcodes import TYPEDDICT_ITEM
from mypy.nodes import StrExpr
from mypy.plugin import MethodSigContext, Plugin
from mypy.plugins.default import DefaultPlugin
from mypy.types import FunctionLike, TypedDictType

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


def _check_key(context: MethodSigContext) -> None:
    key = context.args[0][0] if context.args and context.args[0] else None
    if isinstance(key, StrExpr) and isinstance(context.type, TypedDictType) and key.value not in context.type.items:
        name = context.type.fallback.type.name
        context.api.fail(f'TypedDict "{name}" has no key "{key.value}"', key, code=TYPEDDICT_ITEM)


def plugin(version: str) -> type[Plugin]:
    return Keys
