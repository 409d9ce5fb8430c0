"""The rules of rules.yml, which describes their form."""

import re
from dataclasses import dataclass, field
from functools import cache
from importlib import resources

import yaml

from railup.findings import Severity


@dataclass(frozen=True)
class Sign:
    """One way that a line shows a cause. `word` is in every such line, and is much cheaper to look for."""

    id: str
    word: str
    pattern: re.Pattern[str]


@dataclass(frozen=True)
class Rule:
    id: str
    cause: str
    fix: str
    severity: Severity = "error"
    leads_to: list[str] = field(default_factory=list)
    void_if: list[str] = field(default_factory=list)
    harmless_if: list[str] = field(default_factory=list)
    warning_if: list[str] = field(default_factory=list)
    symptom: bool = False
    last_resort: bool = False
    reported_as: str = ""
    rccl_fix: str = ""


@dataclass(frozen=True)
class Rulebook:
    rules: dict[str, Rule]  # causes before their effects
    signs: list[Sign]
    networks: dict[str, re.Pattern[str]]
    providers: dict[str, str]
    between_hosts: list[str]

    def kind_of(self, network: str) -> str:
        return next((kind for kind, names in self.networks.items() if names.fullmatch(network)), "unknown")

    def signs_in(self, line: str) -> tuple[Sign, ...]:
        """Those that the line may show."""
        lower = line.lower()
        return tuple([sign for sign in self.signs if sign.word in lower])


@cache
def rulebook() -> Rulebook:
    text = resources.files(__package__).joinpath("rules.yml").read_text(encoding="utf-8")
    book = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    signs = [_sign(id, *sign) for id, rule in book["rules"].items() for sign in rule.pop("signs", {}).items()]
    return Rulebook(
        rules={id: Rule(id, **rule) for id, rule in book["rules"].items()},
        signs=signs,
        networks={kind: re.compile(names, re.I) for kind, names in book["networks"].items()},
        providers=book["providers"],
        between_hosts=book["between_hosts"],
    )


def _sign(id: str, word: str, pattern: str | None) -> Sign:
    source = pattern or re.escape(word).replace(r"\ ", " ")
    return Sign(id, word.lower(), re.compile(source, re.I))
