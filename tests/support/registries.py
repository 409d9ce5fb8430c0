"""Preflight's question about an image, and servers that answer it."""

from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler

from ansible_collections.railup.cluster.plugins.module_utils.checks import source_check
from ansible_collections.railup.cluster.plugins.module_utils.fetch import registry_access
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from railup.plan import checks
from support.private_hosts import serving
from support.surveys import again, fresh, ids, plan

LOGIN = {"user": "ci", "password": "hunter2"}
OCI = "application/vnd.oci.image"


def asker(tmp_path, monkeypatch):
    """Plan a host with no Docker whose files are under tmp_path/host, ask as preflight does, and plan again."""
    monkeypatch.setenv("DOCKER_CONFIG", "/root/.docker")
    monkeypatch.setattr(registry_access, "HUB_SERVER", "127.0.0.1:1")

    def asking(image, logins=(), architecture="x86_64", setting="image_base", **settings):
        host = fresh(**{setting: image}, **settings)
        host.survey["system"]["architecture"] = architecture
        plan(host)
        asked, judged = host.steps["sources"]["sources"], again(host, **{setting: image}, **settings)
        route = registry_access.RegistryAccess(Machine(tmp_path / "host"), asked["engine"], host.steps["proxy"])
        sent = checks.with_logins(checks.named("fetched").arguments(host), dict(logins))
        login = sent["logins"].get(asked["pull"][0]["registry"])
        judged.fetched = source_check.try_image(route, asked["pull"][0], login)
        plan(judged)
        return judged

    return asking


def outcome(host):
    known = [[layer["size"] for layer in layers] for layers in host.fetched.get("images", {}).values()]
    return ids(host) or [finding.id for finding in host.findings if finding.id == "source-unchecked"] or known


def said(host):
    return " ".join(f"{finding.evidence} {finding.fix}" for finding in host.findings)


@contextmanager
def fixed_answers():
    """Start a server that gives every request one answer; its `seen` are the requests."""
    with ExitStack() as servers:

        def start(status, headers=(), body=b""):
            class Handler(BaseHTTPRequestHandler):
                def do_GET(self):
                    start.seen.append((self.command, self.path, self.headers))
                    self.send_response(status)
                    for header in dict(headers).items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(body)

                do_HEAD = do_GET

            return servers.enter_context(serving(Handler))

        start.seen = []
        yield start
