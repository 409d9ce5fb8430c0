"""Real apt, dnf and docker-registry on folders of their own, with no lab."""

import hashlib
import os
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from ansible_collections.railup.cluster.plugins.module_utils.checks import source_check
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from support.repositories import run, write
from support.surveys import again, card, ids, plan

# An H100 and an NVSwitch, with no driver.
CARDS = [card("0000:10:00.0", "10de", "2330", "030200"), card("0000:11:00.0", "10de", "22a3", "068000")]


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *words):
        pass


@contextmanager
def serving(handler):
    """Yields the server's address on loopback."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    try:
        yield f"127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def serving_files(folder):
    return serving(partial(Quiet, directory=folder))


def without_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        for spelling in (name, name.upper()):
            monkeypatch.setenv(spelling, "")  # so that it is put back, whatever the test sets
            monkeypatch.delenv(spelling)


def snapshot(root):
    files = (file for file in root.rglob("*") if file.is_file())
    return {file: (file.stat().st_mtime_ns, hashlib.sha256(file.read_bytes()).digest()) for file in files}


def after_dry_run(host, root, manager):
    """The host as the plan judges it after the check, which must change nothing under its root."""
    before = snapshot(root)
    plan(host)
    judged = again(host)
    judged.given = host.given
    judged.fetched = source_check.try_packages(Machine(root), manager, host.steps["sources"]["sources"])
    assert snapshot(root) == before
    plan(judged)
    return judged


def only_fault(host, id):
    assert ids(host) == [id], host.findings
    return next(finding for finding in host.findings if finding.id == id)


def unpack_programs(folder, *packages):
    """Unpack packages of this machine's distribution, with what they need, and return the folder that is their /."""
    for name in ("lists/partial", "debs/partial"):
        (folder / name).mkdir(parents=True)
    places = {"State::Lists": folder / "lists", "Cache": folder, "Cache::archives": folder / "debs"}
    write(folder / "conf", "#clear APT::Update::Post-Invoke;\n#clear APT::Update::Post-Invoke-Success;\n")
    apt = ["apt-get", "-qq", "-c", folder / "conf", "-oDebug::NoLocking=1", "-oAPT::Sandbox::User=root"]
    apt += [f"-oDir::{name}={path}" for name, path in places.items()]
    run(*apt, "update")
    run(*apt, "install", "-y", "--download-only", "--reinstall", "--no-install-recommends", *packages)
    for file in (folder / "debs").glob("*.deb"):
        run("dpkg-deb", "--extract", file, folder / "root")
    return folder / "root"


def rpm_programs(folder):
    """A folder for PATH with dnf, rpm and their kin, which keep rpm's database where RHEL does."""
    root = unpack_programs(folder, "dnf", "python3-dnf", "rpm", "rpm-common", "rpm2cpio", "createrepo-c")
    write(folder / ".rpmmacros", "%_dbpath /var/lib/rpm\n")
    libraries = os.pathsep.join(map(str, root.glob("usr/lib/*-linux-gnu")))
    variables = f"HOME={folder} LD_LIBRARY_PATH={libraries} RPM_CONFIGDIR={root}/usr/lib/rpm"
    variables += f" PYTHONPATH={root}/usr/lib/python3/dist-packages"
    for name in ("dnf", "rpm", "rpmdb", "rpm2cpio", "rpmbuild", "createrepo_c", "modifyrepo_c"):
        write(folder / "bin" / name, f'#!/bin/sh\n{variables} exec {root}/usr/bin/{name} "$@"\n')
    return folder / "bin"
