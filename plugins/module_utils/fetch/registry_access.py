"""The way that Docker takes to a registry: its mirrors, its proxy, its certificates and its logins."""

import base64
import contextlib
import ipaddress
import json
import os
import re
import socket
import ssl
from typing import Any, Dict, List, NamedTuple, Optional
from urllib.parse import urlsplit

from ..machine import Machine
from ..probes.docker import CONFIG

DOCKER_HUB, HUB_SERVER, HUB_LOGIN = "docker.io", "registry-1.docker.io", "index.docker.io"
ALWAYS_INSECURE = ("127.0.0.0/8", "::1/128")


class Endpoint(NamedTuple):
    url: str
    trust: ssl.SSLContext


class RegistryAccess:
    def __init__(self, machine: Machine, planned: Dict[str, Any], proxy: Dict[str, str]) -> None:
        """`planned` is what the run merges into daemon.json. An engine with no way of its own is given `proxy`."""
        self._machine = machine
        config = _json(machine.text(CONFIG))
        info = _json(machine.output("docker", "info", "--format", "{{json .}}"))
        live = info.get("RegistryConfig") or {}
        self._mirrors: List[str] = list(live.get("Mirrors") or [])
        self._insecure: List[str] = [*ALWAYS_INSECURE, *(live.get("InsecureRegistryCIDRs") or [])]
        self._insecure += [name for name, index in (live.get("IndexConfigs") or {}).items() if not index["Secure"]]
        # The engine's own word hides a proxy's password, so the places where it is set rank higher.
        own = _set_in({f"{kind.lower()}_proxy": info.get(kind + "Proxy", "") for kind in ("Http", "Https", "No")})
        own.update(self._environment())
        for settings in (config, planned):
            self._mirrors += [url for url in _texts(settings.get("registry-mirrors")) if url not in self._mirrors]
            self._insecure += [re.sub(r"^https?://", "", name) for name in _texts(settings.get("insecure-registries"))]
            if isinstance(settings.get("proxies"), dict):
                own.update({name.replace("-", "_"): str(value) for name, value in settings["proxies"].items() if value})
        self.has_own_proxy = bool(own.get("http_proxy") or own.get("https_proxy")) and own != _set_in(proxy)
        self._proxy = own if self.has_own_proxy or (live.get("Mirrors") and not own) else proxy
        folder = os.environ.get("DOCKER_CONFIG") or os.path.expanduser("~/.docker")
        self._client = _json(machine.text(folder + "/config.json"))

    def _environment(self) -> Dict[str, str]:
        """The proxy of the engine that runs, or else that which its service would give it."""
        machine = self._machine
        of_systemd = machine.output("systemctl", "show-environment")
        files = ["/etc/default/docker", *machine.glob("/etc/systemd/system/docker.service.d/*.conf")]
        for pid in filter(str.isdigit, machine.names("/proc")):
            if machine.value(f"/proc/{pid}/comm") == "dockerd" and machine.process(pid)["user"] == "root":
                of_systemd, files = "", [f"/proc/{pid}/environ", f"/proc/{pid}/cmdline"]
        text = "\n".join([of_systemd, *(re.sub(r"(?m)^\s*#.*", "", machine.value(file)) for file in files)])
        found = re.findall(r"\b(https?|no)[_-]proxy[=\0][\"']?([^\s\0\"']+)", text, re.I)
        return {f"{kind.lower()}_proxy": value for kind, value in found}

    def endpoints(self, registry: str) -> List[List[Endpoint]]:
        """Each server in its turn, with the ways of speaking to it. Mirrors serve Docker Hub only."""
        if registry == DOCKER_HUB:
            urls = [*(url.rstrip("/") for url in self._mirrors), "https://" + HUB_SERVER]
            return [[Endpoint(url, self._trust(urlsplit(url).netloc))] for url in urls]
        schemes = ("https", "http") if self.is_insecure(registry) else ("https",)
        return [[Endpoint(f"{scheme}://{registry}", self._trust(registry)) for scheme in schemes]]

    def has_hosts_file(self, registry: str) -> bool:
        """With containerd's store, such a file can send the engine anywhere."""
        return any(self._machine.exists(f"/etc/docker/certs.d/{name}/hosts.toml") for name in (registry, "_default"))

    def is_insecure(self, server: str) -> bool:
        if server in self._insecure:
            return True
        try:
            found = socket.getaddrinfo(urlsplit("//" + server).hostname, None)
        except (OSError, ValueError):
            return False
        return any(_is_within(str(item[4][0]), network) for item in found for network in self._insecure)

    def _trust(self, server: str) -> ssl.SSLContext:
        context = ssl.create_default_context()
        if server != HUB_SERVER and self.is_insecure(server):
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        for path in map(self._machine.path, self._machine.glob(f"/etc/docker/certs.d/{server}/*")):
            with contextlib.suppress(OSError):
                if path.endswith(".crt"):
                    context.load_verify_locations(path)
                elif path.endswith(".cert"):
                    context.load_cert_chain(path, path[: -len("cert")] + "key")
        return context

    def proxy_for(self, url: str) -> Optional[str]:
        parts = urlsplit(url)
        host = parts.hostname or ""
        for exempt in filter(None, ["localhost", "127.0.0.0/8", "::1", *self._proxy.get("no_proxy", "").split(",")]):
            name = exempt.strip().lstrip("*.")
            if not name or name in (host, parts.netloc) or host.endswith("." + name) or _is_within(host, name):
                return None
        return self._proxy.get(parts.scheme + "_proxy")

    def stored_login(self, registry: str) -> Optional[str]:
        """`user:password`, as `docker login` left it for root."""
        with contextlib.suppress(ValueError, TypeError):
            return base64.b64decode(self._stored(registry).get("auth") or "").decode() or None
        return None

    def has_hidden_login(self, registry: str) -> bool:
        """Whether Docker's client gets one from a helper program, or holds a token."""
        has_token = any(self._stored(registry).get(kind) for kind in ("identitytoken", "registrytoken"))
        return bool(has_token or self._client.get("credsStore") or self._client.get("credHelpers"))

    def gives_builds_a_proxy(self) -> bool:
        return bool(self._client.get("proxies"))

    def _stored(self, registry: str) -> Dict[str, Any]:
        wanted = HUB_LOGIN if registry == DOCKER_HUB else registry
        entries = (self._client.get("auths") or {}).items()
        return next((entry for name, entry in entries if re.sub(r"^\w+://", "", name).split("/")[0] == wanted), {})


def _json(text: Optional[str]) -> Dict[str, Any]:
    try:
        return dict(json.loads((text or "").lstrip("\ufeff")))
    except (ValueError, TypeError):
        return {}


def _texts(value: Any) -> List[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def _set_in(proxy: Dict[str, str]) -> Dict[str, str]:
    return {name: value for name, value in proxy.items() if value}


def _is_within(address: str, network: str) -> bool:
    try:
        return "/" in network and ipaddress.ip_address(address) in ipaddress.ip_network(network, strict=False)
    except ValueError:
        return False
