"""Rules for a setting's value, which railup's own settings and those of the stacks share."""

import re
from collections.abc import Callable
from typing import Any

Rule = tuple[Callable[[Any], object], str]  # a test, and the words for it


def matches(pattern: str) -> Callable[[Any], object]:
    return re.compile(pattern, re.ASCII).fullmatch


def between(least: int, most: int) -> Rule:
    return (lambda number: least <= number <= most), f"a whole number from {least} to {most}"


URL = (matches(r"https?://[\w.~:/@%+\[\]!=,-]+"), "an http or https address")
FINGERPRINT = (matches(r"[\dA-Fa-f]{40}|[\dA-Fa-f]{4}( +[\dA-Fa-f]{4}){9}"), "a fingerprint of 40 hexadecimal digits")
SHA256 = (matches(r"[\dA-Fa-f]{64}"), "a SHA-256 checksum of 64 hexadecimal digits")

INTERFACE = (matches(r"\w[\w.-]{0,14}"), "an interface's name")
VERSION = (matches(r"\w[\w.+~-]*"), "a version, as the vendor writes it")
PACKAGES = (lambda names: all(map(matches(r"\w[\w.+:~=*-]*"), names)), "a list of package names")
