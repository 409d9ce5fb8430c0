"""Constructed hosts for the plan's tests."""

import hashlib

from railup.plan import provision
from railup.plan.host import Host, folder_of

PYTHON = (3, 8)


def fresh(number=1, name=None, **settings):
    survey = {
        "system": {
            "id": "ubuntu",
            "version": "22.04",
            "codename": "jammy",
            "kernel": "5.15.0-119-generic",
            "architecture": "x86_64",
            "uid": 0,
            "service_manager": "systemd",
            "lacks_apparmor_parser": False,
            "packages": {},
        },
        "network": {
            "addresses": [address("eth0", f"10.0.0.{number}/24")],
            "default_interface": "eth0",
            "listeners": [],
            "firewall": {"tool": None, "rules": []},
        },
        "docker": {
            "installed": False,
            "running": False,
            "error": "",
            "enabled": False,
            "version": None,
            "live_restore": False,
            "flags": [],
            "config": None,
            "config_mode": None,
            "pending": None,
            "images": {},
            "containers": [],
            "free_bytes": {"/var/lib/docker": 10**11},
        },
        "rdma": [],
        "cluster": {"record": None, "entries": {}, "keys": {"id_ed25519": None, "ssh_host_ed25519_key": None}},
    }
    given = {f"railup_{key}": value for key, value in settings.items()}
    return Host(name or f"h{number}", given, {"version": [3, 10], "uid": 1000}, {"survey": survey})


def address(interface, cidr):
    return {"interface": interface, "address": cidr.split("/")[0], "prefix": int(cidr.split("/")[1])}


def with_engine(host, package="docker-ce", version="5:27.3.1-1~ubuntu.22.04~jammy"):
    host.survey["system"]["packages"] |= {package: version, "python3-requests": "2"}
    host.survey["docker"] |= {"installed": True, "running": True, "enabled": True, "version": "27.3.1"}
    return host


def container(name, **fields):
    base = {"state": "running", "image_id": "x", "restart": "no", "labels": {}, "namespace": None, "jobs": []}
    return base | {"name": name, "detached_mounts": False} | fields


def plan(*hosts, remembered=None):
    return provision.plan(list(hosts), remembered or {}, PYTHON)


def again(host, name=None, **settings):
    """The host as a later run finds it."""
    given = {f"railup_{key}": value for key, value in settings.items()}
    return Host(name or host.name, given, host.contact, host.surveyed)


def provisioned(*hosts):
    """Apply a plan to the constructed hosts."""
    for host in hosts:
        keys = host.survey["cluster"]["keys"]
        keys |= {
            name: keys[name] or f"ssh-ed25519 {hashlib.md5((host.name + name).encode()).hexdigest()}" for name in keys
        }
    plan(*hosts)
    for host in hosts:
        cluster, spec = with_engine(host).survey["cluster"], host.steps["container"]
        cluster["entries"] |= {name: {"mode": "0700", "uid": 0} for name in (".", "ssh", "mpi")}
        cluster["entries"] |= {f"ssh/{name}": {"mode": "0600", "uid": 0} for name in cluster["keys"]}
        for file in host.steps["ssh_trust"]["files"]:
            name = file["path"].removeprefix(folder_of(host.cluster) + "/")
            digest = hashlib.sha256(file["content"].encode()).hexdigest()
            cluster["entries"][name] = {"mode": "0600", "uid": 0, "sha256": digest}
            cluster["record"] = file["content"] if name == "cluster.json" else cluster["record"]
        own = container(spec["name"], labels=spec["labels"], restart="unless-stopped", namespace="mnt:[1]")
        host.survey["docker"] |= {"images": {spec["image"]: "x"}, "containers": [own]}
    return [again(host) for host in hosts]


def ids(host):
    return [finding.id for finding in host.findings if finding.severity == "error"]


def roles(host):
    return host.as_json()["roles"]
