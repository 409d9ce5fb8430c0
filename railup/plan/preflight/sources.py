"""What a host must be able to fetch. Preflight tries it all, and `source_faults` judges the answers."""

from railup.model.steps.preflight import ImageToPull, SourcesToTry
from railup.plan.host import ROLE_ORDER, Host
from railup.plan.image import names
from railup.plan.preflight import source_faults, space

# What railup_docker_daemon says of the way to a registry.
ROUTE_KEYS = ("insecure-registries", "proxies", "registry-mirrors")
DEBIAN, UBUNTU, UBUNTU_PORTS = "http://deb.debian.org", "http://archive.ubuntu.com", "http://ports.ubuntu.com"


def proxy_variables(host: Host) -> dict[str, str]:
    proxy, exempt = host.settings["railup_proxy"], ",".join(host.settings["railup_no_proxy"])
    return {"http_proxy": proxy, "https_proxy": proxy, "no_proxy": exempt} if proxy else {}


def need_registry(host: Host, registry: str) -> None:
    """For a push, or for an image that another host is yet to push."""
    if registry not in host.sources["registries"]:
        host.sources["registries"].append(registry)


def need_image(host: Host, image: str, setting: str, hosts: int) -> None:
    """`setting` chooses the image, and as many `hosts` may pull it."""
    registry, repository, reference = names.parts(image)
    wanted: ImageToPull = {
        "name": image,
        "registry": registry,
        "repository": repository,
        "reference": reference,
        "architecture": host.facts.system["architecture"],
        "setting": setting,
        "hosts": hosts,
    }
    host.sources["pull"].append(wanted)


def need_build_mirror(host: Host, base: str, is_pulled: bool) -> None:
    """Only of railup's own choice of base, fresh from Docker Hub, is it known which server it asks for packages."""
    is_known = is_pulled and not (host.settings["railup_image_base"] or host.settings["railup_image_registry"])
    usual = DEBIAN if base.startswith("debian:") else UBUNTU_PORTS if host.facts.is_arm else UBUNTU
    if url := host.settings["railup_image_apt_mirror"] or (usual if is_known else None):
        host.sources["build_mirrors"].append({"url": url, "is_needed": is_known})


def check_upload(host: Host, path: str, sha256: str, fix: str) -> None:
    if (found := host.checksum_here(path)) != sha256.lower():
        state = f"has the checksum {found}" if found else "was not found"
        host.fault("source-unusable", f"{path}, on the controller, {state}.", fix)


def plan(host: Host) -> None:
    host.steps["proxy"] = proxy_variables(host)
    folders, skipped = space.folders(host), host.settings["railup_skip_checks"]
    if any(host.sources.values()) or folders:
        jobs = sorted(host.sources["jobs"], key=lambda job: ROLE_ORDER.index(job["role"]))
        asked: SourcesToTry = {
            **host.sources,
            "jobs": [] if "packages" in skipped else jobs,
            "pull": [] if "image" in skipped else host.sources["pull"],
            "build_mirrors": [] if "mirror" in skipped else host.sources["build_mirrors"],
            "engine": {key: value for key, value in host.settings["railup_docker_daemon"].items() if key in ROUTE_KEYS},
            "folders": folders,
        }
        host.steps["sources"] = {"manager": host.facts.manager, "sources": asked}
    source_faults.judge(host)
