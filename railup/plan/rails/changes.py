"""A change of the rails as an operator reads it: a line for each part, and the diff of its files."""

import difflib
from collections.abc import Mapping

from ansible_collections.railup.cluster.plugins.module_utils.rails import store
from railup.model.rails import RailChange, RailLink, Tuning
from railup.plan.host import Host


def in_words(host: Host, change: RailChange) -> list[str]:
    old, new = change["surveyed"] or store.nothing(host.cluster), change["setup"]
    kept = {link["interface"] for link in new["links"]} | {tuning["name"] for tuning in new["tunings"]}
    said = [f"Take railup's settings off {link['interface']}" for link in old["links"] if link["interface"] not in kept]
    said += [f"Take back {tuning['name']}" for tuning in old["tunings"] if tuning["name"] not in kept]
    said += [_of_link(link) for link in new["links"] if link not in old["links"]]
    said += [_of_tuning(tuning) for tuning in new["tunings"] if tuning not in old["tunings"]]
    if written := [path for path, text in new["files"].items() if old["files"].get(path) != text]:
        said.append(f"Write {', '.join(written)}")
    if removed := sorted(old["files"].keys() - new["files"].keys()):
        said.append(f"Remove {', '.join(removed)}")
    adrift = [] if store.is_empty(new) else host.survey["rails"]["drift"]
    return said + [f"Repair the rails: {one['said']}" for one in adrift] or [f"Note the rails as {new['cluster']}'s"]


def _of_link(link: RailLink) -> str:
    parts = {"the address": link["address"], "the gateway": link["gateway"], "table": link["table"], "MTU": link["mtu"]}
    how = "until the next boot" if link["manager"] == "none" else f"through {link['manager']}"
    given = ", ".join(f"{name} {value}" for name, value in parts.items() if value)
    return f"Give rail {link['rail']} ({link['interface']}) {given}, {how}"


def _of_tuning(tuning: Tuning) -> str:
    options = tuning["options"]
    if tuning["kind"] == "acs":
        return f"Turn ACS off at {', '.join(options['bridges'])}"
    if tuning["kind"] == "opensm":
        return f"Start {tuning['name']}"
    values = options.get("qos") or options["values"]
    return f"Set {tuning['name']}: {', '.join(f'{name} {str(value).lower()}' for name, value in values.items())}"


def diff(before: Mapping[str, str], after: Mapping[str, str]) -> str:
    def lines(files: Mapping[str, str], path: str) -> list[str]:
        return files.get(path, "").splitlines()

    each = (
        difflib.unified_diff(lines(before, path), lines(after, path), path, path, lineterm="")
        for path in {**before, **after}
    )
    return "".join(f"{line}\n" for one in each for line in one)
