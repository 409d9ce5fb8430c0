"""Merging into Docker's daemon.json without losing anything that it holds."""

import json
from typing import Any

from railup.model.setting_values import DaemonJson

# dockerd takes these on SIGHUP; any other key needs a restart. So does `features`, for CDI.
RELOADABLE = {"default-runtime", "insecure-registries", "live-restore", "registry-mirrors", "runtimes"}
# Flags whose key in the file has another name.
FLAG_KEYS = {
    "H": "hosts",
    "add-runtime": "runtimes",
    "default-ulimit": "default-ulimits",
    "exec-opt": "exec-opts",
    "host": "hosts",
    "insecure-registry": "insecure-registries",
    "label": "labels",
    "log-opt": "log-opts",
    "registry-mirror": "registry-mirrors",
    "s": "storage-driver",
    "storage-opt": "storage-opts",
}
# The packaged unit passes these, so they clash even on a host that has no engine yet.
STOCK_FLAGS = ("H", "containerd")


def parse(text: str | None) -> DaemonJson:
    config = json.loads((text or "").removeprefix("\ufeff").strip() or "{}")
    if not isinstance(config, dict):
        raise ValueError("it is not a JSON object")
    return config


def merge(current: Any, wanted: Any) -> Any:
    """Mappings merge by key, and lists gain what they lack, where `name=value` replaces the same name."""
    if isinstance(current, dict) and isinstance(wanted, dict):
        return current | {key: merge(current.get(key), value) for key, value in wanted.items()}
    if isinstance(current, list) and isinstance(wanted, list):
        names = {_name(item) for item in wanted} - {None}
        kept = [item for item in current if item in wanted or _name(item) not in names]
        return kept + [item for item in wanted if item not in kept]
    return wanted


def clashes(keys: list[str], flags: list[str]) -> list[str]:
    as_keys = {FLAG_KEYS.get(flag, flag) for flag in flags or STOCK_FLAGS}
    return [key for key in keys if key in as_keys]


def _name(item: Any) -> str | None:
    return item.partition("=")[0] if isinstance(item, str) and "=" in item else None
