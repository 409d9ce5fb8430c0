"""The set-up of a host's rails: what is wanted, what the host has, and what it answers in the proof."""

from typing import Any, Literal

from typing_extensions import TypedDict

from railup.model.checks import TaskResult

Backend = Literal["networkd", "NetworkManager", "none"]  # what puts an address on an interface
Manager = Literal["netplan"] | Backend  # what reads the boot file
Values = dict[str, str]  # of one tuning, by names that suit a message


class Qos(TypedDict):
    dscp: int
    priority: int
    cnp_dscp: int
    cnp_priority: int
    pfc: bool
    ecn: bool


class RailLink(TypedDict):
    """An interface that railup configures."""

    rail: int  # its place, from 1
    interface: str
    address: str | None  # with its prefix
    gateway: str | None
    table: int | None  # which a rule picks for traffic from the address
    mtu: int | None
    manager: Manager
    backend: Backend
    file: str | None  # one of the set-up's `files`


class Tuning(TypedDict):
    """Values of the kernel's or a card's, which are read, written and written back as a whole."""

    kind: str  # see `module_utils/rails/tunings/kinds.py`
    name: str  # for people; no two of a host's have the same
    options: dict[str, Any]
    interfaces: list[str]  # whose traffic a change disturbs
    is_file: bool  # it acts only at boot, so it is written last


class RailSetup(TypedDict):
    cluster: str
    links: list[RailLink]
    tunings: list[Tuning]
    files: dict[str, str]  # for the next boot, by path


class LinkAtRest(TypedDict):
    is_up: bool
    mtu: int


class RailRecord(TypedDict):
    """What the host stores."""

    format: int
    setup: RailSetup
    links_before: dict[str, LinkAtRest]  # by interface
    values_before: dict[str, Values]  # by the tuning's name


class RailChange(TypedDict):
    """The input of the step `rails`."""

    setup: RailSetup  # an empty one takes everything back
    surveyed: RailSetup | None  # the one that it replaces
    seconds: int  # for a new login to confirm it
    has_consent: bool
    probes: bool  # whether to ask the network who has a new address


class TuningStep(TypedDict):
    tuning: Tuning
    now: Values
    after: Values
    retires: bool  # `after` has the values from before railup's


class Journal(TypedDict):
    """A change that is under way, with its way back. In a mapping of files, None stands for one that is absent."""

    token: str
    run: str  # as the host's lock names it
    seconds: int
    is_applied: bool
    old_links: list[RailLink]  # this and the next have only those that it touches
    new_links: list[RailLink]
    links_now: dict[str, LinkAtRest]
    links_after: dict[str, LinkAtRest]  # for those that railup gives up
    live_files: dict[str, str | None]
    boot_files: dict[str, str | None]
    files_now: dict[str, str | None]
    tunings: list[TuningStep]
    others_rules: list[list[str]]  # each as the command that adds it
    record: RailRecord


class LinkState(LinkAtRest):
    mac: str
    most_mtu: int | None
    addresses: list[str]  # IPv4 and IPv6 with their prefixes, but for those that are link-local


class RouteEntry(TypedDict):
    to: str  # a CIDR
    gateway: str | None
    interface: str
    table: str


class RuleEntry(TypedDict):
    source: str  # a CIDR
    table: str


class Login(TypedDict):
    """The SSH connection over which the host is read."""

    peer: str
    interfaces: list[str]  # that has its address, and by which its answers leave


class Managers(TypedDict):
    running: list[Manager]
    unmanaged: list[str]  # the interfaces that NetworkManager is told to leave alone
    configured_by: dict[str, str]  # by interface, someone else's file or profile
    unloaded: list[str]  # networkd's and netplan's files that were edited after they were last applied
    endangered_rules: list[str]  # someone else's, which networkd would delete as it configures any link


class Drift(TypedDict):
    subject: str  # an interface, a tuning's name, or a path
    said: str


class RailState(TypedDict):
    """The survey's part."""

    links: dict[str, LinkState]
    routes: list[RouteEntry]  # IPv4, of every table but the local one
    rules: list[RuleEntry]
    login: Login | None
    managers: Managers
    users: dict[str, list[str]]  # by interface
    has_opensm: bool
    applied: RailSetup | None
    files: dict[str, str]  # those of `applied`, as they are
    drift: list[Drift]
    obstacle: list[str]  # the cause and the fix, if nothing may be changed


class RailEnd(TypedDict):
    """One host's end of a rail, in the proof."""

    rail: int
    device: str
    interface: str
    address: str  # with its prefix
    gateway: str | None
    mac: str
    mtu: int


class RailToTry(TypedDict):
    interface: str
    address: str
    peers: list[str]  # the addresses that must answer
    asked: list[str]  # by ARP, which tells what the cable leads to
    is_in_vrf: bool


class RailEcho(TypedDict):
    mtu: int
    full: bool
    small: bool
    error: str
    leaves_by: str | None  # the interface that the routes choose


class RailTried(TypedDict):
    echoes: dict[str, RailEcho]  # by the peer's address
    answers: dict[str, list[str]]  # the MACs, by the address that was asked for


class RailsTried(TaskResult, total=False):
    rails: dict[str, RailTried]  # by interface
