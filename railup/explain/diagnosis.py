"""From the lines that rules matched to findings: root cause first, repeats folded, false alarms left out."""

import re
from dataclasses import dataclass, field

from railup.explain.rules import Rule, rulebook
from railup.findings import Finding, Severity, redact
from railup.model.described import FindingJson

MOST_HOSTS = 4096
LONGEST_EVIDENCE = 600
WEIGHTS = {"error": 0, "warning": 1, "info": 2}

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ufffd]+")
# RCCL's warnings name their source file. The last is ROCm's runtime, which speaks even where RCCL logs nothing.
_OF_ROCM = re.compile(r"rccl|\bHIP (error|failure)|Memory access fault by GPU")
# How NCCL names the device that failed: after a bad completion, and before an asynchronous event.
_RDMA_DEVICE = re.compile(r"(?:\bhca |NET/IB ?: (?=\w+:\d+ (?:Got )?async))(\w+)")


@dataclass(frozen=True)
class LogFinding(Finding):
    """`evidence` is the first line that showed it, and `host` is that line's."""

    count: int = 1
    hosts: tuple[str, ...] = ()

    def as_json(self) -> FindingJson:
        return {**super().as_json(), "count": self.count, "hosts": list(self.hosts)}


@dataclass
class Sighting:
    line: str
    host: str = ""
    count: int = 1
    hosts: set[str] = field(default_factory=set)

    def again(self, host: str, repeats: int) -> None:
        self.count += repeats
        if len(self.hosts) < MOST_HOSTS:
            self.hosts.add(host)


def excerpt(line: str, at: int = 0) -> str:
    """The line, or the part of a long one around `at`. Secrets go first, as a cut could hide what marks one."""
    at, line = len(redact(line[:at])), redact(line)
    start = max(0, min(at - LONGEST_EVIDENCE // 3, len(line) - LONGEST_EVIDENCE))
    return _UNPRINTABLE.sub(" ", line[start : start + LONGEST_EVIDENCE]).strip()


def diagnose(sightings: dict[str, Sighting], facts: set[str]) -> list[Finding]:
    """`facts` are the conditions that hold for the log as a whole."""
    facts = facts | sightings.keys()
    rules = [rule for id, rule in rulebook().rules.items() if id in sightings and facts.isdisjoint(rule.void_if)]
    found = {rule.id: _finding(rule, sightings[rule.id], facts) for rule in rules}
    errors = [rule for rule in rules if found[rule.id].severity == "error"]
    causes = [rule for rule in errors if not rule.symptom]
    rules = [rule for rule in rules if not (rule.last_resort and causes)]
    rules = [rule for rule in rules if not rule.symptom or all(rule.id in cause.leads_to for cause in causes)]
    if failed := next((rule for rule in rules if rule.symptom and rule in errors), None):
        rules = [rule for rule in rules if not rule.symptom or rule is failed]

    # A cause comes as early as the worst of its effects.
    weights: dict[str, int] = {}
    for rule in reversed(rules):
        effects = [weights[id] for id in rule.leads_to if id in weights and found[rule.id].severity != "info"]
        weights[rule.id] = min([WEIGHTS[found[rule.id].severity], *effects])
    return [found[rule.id] for rule in sorted(rules, key=lambda rule: weights[rule.id])]


def _finding(rule: Rule, seen: Sighting, facts: set[str]) -> Finding:
    severity: Severity = rule.severity if facts.isdisjoint(rule.warning_if) else "warning"
    severity = severity if facts.isdisjoint(rule.harmless_if) else "info"
    hosts = tuple(sorted({seen.host, *seen.hosts} - {""}))
    is_rccl = "rccl" in facts or _OF_ROCM.search(seen.line)
    id, fix = rule.reported_as or rule.id, f"{rule.cause} {(is_rccl and rule.rccl_fix) or rule.fix}"
    devices = tuple(_RDMA_DEVICE.findall(seen.line)[:1])
    return LogFinding(id, severity, seen.host or None, seen.line, fix, devices=devices, count=seen.count, hosts=hosts)
