"""How each host gets its image: it has it, builds it, pulls it, loads it, or gets it from another host."""

import re

from railup.model.steps.image import ImageStep, StagedFile
from railup.plan import container
from railup.plan.host import Host
from railup.plan.image import archive, choice, context, names, sharing
from railup.plan.image.choice import Subject
from railup.plan.image.context import ImageRecipe
from railup.plan.preflight import sources
from railup.stacks.base import GpuStack
from railup.stacks.facts import Facts
from railup.stacks.image import ImageFacts
from railup.stacks.stage import File


def plan(hosts: list[Host], ready_made: bool = True) -> None:
    """Without `ready_made`, the recipe is built whatever railup_image names."""
    recipes: dict[str, ImageRecipe] = {}
    last: ImageRecipe | None = None
    rendered: ImageStep = {}
    for host, subject in zip(hosts, _subjects(hosts), strict=True):
        host.steps["image"] = step = blank(host.settings["railup_image"] if ready_made else None)
        with host.noting_faults():
            if not step["tag"] and host.status != "failed":  # the recipe follows from the drivers
                chosen = choice.choose(subject)
                if chosen != last:  # most hosts of a fleet have the same one
                    files = context.render(chosen)
                    last, rendered = chosen, {"tag": context.tag_of(files), "base": chosen.base, "files": files}
                step |= rendered
                recipes[host.name] = chosen
    known = [host for host in hosts if host.steps["image"]["tag"]]
    sharing.plan(known)
    for host in known:
        step, recipe = host.steps["image"], recipes.get(host.name)
        is_there = names.id_on(host, step["tag"]) and not host.settings["railup_image_rebuild"]
        if recipe and not is_there and not step["receive"]:
            _build(host, recipe, len(known))
        elif not recipe and not step["receive"]:
            fetch(host, len(known), renew=bool(step["send"]) or host.settings["railup_image_sharing"] != "hosts")
        for id, evidence, fix in (advice for part in (recipe.stages if recipe else []) for advice in part.advice):
            host.warn(id, evidence, fix)
        step["files"] = step["files"] if step["build"] else {}
        own = container.own(host)
        if names.is_replaced(host) or not own or own["image_id"] != names.id_on(host, step["tag"]):
            _vet(host, is_ready_made=not recipe)


def blank(tag: str | None) -> ImageStep:
    """The image role's input where it has nothing to do."""
    return {
        "tag": tag or "",
        "name": None,
        "base": None,
        "try_pull": None,
        "pull": None,
        "load": None,
        "uploads": [],
        "build": False,
        "rebuild": False,
        "files": {},
        "staged": [],
        "vet": None,
        "send": None,
        "receive": None,
    }


def must_pull(host: Host) -> bool:
    step = host.steps["image"]
    shared = step["receive"] or step["send"]
    return bool(step["pull"] or step["try_pull"] or (shared and shared["remote"]))


def fetch(host: Host, hosts: int, renew: bool = False) -> None:
    """A ready-made image that the host lacks comes from the operator's archive, or else from its registry.

    With `renew`, one that did not come from that archive is replaced.
    """
    step, file = host.steps["image"], archive.of(host)
    if names.id_on(host, step["tag"]) and not (renew and archive.is_due(host, step["tag"])):
        return
    if file:
        step["load"] = {**_stage(host, file), "mark": archive.mark_of(file)}
        host.change("image", f"Load {step['tag']} from {file.source}")
    else:
        pull(host, step["tag"], "railup_image", hosts)
        host.change("image", f"Pull {step['tag']}")


def pull(host: Host, image: str, setting: str, hosts: int) -> None:
    """`setting` chooses the image, and as many `hosts` may pull it."""
    host.steps["image"]["pull"] = image
    sources.need_image(host, image, setting, hosts)


def _subjects(hosts: list[Host]) -> list[Subject]:
    running = {host.name: own for host in hosts if (own := container.own(host))}
    kept = sorted({own["base"] for own in running.values() if own["base"]})
    peers: dict[GpuStack | None, list[Facts]] = {None: []}
    for host in hosts:
        if host.gpu:
            peers.setdefault(host.gpu, []).append(host.facts)
    return [
        Subject(
            ImageFacts(settings=host.settings, host=host.facts, peers=peers[host.gpu], kept=kept),
            host.gpu.image if host.gpu else None,
            host.nic.image if host.nic else None,
            host.name in running,
        )
        for host in hosts
    ]


def _build(host: Host, recipe: ImageRecipe, hosts: int) -> None:
    step = host.steps["image"]
    step |= {"build": True, "rebuild": host.settings["railup_image_rebuild"]}
    parts = ", ".join(part.name for part in recipe.stages)
    why = "afresh" if step["rebuild"] else "as the host has no image of this recipe"
    host.change("image", f"Build {step['tag']} from {recipe.base} ({parts}), {why}")
    if not names.id_on(host, recipe.base):
        pull(host, recipe.base, "railup_image_base", hosts)
    sources.need_build_mirror(host, recipe.base, is_pulled=bool(step["pull"]))
    for file in recipe.files:
        if not file.address:
            step["staged"].append(_stage(host, file))
        elif "$(" not in file.address:  # else only the build knows the address
            host.sources["image"].append({"source": file.address})
    for part in recipe.stages:
        host.sources["image"] += [repository.as_json() for repository in part.keys]
        if not part.optional or re.search(part.bases, recipe.base):
            host.sources["image"] += [
                {"source": f"{git}/info/refs?service=git-upload-pack"} for git in part.repositories
            ]


def _stage(host: Host, file: File) -> StagedFile:
    """Where the host will find a file."""
    with host.noting_faults():
        if not file.is_settled:
            raise choice.lack(file)
    source, sha256 = str(file.source), str(file.sha256)
    place: StagedFile = {
        "name": file.name,
        "source": source.removeprefix("host:"),
        "sha256": sha256,
        "is_upload": False,
    }
    if file.is_settled and (file.address or source.startswith("host:")):
        host.sources["image"].append(place)
    elif file.is_settled:
        sources.check_upload(host, source, sha256, f"Correct the entry {file.key} of railup_image_files.")
        place |= {"source": f"/var/cache/railup-image-{sha256[:16]}", "is_upload": True}
        host.steps["image"]["uploads"].append({"from": source, "to": place["source"]})
    return place


def _vet(host: Host, is_ready_made: bool) -> None:
    """Judge the image against the driver: by its name now, and by what it says of itself once the host has it."""
    step, vendor = host.steps["image"], host.gpu.image if host.gpu else None
    driver = vendor.driver_of(host.facts) if vendor else None
    with host.noting_faults():
        if vendor:
            vendor.judge(driver or {}, step["base"] or step["tag"], {})
    if is_ready_made or (driver and step["build"]):
        gpu = host.gpu.name if host.gpu else None
        step["vet"] = {
            "image": step["base"] or step["tag"],
            "gpu": gpu,
            "driver": driver,
            "whole": is_ready_made,
            "script": context.text_of("verify.sh") if is_ready_made else "",
        }
    if is_ready_made:
        host.change("image", f"Check that {step['tag']} suits the host")
