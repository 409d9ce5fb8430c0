"""Asking for an image and its build's mirror before Docker does, of servers with odd answers."""

import base64
import json
from http.server import BaseHTTPRequestHandler

import pytest
from support.private_hosts import serving, without_proxy
from support.registries import LOGIN, OCI, asker, fixed_answers, outcome, said
from support.repositories import write
from support.surveys import fresh, plan

from ansible_collections.railup.cluster.plugins.module_utils.checks import source_check
from ansible_collections.railup.cluster.plugins.module_utils.fetch import registry_access
from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from railup.plan import checks


@pytest.fixture
def ask(tmp_path, monkeypatch):
    return asker(tmp_path, monkeypatch)


@pytest.fixture
def answering():
    with fixed_answers() as start:
        yield start


@pytest.mark.parametrize("status", [429, 403, 500, 503])
def test_an_answer_that_proves_nothing_is_a_warning(ask, answering, status):
    assert outcome(ask(f"{answering(status)}/base:1")) == ["source-unchecked"]


def test_a_token_server_that_is_down_proves_nothing(ask, answering):
    challenge = {"WWW-Authenticate": f'Bearer realm="http://{answering(404)}/token"'}
    assert outcome(ask(f"{answering(401, challenge)}/base:1")) == ["source-unchecked"]


def test_no_pull_is_spent_that_the_run_may_need(ask, answering):
    assert outcome(ask(f"{answering(200, {'ratelimit-remaining': '2;w=21600'})}/base:1")) == []
    assert [method for method, _, _ in answering.seen] == ["HEAD"]


def test_a_page_in_place_of_a_manifest_proves_nothing(ask, answering):
    assert outcome(ask(f"{answering(200, body=b'<html>')}/base:1")) == ["source-unchecked"]


def test_a_registry_that_is_not_there_stops_the_run(ask):
    host = ask("127.0.0.1:1/ready:1", setting="image")
    assert outcome(host) == ["source-unusable"]
    assert "(railup_image)" in said(host)


@pytest.mark.parametrize("given_by", ["railup", "service", "daemon.json"])
def test_the_way_leads_through_the_engines_proxy(ask, answering, tmp_path, given_by):
    """The name resolves nowhere."""
    proxy, settings = f"http://ops:secret@{answering(404)}", {}
    if given_by == "service":
        unit = tmp_path / "host/etc/systemd/system/docker.service.d/proxy.conf"
        write(unit, f'[Service]\nEnvironment="HTTP_PROXY={proxy}" "HTTPS_PROXY={proxy}"\n')
    elif given_by == "daemon.json":
        proxies = {"http-proxy": proxy, "https-proxy": proxy}
        write(tmp_path / "host/etc/docker/daemon.json", json.dumps({"proxies": proxies}))
    else:
        settings = {"proxy": proxy}
    host = ask("registry.invalid/base:1", docker_daemon={"insecure-registries": ["registry.invalid"]}, **settings)
    assert outcome(host) == ["image-unavailable"]
    _, path, headers = answering.seen[0]
    assert path == "http://registry.invalid/v2/base/manifests/1"
    assert headers["Proxy-Authorization"] == "Basic " + base64.b64encode(b"ops:secret").decode()


def test_a_host_gets_only_the_login_that_it_needs_and_the_plan_has_none():
    host = fresh(image_base="a.example.com/base:1")
    plan(host)
    logins = {"a.example.com": LOGIN, "b.example.com": LOGIN}
    assert checks.with_logins(checks.named("fetched").arguments(host), logins)["logins"] == {"a.example.com": LOGIN}


def test_a_cache_that_answers_only_a_get_has_the_image(ask):
    manifest = {"layers": [{"size": 7, "mediaType": f"{OCI}.layer.v1.tar+gzip"}]}

    class Cache(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.command == "GET" else 404)
            self.end_headers()
            self.wfile.write(json.dumps(manifest).encode())

        do_HEAD = do_GET

    with serving(Cache) as address:
        assert outcome(ask(f"{address}/base:1")) == [[7]]


@pytest.mark.parametrize(
    ("settings", "mirrors"),
    [
        ({}, [("http://deb.debian.org", True)]),
        ({"image_apt_mirror": "http://m.example.com"}, [("http://m.example.com", True)]),
        ({"image_apt_mirror": "http://m.example.com", "image_base": "own:1"}, [("http://m.example.com", False)]),
        ({"image_base": "own:1"}, []),
        ({"image": "ready:1"}, []),
        ({"skip_checks": ["mirror"]}, []),
    ],
)
def test_the_builds_mirror_is_tried_where_it_is_known(settings, mirrors):
    host = fresh(**settings)
    plan(host)
    assert [(item["url"], item["is_needed"]) for item in host.steps["sources"]["sources"]["build_mirrors"]] == mirrors


def test_a_build_that_cannot_reach_its_mirror_is_refused(answering, tmp_path, monkeypatch):
    without_proxy(monkeypatch)
    monkeypatch.setenv("DOCKER_CONFIG", "/client")

    def tried(address, is_needed=True):
        host, route = fresh(), registry_access.RegistryAccess(Machine(tmp_path), {}, {})
        host.fetched = source_check.try_build_mirror(route, {"url": f"http://{address}", "is_needed": is_needed})
        plan(host)
        return host

    assert outcome(tried("127.0.0.1:1")) == ["source-unusable"]
    assert "railup_image_apt_mirror" in said(tried("127.0.0.1:1"))
    assert outcome(tried(answering(200))) == outcome(tried(answering(404))) == []
    assert outcome(tried(answering(503))) == outcome(tried("127.0.0.1:1", is_needed=False)) == ["source-unchecked"]
    write(tmp_path / "client/config.json", json.dumps({"proxies": {"default": {"httpProxy": "http://proxy:3128"}}}))
    assert outcome(tried("127.0.0.1:1")) == ["source-unchecked"]
