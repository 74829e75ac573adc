"""Semantic versions, such as `semver('1.2.3')`."""

import re
from typing import NamedTuple

from policies.custom.cel.libraries.declaring import (
    BOOL,
    INT,
    OPAQUE,
    STRING,
    Function,
    Opaque,
    accepted_by,
    invalid,
    method,
    text_of,
)

TYPE = "kubernetes.Semver"

_is_identifier = re.compile("[0-9A-Za-z-]+").fullmatch
_is_short_number = re.compile("0|[1-9][0-9]{0,19}").fullmatch


class Precedence(NamedTuple):
    """Compares as the version does."""

    major: int
    minor: int
    patch: int
    is_release: bool
    # A number comes before any word.
    prerelease: list[tuple[bool, int | str]]


def precedence(version: Opaque) -> Precedence:
    numbers, _, prerelease = text_of(version, TYPE).partition("-")
    major, minor, patch = map(int, numbers.split("."))
    parts = [(False, int(part)) if part.isdigit() else (True, part) for part in prerelease.split(".")]
    return Precedence(major, minor, patch, not prerelease, [*parts])


def _semver(text: str, normalize: bool = False) -> Opaque:
    """Build metadata is checked and then dropped, because no comparison sees it."""
    version, plus, build = (_normalized(text) if normalize else text).partition("+")
    core, dash, prerelease = version.partition("-")
    numbers = core.split(".")
    prerelease_parts = prerelease.split(".") if dash else []
    build_parts = build.split(".") if plus else []
    if not (
        len(numbers) == 3
        and all(map(_is_identifier, (*prerelease_parts, *build_parts)))
        and all(map(_is_number, (*numbers, *filter(str.isdigit, prerelease_parts))))
    ):
        raise invalid("a valid semantic version")
    return {TYPE: version}


def _is_number(text: str) -> bool:
    return bool(_is_short_number(text)) and int(text) < 2**64


def _normalized(text: str) -> str:
    """Without a leading `v` and leading zeros, and with 0 for a missing minor or patch number."""
    parts = []
    for part in text.removeprefix("v").split(".", 2):
        stripped = part.lstrip("0")
        if len(part) <= 1:
            parts.append(part)
        else:
            parts.append(stripped if stripped[:1].isdigit() else f"0{stripped}")
    return ".".join([*parts, *["0"] * (3 - len(parts))])


FUNCTIONS = [
    *(Function("semver", parameters, OPAQUE, _semver) for parameters in ([STRING], [STRING, BOOL])),
    *(Function("isSemver", parameters, BOOL, accepted_by(_semver)) for parameters in ([STRING], [STRING, BOOL])),
    method("major", [OPAQUE], INT, lambda version: precedence(version).major),
    method("minor", [OPAQUE], INT, lambda version: precedence(version).minor),
    method("patch", [OPAQUE], INT, lambda version: precedence(version).patch),
]
