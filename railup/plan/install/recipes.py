"""Turn a stack's recipe into a role's input: only what the host lacks, with its changes, faults and sources."""

import hashlib
import re
from dataclasses import replace

from railup import stacks
from railup.model.steps.common import FileToWrite, Upload
from railup.model.steps.install import InstallRole, InstallStep, PackageJob, RepositoryToAdd
from railup.plan import consent
from railup.plan.host import Host
from railup.plan.install import build_needs, compilers
from railup.plan.preflight import sources
from railup.stacks.facts import Facts
from railup.stacks.recipe import Recipe, VendorFile

UNIT = """\
[Unit]
Description=railup: make the devices that the cluster's container needs ({role})
After=systemd-modules-load.service {of_stacks} network.target {earlier}
Before=docker.service

[Service]
Type=oneshot
RemainAfterExit=yes
TimeoutStartSec=300
{commands}
[Install]
WantedBy=multi-user.target
"""
EPEL = "epel-release"
ENABLED = ("enabled", "static", "indirect", "generated", "alias")


def step_for(host: Host, role: InstallRole, recipe: Recipe, defer: bool) -> InstallStep:
    """With `defer`, nothing is loaded or started, as the host is about to reboot."""
    facts = host.facts
    _check_secure_boot(host, recipe)
    job = _job(host, recipe)
    files = _files(facts, role, recipe)
    step: InstallStep = {
        "manager": facts.manager,
        "repositories": [],
        "upload": None,
        "job": job,
        "files": files,
        "initramfs": _initramfs_command(facts) if recipe.initramfs else None,
        "reboot": recipe.reboot,
        "modules": [name for name in recipe.modules if not defer and name not in facts.modules],
        "optional_modules": [name for name in recipe.optional_modules if not defer and name not in facts.modules],
        "commands": recipe.at_boot if recipe.run_now and not defer else [],
        "sysctl": recipe.sysctl,
        "services": [name for name in recipe.services if _needs_start(facts, name)],
        "guards": [],
        "service_guards": [],
    }
    if job:
        step["repositories"] = _add_packages(host, role, recipe, job)
        step["upload"] = _add_file(host, recipe.file) if recipe.file else None
        host.change(role, f"Install {recipe.what}")
    for verb, items in (
        ("Write", [file["path"] for file in files]),
        ("Load", [*step["modules"], *step["optional_modules"]]),
        ("Run", step["commands"]),
        ("Set", [f"{name} to {value}" for name, value in recipe.sysctl.items()]),
        ("Enable and start", step["services"]),
    ):
        if items:
            host.change(role, f"{verb} {', '.join(items)}")
    if recipe.initramfs:
        host.change(role, "Rebuild the initramfs")
    for id, evidence, fix in recipe.advice:
        host.warn(id, evidence, fix)
    if job and role != "docker":
        step["guards"] = consent.ask_before_systemd_reloads(host)
    if step["services"]:
        step["service_guards"] = consent.ask_before_systemd_reloads(host)
    return step


def resolved(host: Host, recipe: Recipe) -> Recipe:
    """With its packages as railup_package_overrides has them."""
    base, pins, packages = (_overridden(host, names) for names in (recipe.base, recipe.pins, recipe.packages))
    return replace(recipe, base=base, pins=pins, packages=packages)


def foresee(host: Host, role: InstallRole, recipe: Recipe | None) -> None:
    """Have preflight try what the role will install after the drivers, in place of what it would install now."""
    if recipe and (job := _job(host, recipe)):
        host.sources["jobs"] = [other for other in host.sources["jobs"] if other["role"] != role]
        _add_packages(host, role, recipe, job)


def _check_secure_boot(host: Host, recipe: Recipe) -> None:
    """A module that DKMS has already built is as unsigned as one that it is about to build."""
    system = host.facts.system
    built = [name for name in system["dkms"] if any(name.startswith(module) for module in recipe.modules)]
    if system["refuses_unsigned_modules"] and (recipe.builds_modules or built):
        evidence = f"Secure Boot is on, so the kernel would refuse the unsigned modules of {recipe.what or built[0]}."
        fix = "Enrol DKMS's key (`mokutil --import`, then the boot console), or install a signed driver yourself."
        host.fault("secure-boot", evidence, fix)


def _job(host: Host, recipe: Recipe) -> PackageJob | None:
    facts = host.facts
    prerequisites = build_needs.packages(facts, recipe) if recipe.builds_modules else []
    # A driver from the distribution comes last, so that the headers are there when its package builds it.
    base = [name for name in recipe.base if name not in facts.packages]
    is_plain = not (recipe.pins or recipe.file or recipe.builds_modules)
    stages = [base + recipe.packages] if is_plain else [prerequisites, base, recipe.pins, recipe.packages]
    if EPEL in prerequisites:
        stages = [[EPEL], *([name for name in names if name != EPEL] for names in stages)]
    stages = [_overridden(host, names) for names in stages]
    if not (any(stages) or recipe.file or recipe.dkms):
        return None
    host.sources["packages"] += [name for name in prerequisites + base if name not in host.sources["packages"]]
    return {
        "stream": recipe.stream,
        "lock": {"add": recipe.lock.add, "drop": recipe.lock.drop} if recipe.lock else None,
        "enable": recipe.enable,
        "compiler": compilers.search_path(facts) if recipe.builds_modules else None,
        "stages": stages,
        "file": recipe.file.as_json() if recipe.file else None,
        "replace": recipe.replace,
        "dkms": recipe.dkms,
        "kernel": facts.system["kernel"],
        "rebuild": recipe.rebuild,
        "hold": [_bare(override) for name in recipe.hold if (override := _overrides(host).get(name, name))],
    }


def _overrides(host: Host) -> dict[str, str]:
    return host.settings["railup_package_overrides"]


def _bare(name: str) -> str:
    return name.partition("=")[0]


def _overridden(host: Host, names: list[str]) -> list[str]:
    """An override's key is a package as the plan names it, with or without its version."""
    overrides, chosen = _overrides(host), []
    for name in names:
        keys = [key for key in overrides if re.fullmatch(rf"{re.escape(key)}(=.*|-(\d+\.|{{).*)?", name)]
        other = overrides[max(keys, key=len)] if keys else name
        if other and not (keys and other in host.facts.packages):
            chosen.append(other)
    return chosen


def _add_packages(host: Host, role: InstallRole, recipe: Recipe, job: PackageJob) -> list[RepositoryToAdd]:
    """Give preflight the job to go through, and return its repositories."""
    repositories = []
    with host.noting_faults():
        repositories = [repository.for_host(host.facts).as_json() for repository in recipe.repositories]
        steering = _overridden(host, [EPEL, *recipe.pins])
        host.sources["jobs"].append(
            {**job, "role": role, "repositories": repositories, "steering": steering, "follows": recipe.follows}
        )
    host.sources["repositories"] += [item for item in repositories if item not in host.sources["repositories"]]
    return repositories


def _add_file(host: Host, file: VendorFile) -> Upload | None:
    """Return the upload, if it comes from the controller."""
    if not file.upload:
        host.sources["files"].append(file.as_json())
        return None
    fix = "Give railup_nic_file (a path here, host:PATH or an address) and its railup_nic_file_sha256."
    sources.check_upload(host, file.upload, file.sha256, fix)
    return {"from": file.upload, "to": file.source}


def _files(facts: Facts, role: InstallRole, recipe: Recipe) -> list[FileToWrite]:
    name, wanted = f"railup-{role.replace('_', '-')}", dict(recipe.files)
    if modules := recipe.modules + recipe.optional_modules:
        wanted[f"/etc/modules-load.d/{name}.conf"] = "".join(f"{module}\n" for module in modules)
    links = {}
    if recipe.at_boot and facts.system["service_manager"] == "systemd":
        unit = f"/etc/systemd/system/{name}.service"
        commands = "".join(f"ExecStart=/bin/sh -c '{command.replace('$', '$$')}'\n" for command in recipe.at_boot)
        earlier = "railup-gpu-services.service" if role == "gpu_toolkit" else ""
        of_stacks = " ".join(f"{other}.service" for stack in stacks.every() for other in stack.boot_after)
        wanted[unit] = UNIT.format(role=role, of_stacks=of_stacks, earlier=earlier, commands=commands)
        # Enabled by hand: `systemctl enable` reloads systemd, which takes the GPUs from running containers.
        links[f"/etc/systemd/system/multi-user.target.wants/{name}.service"] = unit
    there = facts.system["own_files"]
    files: list[FileToWrite] = [
        {"path": path, "content": text}
        for path, text in wanted.items()
        if there.get(path) != hashlib.sha256(text.encode()).hexdigest()
    ]
    return files + [{"path": path, "target": target} for path, target in links.items() if path not in there]


def _initramfs_command(facts: Facts) -> list[str]:
    return ["dracut", "--force"] if facts.os == "rhel" else ["update-initramfs", "-u", "-k", facts.system["kernel"]]


def _needs_start(facts: Facts, service: str) -> bool:
    enabled, active = facts.system["services"].get(service, ("", ""))
    return enabled != "masked" and (enabled not in ENABLED or active != "active")
