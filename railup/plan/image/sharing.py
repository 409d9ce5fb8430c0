"""Build once and hand on, so that the hosts of one recipe hold the same image."""

from collections import Counter

from railup.plan.host import Host
from railup.plan.image import archive, names
from railup.plan.preflight import sources
from railup.settings import run_settings


def plan(hosts: list[Host]) -> None:
    groups: dict[tuple[str, str, str | None], list[Host]] = {}
    way = run_settings.of(hosts)["railup_image_sharing"] if hosts else "none"
    for host in hosts:
        repository = host.settings["railup_image_repository"]
        if way == "registry" and not repository:
            evidence = "railup_image_sharing is registry, and railup_image_repository is not set."
            host.fault("setting-needed", evidence, "Set it, like registry.example.com/railup/node.")
        elif way == "hosts" or (way == "registry" and host.steps["image"]["base"]):
            kind = (
                host.steps["image"]["tag"],
                host.facts.system["architecture"],
                repository if way == "registry" else "",
            )
            groups.setdefault(kind, []).append(host)
    for (tag, architecture, repository), group in groups.items():
        remote = f"{repository}:{tag.rpartition(':')[2]}-{architecture}" if repository else None
        _check_builder(group, hosts)
        _plan_group([host for host in group if host.healthy] or group, tag, remote)


def _plan_group(group: list[Host], tag: str, remote: str | None) -> None:
    agreed = run_settings.of(group)
    builder, is_ready_made = agreed["railup_image_builder"], not group[0].steps["image"]["base"]
    outdated = is_ready_made and all(archive.is_due(host, tag) for host in group)
    afresh = outdated or (not is_ready_made and agreed["railup_image_rebuild"])
    held = {name: None if afresh else content for name, content in names.contents(group).items()}
    votes = Counter(filter(None, held.values()))

    def is_authority(host: Host) -> bool:
        """Builds of one recipe are as good as each other. Ready-made images of one name are not."""
        is_named = archive.is_loaded(host, tag) if archive.of(host) else builder in (host.name, host.member)
        return is_ready_made and is_named and bool(held[host.name])

    source = max(
        group, key=lambda host: (is_authority(host), votes[held[host.name] or ""], builder in (host.name, host.member))
    )
    if is_ready_made and len(votes) > 1 and not is_authority(source):
        fix = "Name the host that has the right one in railup_image_builder."
        source.fault("image-ids-differ", f"The hosts have {len(votes)} different images named {tag}.", fix)
        return
    receivers = [host for host in group if host is not source and (not votes or held[host.name] != held[source.name])]
    if remote and not votes and not afresh:
        source.steps["image"]["try_pull"] = remote  # another run may have built it
    if not receivers and not ((remote or outdated) and not votes):
        return
    source.steps["image"]["send"] = {"remote": remote, "address": source.address}
    source.change("image", f"Push {tag} as {remote}" if remote else f"Offer {tag} to {len(receivers)} other hosts")
    for host in receivers:
        host.steps["image"]["receive"] = {"remote": remote, "from": source.name}
        host.change("image", f"Get {tag} from {remote or source.name}")
    for host in [source, *receivers] if remote else []:
        sources.need_registry(host, names.split(str(remote))[0])


def _check_builder(group: list[Host], hosts: list[Host]) -> None:
    """Another host might have no way to the recipe's sources. The builder may be of another recipe, though."""
    builder, tag = run_settings.of(group)["railup_image_builder"], group[0].steps["image"]["tag"]
    takes_part = any(builder in (host.name, host.member) for host in hosts)
    if builder and not takes_part and not any(names.id_on(host, tag) for host in group):
        evidence = f"railup_image_builder is {builder}, which takes no part in this run."
        group[0].fault("bad-input", evidence, "Let it take part, or name another host.")
