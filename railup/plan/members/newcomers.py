"""Hosts that join a cluster inherit its settings, and so must be surveyed for the files that those name."""

from collections.abc import Mapping

from ansible_collections.railup.cluster.plugins.module_utils.probes import site
from railup.model.survey import SurveyResult


def to_survey_again(surveyed: Mapping[str, SurveyResult], named: Mapping[str, site.Named]) -> dict[str, site.Named]:
    """`named` has the paths that each host was asked about. Returns all the paths for each host that has more now."""
    records = {name: result["survey"]["cluster"]["record"] for name, result in surveyed.items() if "survey" in result}
    inherited = site.named_by(next(filter(None, records.values()), None))
    return {name: inherited | named[name] for name, record in records.items() if inherited and not record}
