"""Ansible's own machinery for collections works in the process that resolves the hosts."""

import shutil

from support.controller import ROOT

from railup import paths
from railup.remote.ansible import inventory


def test_hosts_are_resolved_where_the_collection_is_real_files_as_in_the_wheel(tmp_path, monkeypatch):
    for folder in ("railup", "ansible_collections"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.setattr(paths, "IMPORT_ROOT", tmp_path)
    assert list(inventory.resolve(["n1,"], ["n1"], None)) == ["n1"]
