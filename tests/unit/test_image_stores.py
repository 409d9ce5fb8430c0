"""One image has different ids in Docker's two stores."""

import pytest
from support.surveys import fresh, plan, with_engine

from ansible_collections.railup.cluster.plugins.module_utils.containers.engine import content
from railup.plan.image import pull, push
from railup.plan.outline import Context

NAME = "registry.example.com/train:1"
LAYERS = {"Architecture": "amd64", "RootFS": {"Type": "layers", "Layers": ["sha256:a", "sha256:b"]}}
CLASSIC = LAYERS | {"Id": "sha256:1", "Config": {"Env": ["A=1"], "Image": "sha256:0", "User": "", "Cmd": None}}
CONTAINERD = LAYERS | {"Id": "sha256:2", "Config": {"Env": ["A=1"]}}
OTHERS = [
    CONTAINERD | {"Config": {"Env": ["A=2"]}},
    CONTAINERD | {"Config": {"Env": ["A=1"], "Entrypoint": ["/other"]}},
    CONTAINERD | {"RootFS": {"Layers": ["sha256:b", "sha256:a"]}},
    CONTAINERD | {"Architecture": "arm64"},
]


def holding(*images, **given):
    hosts = [with_engine(fresh(number, **given)) for number in range(1, len(images) + 1)]
    for host, image in zip(hosts, images, strict=True):
        host.survey["docker"] |= {"images": {NAME: image["Id"]}, "image_contents": {image["Id"]: content(image)}}
    return hosts


@pytest.mark.parametrize(("other", "differs"), [(CONTAINERD, False), *((other, True) for other in OTHERS)])
def test_hosts_are_compared_by_layers_and_settings(other, differs):
    hosts = holding(CLASSIC, other, image=NAME, image_sharing="hosts", image_builder="h1")
    assert plan(*hosts).go
    assert bool(hosts[1].steps["image"]["receive"]) == differs
    for task, given in ((pull, {"image": NAME}), (push, {"image_name": NAME})):
        findings = task.plan(holding(CLASSIC, other, **given), Context(stage="proof")).findings
        assert ("image-ids-differ" in [finding.id for finding in findings]) == differs


def test_images_whose_layers_are_unknown_are_not_taken_for_the_same():
    assert content({"Id": "sha256:1", "RootFS": {}}) != content({"Id": "sha256:2", "RootFS": {}})


@pytest.mark.parametrize("told", [{}, {CLASSIC["Id"]: "as another engine shows it"}])
def test_an_image_with_the_same_id_is_not_sent_again(told):
    hosts = holding(CLASSIC, CLASSIC, image=NAME, image_sharing="hosts", image_builder="h1")
    hosts[1].survey["docker"]["image_contents"] = told
    assert plan(*hosts).go
    assert not hosts[1].steps["image"]["receive"]
