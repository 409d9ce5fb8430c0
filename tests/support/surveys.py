"""Constructed hosts for the plan's tests."""

import hashlib

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from ansible_collections.railup.cluster.plugins.module_utils.probes import links as links_probe
from ansible_collections.railup.cluster.plugins.module_utils.probes import pci as pci_probe
from ansible_collections.railup.cluster.plugins.module_utils.probes import rdma as rdma_probe
from railup.model.checks import PortsOpened, PortsTried, Proof, SourceCheck
from railup.model.survey import Survey, SurveyResult
from railup.plan import provision
from railup.plan.host import Host
from railup.plan.outline import Context
from railup.settings import checked
from railup.stacks.ainic import probe as ainic_probe
from support import shapes
from support.sysroot import write_host


def fresh(number=1, name=None, **settings):
    survey = {
        "system": {
            "id": "ubuntu",
            "version": "22.04",
            "like": [],
            "codename": "jammy",
            "architecture": "x86_64",
            "hostname": f"h{number}",
            "uid": 0,
            "virtual": False,
            "open_files": 1073741816,
            "boot_id": f"boot-{number}",
            "reboot_pending": None,
            "service_manager": "systemd",
            "services": {},
            "lacks_apparmor_parser": False,
            "packages": "linux-image-generic 5.15.0.119\n",
            "disabled_repositories": [],
            "streams": {},
            "kernel": "5.15.0-119-generic",
            "kernels": ["5.15.0-119-generic"],
            "compiler": "gcc (Ubuntu 11.4.0-1ubuntu1~22.04) 11.4.0",
            "other_compilers": {},
            "zstd_modules": False,
            "has_headers": False,
            "command_line": ["ro"],
            "numa_balancing": False,
            "refuses_unsigned_modules": False,
            "modules": {},
            "modules_on_disk": {},
            "dkms": [],
            "own_files": {},
        },
        "pci": [],
        "gpu": {"devices": {}, "users": [], "holders": []},
        "vendors": {
            "nvidia": {
                "open": False,
                "answers": False,
                "said": "",
                "nodes": [],
                "switches": 0,
                "topology_file": None,
                "has_toolkit": False,
                "cdi_specs": [],
                "xids": [],
            },
            "amd": {"has_kfd": False, "groups": [], "gpudirect": None},
            "ainic": {"bundles": [], "qos": []},
            "efa": {"installed": False},
        },
        "network": {
            "addresses": [address("eth0", f"10.0.0.{number}/24")],
            "interfaces": ["eth0", "eth1"],
            "default_interface": "eth0",
            "links": {},
            "subnets": [],
            "rules": None,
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
            "cgroup_driver": "systemd",
            "has_own_route": False,
            "flags": [],
            "config": None,
            "config_mode": None,
            "pending": None,
            "images": {},
            "image_contents": {},
            "containers": [],
            "claims": [],
            "data_root": "/var/lib/docker",
            "containerd_root": "/var/lib/containerd",
            "images_in_containerd": False,
            "free_bytes": {"/var/lib/docker": 10**11, "/var/lib/containerd": 10**11},
        },
        "rdma": {"ports": [], "product": None, "nodes": [], "ofed": None},
        "rails": {
            "links": {},
            "routes": [],
            "rules": [],
            "login": None,
            "managers": {
                "running": ["networkd"],
                "unmanaged": [],
                "configured_by": {},
                "unloaded": [],
                "endangered_rules": [],
            },
            "users": {},
            "has_opensm": False,
            "applied": None,
            "files": {},
            "drift": [],
            "obstacle": [],
        },
        "site": {},
        "cluster": {
            "record": None,
            "others": [],
            "faulty": None,
            "entries": {},
            "keys": {"id_ed25519": None, "ssh_host_ed25519_key": None},
        },
    }
    given = {f"railup_{key}": value for key, value in settings.items()}
    return Host(
        name or f"h{number}", checked(given, "in the test"), {"version": [3, 10], "uid": 1000}, {"survey": survey}
    )


def fleet(count):
    """Fresh hosts on one large network."""
    hosts = [fresh(name=f"gpu{number:04}") for number in range(1, count + 1)]
    for number, host in enumerate(hosts):
        host.survey["network"]["addresses"] = [address("eth0", f"10.0.{number // 250}.{number % 250 + 1}/16")]
    return hosts


def address(interface, cidr):
    return {"interface": interface, "address": cidr.split("/")[0], "prefix": int(cidr.split("/")[1])}


def card(address, vendor, device, kind):
    """A PCI device with no driver."""
    link = {"address": address} | dict.fromkeys(("current_width", "current_speed", "max_width", "max_speed"))
    ids = {"address": address, "vendor": vendor, "device": device, "class": kind}
    return ids | {"driver": None, "path": [], "numa_node": None, "physical_function": None, "link": link, "bridges": []}


def install(host, *packages):
    host.survey["system"]["packages"] += "".join(f"{package}\n" for package in packages)


def with_engine(host, package="docker-ce", version="5:27.3.1-1~ubuntu.22.04~jammy"):
    install(host, f"{package} {version}")
    host.survey["docker"] |= {"installed": True, "running": True, "enabled": True, "version": "27.3.1"}
    return host


def container(name, **fields):
    base = {"state": "running", "image_id": "x", "restart": "no", "labels": {}, "namespace": None, "jobs": []}
    base |= {"image": "x", "base": None}
    return base | {"name": name, "detached_mounts": False, "rdma_nodes": [], "has_gpus": False} | fields


def plan(*hosts, **context):
    """A constructed host must be one that the probes and the checks could have described."""
    for host in hosts:
        shapes.check(host.surveyed, SurveyResult[Survey])
        if host.was_read:
            shapes.check_vendors(host.survey)
        if host.was_read:
            shapes.check_vendors(host.survey)
        for answer, kind in ((host.fetched, SourceCheck), (host.listened, PortsOpened), (host.tried, PortsTried)):
            shapes.check(answer, kind)
        shapes.check(host.probed, Proof)
    return provision.plan(list(hosts), Context(**context))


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
    for host in hosts:
        host.fresh_keys = host.survey["cluster"]["keys"]
    made = plan(*hosts)
    for host in hosts:
        cluster, spec = with_engine(host).survey["cluster"], host.steps["container"]
        cluster["entries"] |= {name: {"mode": "0700", "uid": 0, "sha256": None} for name in (".", "ssh", "mpi")}
        cluster["entries"] |= {f"ssh/{name}": {"mode": "0600", "uid": 0, "sha256": None} for name in cluster["keys"]}
        write_trust(host, made)
        own = container(
            spec["name"], image=spec["image"], labels=spec["labels"], restart="unless-stopped", namespace="mnt:[1]"
        )
        host.survey["docker"] |= {"images": {spec["image"]: "x"}, "containers": [own]}
    return [again(host) for host in hosts]


def write_trust(host, made):
    cluster = host.survey["cluster"]
    for file in host.steps["ssh_trust"]["files"]:
        name, text = file["shared"], made.shared[file["shared"]] + file["content"]
        cluster["entries"][name] = {"mode": "0600", "uid": 0, "sha256": hashlib.sha256(text.encode()).hexdigest()}
        cluster["record"] = text if name == "cluster.json" else cluster["record"]


def ids(host):
    return [finding.id for finding in host.findings if finding.severity == "error"]


def roles(host):
    return host.as_json()["roles"]


def with_hardware(host, folder, **case):
    """Give the host the cards of a described tree, as the real probes read them."""
    write_host(folder, case)
    machine = Machine(str(folder))
    host.survey.update(pci=pci_probe.probe(machine), rdma=rdma_probe.probe(machine))
    host.survey["vendors"]["ainic"] = ainic_probe.read(machine)["state"]
    links = links_probe.probe(machine)
    host.survey["network"] |= {key: links[key] for key in ("default_interface", "links", "subnets")}
    return host


def with_bare_links(host):
    """The kernel's view of the RDMA ports' interfaces, which have no address."""
    names = [name for port in host.survey["rdma"]["ports"] for name in port["interfaces"]]
    for at, name in enumerate(names):
        link = {"is_up": False, "mtu": 1500, "most_mtu": 9978, "mac": f"02:00:00:00:00:{at:02x}", "addresses": []}
        host.survey["rails"]["links"][name] = link
    return host
