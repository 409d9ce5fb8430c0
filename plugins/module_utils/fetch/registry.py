"""Ask a registry whether Docker could pull an image, and how large it is."""

import base64
import contextlib
import json
import re
import ssl
from typing import TYPE_CHECKING, Any, Dict, List, Optional, Tuple
from urllib import request
from urllib.error import HTTPError
from urllib.parse import unquote, urlencode, urlsplit

from ..errors import Failure
from ..packages.dry_run import Inconclusive, newest_first
from .downloads import NETWORK_ERRORS
from .registry_access import DOCKER_HUB, Endpoint, RegistryAccess
from .web import Redirects

if TYPE_CHECKING:
    from railup.model.steps.preflight import ImageToPull

SECONDS = 15
MANIFESTS = ", ".join(
    f"application/vnd.{kind}+json"
    for kind in (
        "oci.image.index.v1",
        "oci.image.manifest.v1",
        "docker.distribution.manifest.list.v2",
        "docker.distribution.manifest.v2",
    )
)
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
MOST_TAGS = 6


class Refused(Failure):
    """The pull would fail. `why` is one of unreachable, insecure, login, missing and architecture."""

    def __init__(self, why: str, message: str) -> None:
        super().__init__(message)
        self.why = why


class _Proxy(request.BaseHandler):
    """The engine's proxy, and not this process's."""

    handler_order = 100

    def __init__(self, access: RegistryAccess) -> None:
        self._route = access

    def http_open(self, asking: request.Request) -> None:
        proxy = self._route.proxy_for(asking.full_url)
        if proxy:
            parts = urlsplit(proxy if "://" in proxy else "//" + proxy)
            if parts.username:
                login = f"{unquote(parts.username)}:{unquote(parts.password or '')}"
                asking.add_unredirected_header("Proxy-authorization", _basic(login))
            asking.set_proxy(parts.netloc.rpartition("@")[2], "http")

    https_open = http_open


class _Session:
    """Requests to one server about one repository."""

    def __init__(self, access: RegistryAccess, endpoint: Endpoint, repository: str, login: Optional[str]) -> None:
        handlers = (request.ProxyHandler({}), _Proxy(access), Redirects(), request.HTTPSHandler(context=endpoint.trust))
        self._opener = request.build_opener(*handlers)
        self._top, self._repository, self._login = f"{endpoint.url}/v2/{repository}/", repository, login
        self._authorization: Optional[str] = None

    def _open(self, url: str, authorization: Optional[str], method: str = "GET") -> Any:
        asking = request.Request(url, headers={"Accept": MANIFESTS, "User-Agent": "railup"}, method=method)
        if authorization:
            asking.add_unredirected_header("Authorization", authorization)
        return self._opener.open(asking, timeout=SECONDS)

    def ask(self, path: str, method: str = "GET") -> Any:
        try:
            return self._open(self._top + path, self._authorization, method)
        except HTTPError as error:
            if error.code != 401 or self._authorization:
                raise
            self._authorization = self._answer(error.headers.get("WWW-Authenticate", ""))
            if not self._authorization:
                raise
        return self._open(self._top + path, self._authorization, method)

    def read(self, path: str) -> Dict[str, Any]:
        with self.ask(path) as answer:
            return dict(json.loads(answer.read(4 << 20).decode()))

    def _answer(self, challenge: str) -> Optional[str]:
        basic = _basic(self._login) if self._login else None
        fields = dict(re.findall(r'(\w+)="([^"]*)"', challenge))
        if not challenge.lower().startswith("bearer"):
            return basic
        realm = fields.get("realm", "")
        if not realm.startswith(("https://", "http://")):
            raise Inconclusive("it names no server for tokens")
        service = {"service": fields["service"]} if fields.get("service") else {}
        query = urlencode(dict(service, scope=f"repository:{self._repository}:pull"))
        try:
            with self._open(f"{realm}{'&' if '?' in realm else '?'}{query}", basic) as answer:
                given = json.loads(answer.read(1 << 20).decode())
            return "Bearer " + str(given.get("token") or given["access_token"])
        except (*NETWORK_ERRORS, KeyError, AttributeError) as error:
            if getattr(error, "code", None) == 401:
                raise
            raise Inconclusive(f"it gave no token ({error})") from None


def _basic(login: str) -> str:
    return "Basic " + base64.b64encode(login.encode()).decode()


def layers_of(access: RegistryAccess, image: "ImageToPull", login: Optional[str]) -> Optional[List[Dict[str, Any]]]:
    """The image's layers, each with its `size` and whether it `is_packed`; None if it is there, and they are not known.

    `image` has its `name`, which is its `registry`, `repository` and `reference`, the host's `architecture`, and how
    many `hosts` will pull it. Raises Refused or Unproven.
    """
    registry = image["registry"]
    if access.has_hosts_file(registry):
        raise Inconclusive(f"A hosts.toml in /etc/docker/certs.d decides where Docker asks for {image['name']}.")
    refusals: List[Refused] = []
    doubts: List[str] = []
    for endpoints in access.endpoints(registry):
        try:
            return _ask_server(access, endpoints, image, login)
        except Refused as refusal:
            refusals.append(refusal)
        except Inconclusive as doubt:
            doubts.append(f"{urlsplit(endpoints[0].url).netloc} did not say whether it has {image['name']}: {doubt}.")
    if doubts:
        raise Inconclusive(" ".join(doubts))
    why = next((refusal.why for refusal in reversed(refusals) if refusal.why != "unreachable"), "unreachable")
    raise Refused(why, " ".join(map(str, refusals)))


def _ask_server(
    access: RegistryAccess, endpoints: List[Endpoint], image: "ImageToPull", given: Optional[str]
) -> Optional[List[Dict[str, Any]]]:
    server, login = urlsplit(endpoints[0].url).netloc, given or access.stored_login(image["registry"])
    errors = []
    for endpoint in endpoints:
        session = _Session(access, endpoint, image["repository"], login)
        try:
            return _read_image(session, image)
        except HTTPError as error:
            if error.code == 404:
                raise Refused("missing", f"{server} does not have {image['name']}.{_tags(session, image)}") from None
            if error.code == 401 and (given or not access.has_hidden_login(image["registry"])):
                how = "with the login for it" if login else "without a login, or has no such repository"
                raise Refused("login", f"{server} refuses {image['name']} {how}.") from None
            raise Inconclusive(f"it answered {error.code} {error.reason}") from None
        except NETWORK_ERRORS as error:
            errors.append(getattr(error, "reason", error) if not isinstance(error, ssl.SSLError) else error)
    may_be_plain = image["registry"] != DOCKER_HUB and len(endpoints) == 1
    if may_be_plain and "CERTIFICATE" not in str(errors[0]).upper() and _speaks_http(access, endpoints[0]):
        raise Refused("insecure", f"{server} speaks plain HTTP, and Docker does not list it as insecure.")
    if access.has_own_proxy or isinstance(errors[-1], ssl.SSLError):  # Docker may judge these otherwise
        raise Inconclusive(str(errors[-1]))
    raise Refused("unreachable", f"Could not reach the image registry {server}: {errors[-1]}.")


def _read_image(session: _Session, image: "ImageToPull") -> Optional[List[Dict[str, Any]]]:
    """Docker Hub counts a GET of a manifest as a pull, and a HEAD not. None is spent that the run may need."""
    path, wanted = "manifests/" + image["reference"], ARCHITECTURES.get(image["architecture"], image["architecture"])
    try:
        answer = session.ask(path, "HEAD")
    except HTTPError as error:
        if error.code not in (404, 405):
            raise
        answer = session.ask(path)  # a cache may fetch an image only for a GET
    with answer:
        left = re.match(r"\d+", answer.headers.get("RateLimit-Remaining", ""))
    if left and int(left.group()) < 3 * image["hosts"]:
        return None
    try:
        manifest, offered = _for_platform(session, session.read(path), wanted)
        layers = [
            {"size": int(layer["size"]), "is_packed": not layer["mediaType"].endswith("tar")}
            for layer in manifest.get("layers", [])
        ]
    except (*NETWORK_ERRORS, KeyError, TypeError) as error:
        raise Inconclusive(f"its manifest could not be read ({error})") from None
    if offered and wanted not in offered:
        raise Refused("architecture", f"{image['name']} is made for {', '.join(offered)}, and the host is {wanted}.")
    return layers or None


def _for_platform(session: _Session, manifest: Dict[str, Any], wanted: str) -> Tuple[Dict[str, Any], List[str]]:
    """The manifest that Docker would take, and the architectures that the image is known to have."""
    if "manifests" not in manifest:
        with contextlib.suppress(*NETWORK_ERRORS, KeyError):
            return manifest, [session.read("blobs/" + manifest["config"]["digest"])["architecture"]]
        return manifest, []
    entries = {}
    for entry in reversed(manifest["manifests"]):
        platform = entry.get("platform") or {"os": "linux", "architecture": wanted}
        name = platform["architecture"] if platform["os"] == "linux" else f"{platform['os']}/{platform['architecture']}"
        entries[name] = entry["digest"]
    offered = sorted(entries.keys() - {"unknown/unknown"})  # those are attestations
    return session.read("manifests/" + entries[wanted]) if wanted in entries else {}, offered


def _tags(session: _Session, image: "ImageToPull") -> str:
    """A sentence on the tags that are most like the missing one."""
    try:
        tags = newest_first(session.read("tags/list")["tags"] or [])
    except (*NETWORK_ERRORS, KeyError, TypeError, Inconclusive):
        return ""
    ending = image["reference"].lstrip("0123456789.")
    like = [tag for tag in tags if tag.lstrip("0123456789.") == ending] or tags
    return f" On offer: {', '.join(like[:MOST_TAGS])}." if like else ""


def _speaks_http(access: RegistryAccess, endpoint: Endpoint) -> bool:
    opener = request.build_opener(request.ProxyHandler({}), _Proxy(access))
    try:
        answer = opener.open(endpoint.url.replace("https", "http", 1) + "/v2/", timeout=SECONDS)
    except HTTPError as error:
        return "Docker-Distribution-Api-Version" in error.headers
    except NETWORK_ERRORS:
        return False
    with answer:
        return str(answer.geturl()).startswith("http:")


def reach(access: RegistryAccess, registry: str) -> None:
    """For a push, or an image that is yet to be pushed. Any answer will do."""
    errors = []
    for url in [f"{scheme}://{urlsplit(access.endpoints(registry)[-1][0].url).netloc}" for scheme in ("https", "http")]:
        try:
            request.build_opener(request.ProxyHandler({}), _Proxy(access)).open(url + "/v2/", timeout=SECONDS).close()
        except NETWORK_ERRORS as error:
            if not isinstance(error, HTTPError) and not isinstance(getattr(error, "reason", error), ssl.SSLError):
                errors.append(error)
                continue
        return
    if not access.has_own_proxy:
        raise Failure(f"Could not reach the image registry {registry}: {errors[0]}")
