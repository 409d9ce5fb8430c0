"""Open an address as Ansible's `open_url` does, which a step cannot import. TLS is always checked."""

import base64
import contextlib
import glob
import gzip
import netrc
import os
import ssl
from typing import Any, Dict, Optional
from urllib import request
from urllib.parse import unquote, urlsplit

MORE_CERTIFICATES = ("/etc/pki/tls/certs", "/etc/pki/ca-trust/extracted/pem", "/etc/ansible")


class Redirects(request.HTTPRedirectHandler):
    def http_error_308(self, req: Any, fp: Any, code: int, msg: str, headers: Any) -> Any:
        """Python follows it only from 3.11 on."""
        return self.http_error_302(req, fp, 307, msg, headers)


def use_proxy(proxy: Optional[Dict[str, str]]) -> None:
    """Passed as an argument, since a task's `environment` would put its password on a command line."""
    os.environ.update(proxy or {})


def open_url(url: str, seconds: float, method: str = "GET") -> Any:
    """A login in the address goes to that server when it asks, and one in root's .netrc at once."""
    parts, handlers = urlsplit(url), [Redirects(), request.HTTPSHandler(context=_trust())]
    if parts.username and parts.scheme != "ftp":
        server, logins = parts.netloc.rpartition("@")[2], request.HTTPPasswordMgrWithDefaultRealm()
        logins.add_password(None, server, unquote(parts.username), unquote(parts.password or ""))
        handlers += [request.HTTPBasicAuthHandler(logins), request.HTTPDigestAuthHandler(logins)]
        url = parts._replace(netloc=server).geturl()
    asking = request.Request(url, headers={"User-Agent": "ansible-httpget"}, method=method)
    stored = None if parts.username else _stored_login(parts.hostname or "")
    if stored:
        asking.add_unredirected_header("Authorization", "Basic " + base64.b64encode(stored.encode()).decode())
    answer = request.build_opener(*handlers).open(asking, timeout=seconds)
    return gzip.GzipFile(fileobj=answer) if answer.headers.get("Content-Encoding", "").lower() == "gzip" else answer


def _trust() -> ssl.SSLContext:
    context = ssl.create_default_context()
    for path in (path for folder in MORE_CERTIFICATES for path in glob.glob(folder + "/*")):
        if path.endswith((".pem", ".crt", ".cer")):
            with contextlib.suppress(OSError):
                context.load_verify_locations(path)
    return context


def _stored_login(host: str) -> Optional[str]:
    with contextlib.suppress(OSError, netrc.NetrcParseError):
        user, _, password = netrc.netrc(os.environ.get("NETRC")).authenticators(host) or ("", "", "")
        if user and password:
            return f"{user}:{password}"
    return None
