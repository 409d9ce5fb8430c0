"""The tasks about the hosts' images: build, verify, commit, push and pull."""

from dataclasses import replace

from railup import state
from railup.findings import errors_in
from railup.flows.result import Progress, Result
from railup.flows.run.cluster_run import STAGES, ClusterRun
from railup.flows.run.selection import Flags, resolve
from railup.model.plan import NO_PLAN, UNPLANNED, HostPlan
from railup.model.results import ImageHost, ImageResult, VerifyResult
from railup.model.steps.image import CheckedItem


def work_on_images(verb: str, flags: Flags, progress: Progress, check: bool = False) -> Result[ImageResult]:
    cluster_run = _execute(verb, flags, progress, check)
    return cluster_run.result(
        {"check": check, "hosts": {host: _describe(cluster_run, host, check) for host in cluster_run.hosts}}
    )


def verify_image(flags: Flags, progress: Progress) -> Result[VerifyResult]:
    cluster_run = _execute("verify", flags, progress, check=False)
    hosts = {
        host: _describe(cluster_run, host, False) | {"checks": _checks(cluster_run, host)} for host in cluster_run.hosts
    }
    tried = bool(hosts) and all(host["checks"] for host in hosts.values())
    warned = any(finding.severity == "warning" for finding in cluster_run.findings)
    has_failed = errors_in(cluster_run.findings) or not tried
    return cluster_run.result({"verdict": "fail" if has_failed else "warn" if warned else "pass", "hosts": hosts})


def _execute(verb: str, flags: Flags, progress: Progress, check: bool) -> ClusterRun:
    cluster_run = ClusterRun(resolve(flags, "use"), state.Run(f"{verb}-image"), progress)
    cluster_run.execute(f"{verb}_image", {}, check)
    cluster_run.findings = [
        replace(finding, step=None) if finding.step == STAGES["proof"] else finding for finding in cluster_run.findings
    ]
    return cluster_run


def _describe(cluster_run: ClusterRun, host: str, check: bool) -> ImageHost:
    proven = _at_proof(cluster_run, host) if host not in cluster_run.failures else None
    image, status = (proven or cluster_run.planned(host)).get("image", {}), cluster_run.status_of(host)
    if status == "ok" and cluster_run.plan["go"] and not (proven or check):
        status = "failed"  # the run ended before this host was done
    changes = [change["what"] for change in cluster_run.planned(host)["changes"]]
    described: ImageHost = {
        "status": status,
        "done": status == "ok" and bool(proven),
        "changed": len(changes) if check else cluster_run.changed[host],
        "changes": changes,
        "image": image.get("name") or image.get("tag") or None,
        "id": image.get("id") if proven else None,
    }
    return {**described, **proven["outcome"]} if proven and "outcome" in proven else described


def _checks(cluster_run: ClusterRun, host: str) -> list[CheckedItem]:
    return (_at_proof(cluster_run, host) or UNPLANNED).get("checks", [])


def _at_proof(cluster_run: ClusterRun, host: str) -> HostPlan | None:
    return cluster_run.plans.get("proof", NO_PLAN)["hosts"].get(host)
