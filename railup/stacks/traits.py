"""The figures, names and advice that a stack states about its hardware."""

from dataclasses import KW_ONLY, dataclass


@dataclass(frozen=True)
class Model:
    """A GPU, for a host whose driver does not name it."""

    name: str
    _: KW_ONLY
    architecture: str | None = None


@dataclass(frozen=True, kw_only=True)
class Boards:
    """What a GPU's PCI id tells of the machine around it."""

    modules: tuple[str, ...] = ()  # those that are built in fours and eights, and let out in halves of those
    on_chip: tuple[str, ...] = ()  # those that share the processor's memory, and whose PCIe link is a placeholder
    switch_class: str = ""  # the PCI class of the switches that only a whole board has
    switches: str = ""  # their name


@dataclass(frozen=True)
class KubernetesResource:
    """What a pod asks for in order to get the RDMA devices."""

    name: str
    _: KW_ONLY
    one_a_rail: bool = False  # one of it is one device, where one of a shared resource is all of them
    other_names: tuple[str, ...] = ()  # that count in the same way
    doubt: str | None = None  # why a site may not have it


@dataclass(frozen=True)
class Verb:
    """One of perftest's programs."""

    program: str
    options: str
    client_sends: bool = True


@dataclass(frozen=True)
class Advice:
    """What to check when a network is at fault."""

    link: str  # for one rail that is down or slow
    missing: str  # for a rail that is not there at all
    host: str  # for a host that is slow on all of its rails
    fabric: str  # for all hosts being slow
    path: str  # for two rails that do not reach each other, or only slowly
    errors: str  # for error counters that rose
