"""The Python names that railup offers, for a vendor's stack of your own. docs/extending.md describes each."""

from ansible_collections.railup.cluster.plugins.module_utils.machine import Machine
from railup.stacks.base import Access, Gpu, GpuStack, NicStack, Note, Rail
from railup.stacks.counters import Counter
from railup.stacks.facts import Facts, HardwareFacts, Unsupported
from railup.stacks.image import GpuImage, ImageFacts, NicImage
from railup.stacks.recipe import Recipe, Repository
from railup.stacks.setting import Setting
from railup.stacks.stage import File, Stage
from railup.stacks.traits import KubernetesResource, Model

__all__ = [
    "Access",
    "Counter",
    "Facts",
    "File",
    "Gpu",
    "GpuImage",
    "GpuStack",
    "HardwareFacts",
    "ImageFacts",
    "KubernetesResource",
    "Machine",
    "Model",
    "NicImage",
    "NicStack",
    "Note",
    "Rail",
    "Recipe",
    "Repository",
    "Setting",
    "Stage",
    "Unsupported",
]
