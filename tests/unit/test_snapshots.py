"""Plans, image tags, container digests, launch lines and the tasks' JSON stay as tests/snapshots has them."""

import json

import pytest
from support.snapshots import files
from support.snapshots.cases import SNAPSHOTS, steady
from support.snapshots.hosts import Hosts

MOST_SHOWN = 20


@pytest.fixture(scope="module")
def hosts(tmp_path_factory):
    return Hosts(tmp_path_factory.mktemp("hosts"))


@pytest.mark.parametrize("name", SNAPSHOTS)
def test_nothing_has_moved(name, hosts, tmp_path, request):
    made = files.comparable(json.loads(steady(json.dumps(dict(SNAPSHOTS[name](hosts, tmp_path))), tmp_path)))
    if request.config.getoption("--rewrite-snapshots"):
        files.write(name, made)
    if moved := list(files.differences(files.read(name), made)):
        advice = f"{len(moved)} places in {name}.yml have moved. If that is meant, run this with --rewrite-snapshots."
        pytest.fail("\n  ".join([advice, *moved[:MOST_SHOWN]]), pytrace=False)


def test_each_file_is_compared():
    assert sorted(file.stem for file in files.FOLDER.iterdir()) == sorted(SNAPSHOTS)
