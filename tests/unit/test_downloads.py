"""What a host fetches, from servers on loopback."""

import base64
import gzip
import io
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ansible_collections.railup.cluster.plugins.module_utils.errors import Failure
from ansible_collections.railup.cluster.plugins.module_utils.fetch import downloads, web

LOGIN = "Basic " + base64.b64encode(b"ops:p@ss/word").decode()


class Mirror(BaseHTTPRequestHandler):
    """Answers with the path that was asked for. `/private` and `/hidden` need a login; `/to/ADDRESS` leads there."""

    def do_GET(self):
        body = self.path.encode()
        if self.path.startswith("/to/"):
            self.send_response(308)
            self.send_header("Location", self.path.removeprefix("/to/"))
        elif self.path == "/private" and self.headers["Authorization"] != LOGIN:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="mirror"')
        else:
            self.send_response(404 if self.path == "/hidden" and self.headers["Authorization"] != LOGIN else 200)
        if self.path.startswith("/packed"):
            self.send_header("Content-Encoding", "gzip")
            body = gzip.compress(body)[: -9 if self.path == "/packed/cut" else None]
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture
def serve(tmp_path, monkeypatch):
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    monkeypatch.delenv("NETRC", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    servers = []

    def start(context=None):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Mirror)
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        servers.append(server)
        return f"127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def fetched(url):
    target = io.BytesIO()
    downloads.fetch(url, target)
    return target.getvalue().decode()


def test_a_login_in_the_address_is_used(serve):
    mirror = serve()
    assert fetched(f"http://ops:p%40ss%2Fword@{mirror}/private") == "/private"
    for login in ("", "ops:wrong@"):
        with pytest.raises(Failure, match="401"):
            fetched(f"http://{login}{mirror}/private")


def test_a_login_in_netrc_is_sent_unasked_and_to_that_server_alone(serve, tmp_path):
    mirror = serve()
    (tmp_path / ".netrc").touch(0o600)
    (tmp_path / ".netrc").write_text("machine 127.0.0.1 login ops password p@ss/word\n")
    assert fetched(f"http://{mirror}/hidden") == "/hidden"
    with pytest.raises(Failure, match="404"):
        fetched(f"http://{mirror}/to/http://{serve()}/hidden")


def test_an_answer_that_was_packed_for_the_way_is_unpacked(serve):
    assert fetched(f"http://{serve()}/packed") == "/packed"
    with pytest.raises(Failure, match="ended before"):
        fetched(f"http://{serve()}/packed/cut")


def test_a_login_does_not_follow_a_redirect_to_another_server(serve):
    mirror, other = serve(), serve()
    first = f"http://ops:p%40ss%2Fword@{mirror}/to/http://"
    assert fetched(f"{first}{mirror}/private") == "/private"
    with pytest.raises(Failure, match="401"):
        fetched(f"{first}{other}/private")


def test_the_proxy_is_used(serve, monkeypatch):
    proxy, mirror = serve(), serve()
    monkeypatch.setenv("http_proxy", f"http://{proxy}")
    assert fetched(f"http://{mirror}/key") == f"http://{mirror}/key"


def test_a_certificate_must_be_trusted_also_after_a_redirect(serve, tmp_path, monkeypatch):
    both = tmp_path / "server.pem"
    subject = ["-subj", "/CN=mirror", "-addext", "subjectAltName=IP:127.0.0.1"]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "-"]
    both.write_bytes(subprocess.check_output(["openssl", "req", "-x509", *key, *subject]))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(both)
    secure = f"https://{serve(context)}/key"
    for url in (secure, f"http://{serve()}/to/{secure}"):
        with pytest.raises(Failure, match="CERTIFICATE_VERIFY_FAILED"):
            fetched(url)
    monkeypatch.setattr(web, "MORE_CERTIFICATES", [str(tmp_path)])
    assert fetched(secure) == "/key"
