"""What a stack wants on a host. The plan drops whatever the host already has."""

from dataclasses import KW_ONLY, dataclass, field, replace

from railup.model.steps.install import FileToInstall, RepositoryToAdd
from railup.stacks.facts import Configuration, Facts, Unsupported

FOLLOWED_VERSION = "{version}"


@dataclass(frozen=True)
class Repository:
    name: str  # also names its settings: railup_NAME_mirror and railup_NAME_key_fingerprint
    uri: str
    key_url: str
    fingerprints: list[str]
    suite: str = ""  # for apt; one that ends in a slash is a flat repository
    components: list[str] = field(default_factory=list)
    keyring: str = ""  # where the vendor's manual puts the key

    def for_host(self, facts: Configuration) -> "Repository":
        """With the user's overrides. No repository is used without a fingerprint."""
        chosen = replace(self, **facts.settings["railup_repositories"].get(self.name, {}))
        setting = f"{self.name}_key_fingerprint"
        if facts.setting(setting) or not chosen.fingerprints:
            why = f"railup knows no fingerprint for {chosen.key_url}; take it from the vendor."
            chosen = replace(chosen, fingerprints=[facts.required(setting, why).replace(" ", "").upper()])
        return chosen

    def as_json(self) -> RepositoryToAdd:
        return {
            "name": self.name,
            "uri": self.uri,
            "key_url": self.key_url,
            "fingerprints": self.fingerprints,
            "suite": self.suite,
            "components": self.components,
            "keyring": self.keyring,
        }


@dataclass(frozen=True)
class VendorFile:
    """A package to install, or an archive with an installer in its top folder."""

    source: str  # an address, or a path on the host
    sha256: str
    suffix: str
    installer: list[str]
    upload: str | None = None  # its path on the controller

    @classmethod
    def for_nic(cls, facts: Facts, what: str, default: str | None, suffix: str, installer: list[str]) -> "VendorFile":
        source = (
            facts.settings["railup_nic_file"]
            or default
            or facts.required("nic_file", f"{what} has no public download.")
        )
        sha256 = facts.required("nic_file_sha256", f"{what} runs as root, so its file must match a checksum.")
        if "://" in source or source.startswith("host:"):
            return cls(source.removeprefix("host:"), sha256, suffix, installer)
        return cls(f"/var/cache/railup-{sha256[:16]}{suffix}", sha256, suffix, installer, upload=source)

    def as_json(self) -> FileToInstall:
        return {
            "source": self.source,
            "sha256": self.sha256,
            "suffix": self.suffix,
            "installer": self.installer,
            "upload": self.upload,
        }


@dataclass(frozen=True)
class BranchLock:
    """Wildcards of dnf's, for the packages of a branch."""

    add: str
    drop: str | None = None  # the branch that the host leaves


@dataclass
class Recipe:
    """Its parts are applied in the order in which they stand here."""

    what: str = ""  # what the packages are, for the list of changes
    _: KW_ONLY
    repositories: list[Repository] = field(default_factory=list)
    stream: str | None = None
    lock: BranchLock | None = None
    enable: list[str] = field(default_factory=list)  # dnf repositories that the host has switched off, for this step
    base: list[str] = field(default_factory=list)  # from the host's own repositories
    pins: list[str] = field(default_factory=list)  # packages that steer the choice of those that follow
    file: VendorFile | None = None
    packages: list[str] = field(default_factory=list)
    follows: str | None = None  # in a foreseen recipe, a pattern for the package whose version is FOLLOWED_VERSION
    replace: bool = False  # packages may be downgraded or removed to make way
    builds_modules: bool = False  # so it needs a compiler and headers, and Secure Boot matters
    dkms: list[str] = field(default_factory=list)  # modules that must be built for the running kernel
    rebuild: bool = False
    hold: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    initramfs: bool = False
    reboot: str | None = None  # why the modules cannot simply be loaded
    modules: list[str] = field(default_factory=list)  # loaded now and at boot
    optional_modules: list[str] = field(default_factory=list)
    at_boot: list[str] = field(default_factory=list)  # shell commands, run at each boot before Docker starts
    run_now: bool = False  # what they make is missing at present
    sysctl: dict[str, str] = field(default_factory=dict)  # to set now
    services: list[str] = field(default_factory=list)
    advice: list[tuple[str, str, str]] = field(default_factory=list)  # warnings: an id, the evidence, the fix


def mirror(facts: Configuration, name: str) -> str:
    return str(facts.setting(f"{name}_mirror")).rstrip("/")


def refuse_beside_ofed(facts: Facts, what: str) -> None:
    if ofed := facts.survey["rdma"]["ofed"]:
        raise Unsupported(f"{what} conflicts with the host's {ofed}.", "Uninstall that OFED first.")
