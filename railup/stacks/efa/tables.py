"""The versions of Amazon's EFA installer, and what differs between them."""

import re
from datetime import date
from typing import NamedTuple

from railup.stacks.facts import numbers_in
from railup.stacks.tables import Source

READ = date(2026, 12, 26)
DEFAULT = "1.50.0"


class Archive(NamedTuple):
    sha256: str
    source: Source


class SinceInstaller(NamedTuple):
    """What holds from an installer's version on."""

    version: str
    source: Source

    def covers(self, version: str) -> bool:
        return numbers_in(version) >= numbers_in(self.version)


# As other projects pin them; several that are unrelated agree on each.
ARCHIVES = {
    "1.49.0": Archive(
        "cf2e9281a2328a243c76f911a490faed43ca0fecfe4733c25e34b2e92a32c309",
        Source("ai-dynamo/dynamo recipes/nemotron-3.5-lightning/vllm/", READ),
    ),
    "1.50.0": Archive(
        "fa6dff8593d866866c13cb4640d9059835cd4efa427971f100ab40c97bef2841",
        Source("vllm-project/vllm docker/Dockerfile.efa", READ),
    ),
    "1.51.0": Archive(
        "83993044fa4df3dc2f8b5c2f7051d61b9689441be023a2c92ea51d3f53f2465c",
        Source("vllm-project/vllm docker/", READ),
    ),
}
# Newest first. Without these flags the installer takes NVIDIA's CUDA images for NGC's, and leaves out what those
# have. It stops at a flag that it does not know, and 1.49 dropped --disable-build-ngc.
NGC_FLAGS = {
    SinceInstaller(
        "1.49", Source("awslabs/awsome-distributed-ai examples/inference/tensorrt-llm/nccl-ep-efa/Dockerfile", READ)
    ): ("--disable-ngc",),
    SinceInstaller("1.48", Source("https://github.com/awslabs/awsome-distributed-ai/pull/1153", READ)): (
        "--disable-ngc",
        "--disable-build-ngc",
    ),
}
# It carries aws-ofi-nccl, the plugin through which NCCL drives EFA.
PLUGIN = SinceInstaller("1.38", Source("https://github.com/awslabs/awsome-distributed-ai/issues/667", READ))
# Its plugin uses dma-buf: at first only on the fourth generation of EFA and later, then on all.
DMA_BUF = SinceInstaller("1.39", Source("aws/aws-ofi-nccl pull 861, and mosaicml/composer pull 3844", READ))
DMA_BUF_ON_EARLY_DEVICES = SinceInstaller("1.49", Source("https://github.com/aws/aws-ofi-nccl/pull/1243", READ))
EARLY_DEVICES = ("efa0", "efa1", "efa2")
WITHOUT_UBUNTU_20_04 = SinceInstaller(
    "1.43", Source("https://docs.aws.amazon.com/es_es/AWSEC2/latest/UserGuide/efa-changelog.html", date(2026, 12, 29))
)


def checksum_of(version: str | None) -> str | None:
    return ARCHIVES[version].sha256 if version in ARCHIVES else None


def ngc_flags(version: str) -> tuple[str, ...]:
    return next((flags for since, flags in NGC_FLAGS.items() if since.covers(version)), ())


def version_in(path: str) -> str | None:
    """Of an archive that has kept Amazon's name."""
    found = re.search(r"aws-efa-installer-(\d+\.\d+\.\d+)\.tar\.gz$", path)
    return found[1] if found else None
