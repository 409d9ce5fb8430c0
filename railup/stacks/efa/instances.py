"""What each EC2 instance type has. Before r2.13.0 the driver says 100 Gb/s of every device."""

from datetime import date
from typing import NamedTuple

from railup.model.hardware import RdmaPort
from railup.stacks.facts import HardwareFacts
from railup.stacks.tables import Source
from railup.stacks.traits import Build

DEFAULT_GBPS = 100
NO_FASTER_THAN_DEFAULT = ("efa0", "efa1")  # PCI ids

# Each type's bandwidth is from the first, and its number of cards from the second.
BANDWIDTHS = Source(
    "aws/karpenter-provider-aws, pkg/providers/instancetype/zz_generated.bandwidth.go;"
    " https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/using-eni.html",
    date(2026, 12, 26),
)
CARDS = Source("https://docs.aws.amazon.com/AWSEC2/latest/UserGuide/efa-acc-inst-types.html", date(2026, 12, 26))


class Instance(NamedTuple):
    devices: int  # that it takes to reach the instance's bandwidth
    gbps: float  # of each
    source: Source = BANDWIDTHS


INSTANCES = {
    "p3dn.24xlarge": Instance(1, 100),
    "p4d.24xlarge": Instance(4, 100),
    "p4de.24xlarge": Instance(4, 100),
    "p5.4xlarge": Instance(1, 100),
    "p5.48xlarge": Instance(32, 100),
    "p5e.48xlarge": Instance(32, 100),
    "p5en.48xlarge": Instance(16, 200),
    "p6-b200.48xlarge": Instance(8, 400),
    "p6-b300.48xlarge": Instance(16, 400, CARDS),
    "p6e-gb200.36xlarge": Instance(4, 400, CARDS),  # further devices share the same 1,600 Gb/s
    **dict.fromkeys(("g5.8xlarge", "g5.16xlarge", "g6.8xlarge", "g6.16xlarge"), Instance(1, 25)),
    **dict.fromkeys(("g6e.8xlarge", "gr6.8xlarge"), Instance(1, 25)),
    "g6e.16xlarge": Instance(1, 35),
    **dict.fromkeys(("g5.12xlarge", "g6.12xlarge"), Instance(1, 40)),
    **dict.fromkeys(("g4dn.8xlarge", "g4dn.12xlarge", "g4dn.16xlarge", "g5.24xlarge", "g6.24xlarge"), Instance(1, 50)),
    **dict.fromkeys(("g4dn.metal", "g5.48xlarge", "g6.48xlarge", "g6e.12xlarge", "g7e.8xlarge"), Instance(1, 100)),
    "g6e.24xlarge": Instance(2, 100),
    "g6e.48xlarge": Instance(4, 100),
    "g7e.12xlarge": Instance(1, 400),
    "g7e.24xlarge": Instance(2, 400),
    "g7e.48xlarge": Instance(4, 400),
}


def build(facts: HardwareFacts) -> Build | None:
    name = facts.survey["rdma"]["product"] or ""
    return Build(name, INSTANCES[name].devices) if name in INSTANCES else None


def rate(facts: HardwareFacts, port: RdmaPort, devices: int) -> float | None:
    if instance := INSTANCES.get(facts.survey["rdma"]["product"] or ""):
        return instance.gbps * min(1, instance.devices / devices)
    said, card = port["rate_gbps"], port["pci"]
    return None if said == DEFAULT_GBPS and card and card["device"] not in NO_FASTER_THAN_DEFAULT else said
