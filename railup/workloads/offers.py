"""What each host has for a new workload, and which of them can take it."""

from dataclasses import dataclass, field

from ansible_collections.railup.cluster.plugins.module_utils.consent.work import describe_processes
from railup.errors import InputError, RailupError
from railup.findings import Finding
from railup.inputs.ranges import grouped
from railup.model.settings import Settings
from railup.model.workloads import GpuHolder, HostOffer
from railup.plan.outline import set_aside
from railup.workloads import catalogue
from railup.workloads.catalogue import App
from railup.workloads.order import WorkloadOrder


@dataclass(frozen=True)
class CandidateHost:
    host: str
    member: str
    address: str
    settings: Settings
    image: str  # the cluster's
    vendor: str | None
    holders: list[GpuHolder | None]  # one for each GPU; None if it is free
    load: int  # its active workloads
    is_locked: bool = False  # another railup run, such as `provision`, is at work on it
    runs_slurm: bool = False
    # The cluster's record, as this host has it.
    generation: int = 0
    members: int = 0
    aside: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, host: str, found: HostOffer, settings: Settings) -> "CandidateHost":
        return cls(
            host,
            settings=settings,
            member=found["member"],
            address=found["address"],
            image=found["image"],
            vendor=found["vendor"],
            holders=found["holders"],
            load=found["load"],
            is_locked=found["is_locked"],
            runs_slurm=found["runs_slurm"],
            generation=found["generation"],
            members=found["members"],
            aside=found["aside"],
        )

    @property
    def free(self) -> int:
        return self.holders.count(None)

    def app(self, order: WorkloadOrder) -> App:
        if order.image:
            return App(order.image, None, order.image)
        name = order.app or (catalogue.DEFAULT if self.vendor and order.kind != "run" else catalogue.CLUSTER)
        return catalogue.choose(name, catalogue.load(self.settings["railup_apps"]), self.vendor, self.image)


def newest(offers: list[CandidateHost]) -> CandidateHost:
    return max(offers, key=lambda offer: offer.generation)


def in_service(offers: list[CandidateHost]) -> tuple[list[CandidateHost], list[Finding]]:
    """Without the hosts that any controller has set aside. Such a host may itself have missed that."""
    aside = newest(offers).aside
    left_out = [set_aside(offer.host, aside[offer.member]) for offer in offers if offer.member in aside]
    if len(left_out) == len(offers):
        raise InputError(left_out[0].evidence, left_out[0].fix, left_out[0].host)
    return [offer for offer in offers if offer.member not in aside], left_out


def clear_of_slurm(gpus: int, offers: list[CandidateHost]) -> list[CandidateHost]:
    """Slurm does not know of a claim on GPUs, so one on its nodes takes consent."""
    clear = [offer for offer in offers if not (gpus and offer.runs_slurm) or offer.settings["railup_allow_busy"]]
    if not clear:
        cause = "Every host that could run it is a Slurm node, and Slurm would give the same GPUs to its own jobs."
        raise RailupError("gpus-busy", cause, "Give --queue, or drain the node and give --allow-busy.")
    return clear


def gpus_wanted(order: WorkloadOrder, offers: list[CandidateHost]) -> int:
    return order.gpus if order.gpus is not None else int(any(offer.holders for offer in offers))


def able(order: WorkloadOrder, gpus: int, offers: list[CandidateHost]) -> list[CandidateHost]:
    """The hosts that could run it if they were idle."""
    large = [offer for offer in offers if len(offer.holders) >= gpus]
    if not large:
        most = max(len(offer.holders) for offer in offers)
        cause = f"--gpus is {gpus}, and no host has {f'more than {most}' if most else 'a GPU'}."
        raise InputError(cause, f"Give --gpus {most}{' or fewer' if most else ''}.")
    suited, refusals = [], []
    for offer in large:
        try:
            app = offer.app(order)
            if gpus and app.gpu not in (None, offer.vendor):
                cause = f"{app} is built for {app.gpu} GPUs, and the hosts have {offer.vendor}'s."
                raise InputError(cause, "Choose another --app; `workload-apps` lists them.")
            suited.append(offer)
        except InputError as refusal:
            refusals.append(refusal)
    if not suited:
        raise refusals[0]
    return suited


def ranked(gpus: int, offers: list[CandidateHost]) -> list[CandidateHost]:
    """Those with enough free GPUs. The fullest comes first, which keeps whole hosts free for large workloads."""
    roomy = [offer for offer in offers if offer.free >= gpus]
    if not roomy:
        raise none_free(f"No host has {gpus} free GPU{'s' * (gpus > 1)}.", offers)
    return sorted(roomy, key=lambda offer: (offer.is_locked, offer.free if gpus else 0, offer.load))


def none_free(cause: str, offers: list[CandidateHost]) -> RailupError:
    held = [line for offer in offers for line in who_holds(offer)]
    fix = "Wait, or end a workload with `workload-finish`. With --queue, Slurm holds a workload until GPUs are free."
    return RailupError("no-free-gpus", "\n".join([cause, *held]), fix)


def who_holds(offer: CandidateHost) -> list[str]:
    numbers = grouped((str(number), _describe(holder)) for number, holder in enumerate(offer.holders) if holder)
    return [f"{offer.host}: GPU {', '.join(held)}: {who}." for who, held in numbers.items()]


def _describe(holder: GpuHolder) -> str:
    if "process" in holder:
        return f"{describe_processes([holder['process']])}, which is no workload and has no time limit"
    workload = holder["workload"]
    team = f", team {workload['team']}" if workload["team"] else ""
    unknown = "just starting" if workload["max_runtime"] else "with no time limit"
    until = f"until {workload['deadline']}" if workload["deadline"] else unknown
    return f"{workload['id']} of {workload['submitted_by']}{team}, {until}"
