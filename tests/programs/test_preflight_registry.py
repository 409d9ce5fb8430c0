"""Asking a real docker-registry for an image before Docker pulls it."""

import base64
import hashlib
import json
import socket
import subprocess
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, Request, build_opener

import bcrypt
import pytest
from support.controller import wait_until
from support.private_hosts import serving, unpack_programs
from support.registries import LOGIN, OCI, asker, fixed_answers, outcome, said
from support.repositories import run, write

from ansible_collections.railup.cluster.plugins.module_utils.fetch import registry_access

BASIC = base64.b64encode(b"ci:hunter2").decode()
LAYERS = {"amd64": [b"a" * 700, b"b" * 300], "arm64": [b"c" * 50]}


@pytest.fixture
def ask(tmp_path, monkeypatch):
    return asker(tmp_path, monkeypatch)


@pytest.fixture
def answering():
    with fixed_answers() as start:
        yield start


def free_address():
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return f"127.0.0.1:{holder.getsockname()[1]}"


def is_up(address):
    with socket.socket() as probe:
        return not probe.connect_ex(("127.0.0.1", int(address.split(":")[1])))


def push(address, repository):
    """`1` has both architectures, and `1-arm` one."""
    top, opener = f"http://{address}/v2/{repository}", build_opener(ProxyHandler({}))

    def described(kind, content):
        digest = "sha256:" + hashlib.sha256(content).hexdigest()
        return {"mediaType": f"{OCI}.{kind}", "digest": digest, "size": len(content)}

    def blob(kind, content):
        place = opener.open(Request(f"{top}/blobs/uploads/", b"")).headers["Location"]
        url = f"{place}&digest={described(kind, content)['digest']}"
        opener.open(Request(url, content, {"Content-Type": "application/octet-stream"}, method="PUT"))
        return described(kind, content)

    def manifest(kind, tag, fields):
        content = json.dumps({"schemaVersion": 2, "mediaType": f"{OCI}.{kind}"} | fields).encode()
        opener.open(Request(f"{top}/manifests/{tag}", content, {"Content-Type": f"{OCI}.{kind}"}, method="PUT"))
        return described(kind, content)

    entries = []
    for architecture, layers in LAYERS.items():
        platform = {"architecture": architecture, "os": "linux"}
        fields = {"config": blob("config.v1+json", json.dumps(platform).encode())}
        fields["layers"] = [blob("layer.v1.tar+gzip", layer) for layer in layers]
        entries.append(manifest("manifest.v1+json", f"1-{architecture[:3]}", fields) | {"platform": platform})
    manifest("index.v1+json", "only-arm", {"manifests": entries[1:]})
    return manifest("index.v1+json", "1", {"manifests": entries})["digest"]


def encoded(data):
    return base64.urlsafe_b64encode(data if isinstance(data, bytes) else json.dumps(data).encode()).rstrip(b"=")


def token_server(folder):
    """Signs what docker-registry checks. Anyone may pull `library/`, and `team/` takes the login."""
    certificate = "".join((folder / "cert").read_text().splitlines()[1:-1])

    class Tokens(BaseHTTPRequestHandler):
        def do_GET(self):
            query, login = parse_qs(urlsplit(self.path).query), self.headers["Authorization"]
            name = query["scope"][0].split(":")[1]
            actions = ["pull"] if login or name.startswith("library/") else []
            claims = {"iss": "tokens", "aud": query["service"][0], "exp": int(time.time()) + 300}
            claims["access"] = [{"type": "repository", "name": name, "actions": actions}]
            body = encoded({"typ": "JWT", "alg": "RS256", "x5c": [certificate]}) + b"." + encoded(claims)
            signature = subprocess.check_output(["openssl", "dgst", "-sha256", "-sign", folder / "key"], input=body)
            self.send_response(200 if login in (None, f"Basic {BASIC}") else 401)
            self.end_headers()
            self.wfile.write(json.dumps({"token": (body + b"." + encoded(signature)).decode()}).encode())

    return serving(Tokens)


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    """The addresses of docker-registry on one store: `open`, `basic`, `tokens` and `tls`."""
    top = tmp_path_factory.mktemp("registry")
    program = unpack_programs(top / "programs", "docker-registry") / "usr/bin/docker-registry"
    made = ("-newkey", "rsa:2048", "-nodes", "-keyout", top / "key", "-out", top / "cert")
    run("openssl", "req", "-x509", *made, "-subj", "/CN=registry", "-addext", "subjectAltName=IP:127.0.0.1")
    write(top / "htpasswd", b"ci:" + bcrypt.hashpw(b"hunter2", bcrypt.gensalt(4)))
    with ExitStack() as running:
        realm = f"http://{running.enter_context(token_server(top))}/token"
        token = {"realm": realm, "service": "lab", "issuer": "tokens", "rootcertbundle": f"{top}/cert"}
        kinds = {
            "open": {},
            "basic": {"auth": {"htpasswd": {"realm": "lab", "path": f"{top}/htpasswd"}}},
            "tokens": {"auth": {"token": token}},
            "tls": {"http": {"tls": {"certificate": f"{top}/cert", "key": f"{top}/key"}}},
        }
        found = {"certificate": (top / "cert").read_text()}
        for kind, more in kinds.items():
            found[kind] = free_address()
            config = {"version": 0.1, "storage": {"filesystem": {"rootdirectory": f"{top}/store"}}} | more
            write(top / kind, json.dumps(config | {"http": more.get("http", {}) | {"addr": found[kind]}}))
            server = running.enter_context(subprocess.Popen([program, "serve", top / kind], stdout=-3, stderr=-3))
            running.callback(server.kill)
            wait_until(lambda kind=kind: is_up(found[kind]))
        push(found["open"], "team/base")
        yield found | {"digest": push(found["open"], "library/base")}


@pytest.mark.slow
class TestRealRegistry:
    @pytest.mark.parametrize("kind", ["open", "tokens", "tls"])
    def test_the_layers_are_those_of_the_hosts_architecture(self, ask, real, kind):
        top = f"{real[kind]}/library/base"
        assert outcome(ask(f"{top}:1")) == outcome(ask(f"{top}:gone@{real['digest']}")) == [[700, 300]]
        assert outcome(ask(f"{top}:1", architecture="aarch64")) == [[50]]

    @pytest.mark.parametrize("kind", ["open", "tokens"])
    def test_a_missing_tag_is_named_with_those_on_offer(self, ask, real, kind):
        host = ask(f"{real[kind]}/library/base:2-arm")
        assert outcome(host) == ["image-unavailable"]
        assert "On offer: 1-arm. Name an image that exists in railup_image_base." in said(host)

    @pytest.mark.parametrize("tag", ["1-arm", "only-arm"])
    def test_an_image_for_another_architecture(self, ask, real, tag):
        host = ask(f"{real['open']}/library/base:{tag}")
        assert outcome(host) == ["image-unavailable"]
        assert "is made for arm64, and the host is amd64" in said(host)

    @pytest.mark.parametrize("kind", ["basic", "tokens"])
    def test_logins(self, ask, real, tmp_path, kind):
        image, client = f"{real[kind]}/team/base:1", tmp_path / "host/root/.docker/config.json"
        assert outcome(ask(image)) == ["registry-login"]
        assert outcome(ask(image, {real[kind]: LOGIN | {"password": "wrong"}})) == ["registry-login"]
        assert outcome(ask(image, {real[kind]: LOGIN})) == [[700, 300]]
        assert outcome(ask(image + "0", {real[kind]: LOGIN})) == ["image-unavailable"]
        write(client, json.dumps({"auths": {real[kind]: {"auth": BASIC}}}))
        assert outcome(ask(image)) == [[700, 300]]
        write(client, json.dumps({"credHelpers": {real[kind]: "ecr-login"}}))
        assert outcome(ask(image)) == ["source-unchecked"]

    def test_mirrors_answer_for_docker_hub_in_their_order(self, ask, real, answering):
        mirrors = {"registry-mirrors": [f"http://{answering(404)}", f"http://{real['open']}/"]}
        assert outcome(ask("base:1", docker_daemon=mirrors)) == [[700, 300]]
        assert outcome(ask("base:2", docker_daemon=mirrors)) == ["image-unavailable"]
        mirrors["registry-mirrors"].append(f"http://{answering(429)}")
        assert outcome(ask("base:2", docker_daemon=mirrors)) == ["source-unchecked"]

    def test_a_registry_that_is_not_listed_as_insecure(self, ask, real, tmp_path, monkeypatch):
        """Docker takes all of loopback as insecure, which is turned off here."""
        monkeypatch.setattr(registry_access, "ALWAYS_INSECURE", ())
        plain, secure = (f"{real[kind]}/library/base:1" for kind in ("open", "tls"))
        assert outcome(ask(plain)) == ["registry-insecure"]
        for listed in (real["open"], "127.0.0.0/24"):
            assert outcome(ask(plain, docker_daemon={"insecure-registries": [listed]})) == [[700, 300]]
        assert outcome(ask(secure)) == ["source-unchecked"]
        write(tmp_path / f"host/etc/docker/certs.d/{real['tls']}/ca.crt", real["certificate"])
        assert outcome(ask(secure)) == [[700, 300]]
