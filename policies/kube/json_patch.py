"""`add`, `remove` and `replace` as Go's evanphx/json-patch applies them (`v5/patch.go`).

Go is more lenient than RFC 6902 about paths: it drops any text before the first slash, accepts a stray `~`, and counts
negative indexes from the end. So a path is first resolved to a standard one, and the `jsonpatch` library does the rest.
"""

from copy import copy
from enum import Enum
from typing import Any

import jsonpatch
import jsonpointer

from policies.kube.golang import parse_int

OPERATORS = ("add", "remove", "replace")


class PatchFailure(Enum):
    """The values complete a sentence that starts with a path."""

    NO_SLASH = "has no slash"
    NO_PARENT = "does not exist"
    NOT_A_CONTAINER = "is not a map or a list"
    NO_TARGET = "is absent"
    BAD_INDEX = "is not an index of that list"


class PatchError(Exception):
    """The message holds a part of the patch's own path, and nothing from the document."""

    def __init__(self, failure: PatchFailure, path: str) -> None:
        super().__init__(f"{path} {failure.value}")
        self.failure = failure
        # The shortest leading part of the path at which it fails.
        self.path = path


def segments(path: str) -> list[str]:
    """The keys and indexes that a path names, with `~1` read as `/` and `~0` as `~`."""
    return [jsonpointer.unescape(part) for part in path.split("/")[1:]]


def pointer(parts: list[str]) -> str:
    return "".join(f"/{jsonpointer.escape(part)}" for part in parts)


def patched(document: Any, operator: str, path: str, value: Any = None) -> Any:
    """A copy of `document` after one of `OPERATORS`. It shares all that the path does not pass through.

    A missing value is null. The empty path is the whole document.
    """
    if not path and operator != "remove":
        return value
    parts = segments(path)
    if not parts:
        raise PatchError(PatchFailure.NO_SLASH, path or '""')
    result = parent = copy(document)
    for depth in range(1, len(parts)):
        step = _existing(parent, parts[:depth], PatchFailure.NO_PARENT)
        parent[step] = copy(parent[step])
        parent = parent[step]
    last = _insertion_point(parent, parts) if operator == "add" else _existing(parent, parts, PatchFailure.NO_TARGET)
    # Adding overwrites a key too, and the library refuses to replace a key that is named "-".
    if operator == "replace" and isinstance(parent, dict):
        operator = "add"
    jsonpatch.apply_patch(parent, [{"op": operator, "path": pointer([str(last)]), "value": value}], in_place=True)
    return result


def value_at(document: Any, path: str) -> Any:
    parts = segments(path)
    if path and not parts:
        raise PatchError(PatchFailure.NO_SLASH, path)
    for depth in range(1, len(parts) + 1):
        failure = PatchFailure.NO_TARGET if depth == len(parts) else PatchFailure.NO_PARENT
        document = document[_existing(document, parts[:depth], failure)]
    return document


def _existing(container: Any, parts: list[str], failure: PatchFailure) -> str | int:
    """The key or index in `container` that the last of `parts` names."""
    _require_container(container, parts)
    if isinstance(container, list):
        return _index(parts, len(container))
    if parts[-1] not in container:
        raise PatchError(failure, pointer(parts))
    return parts[-1]


def _insertion_point(container: Any, parts: list[str]) -> str | int:
    _require_container(container, parts)
    if isinstance(container, list) and parts[-1] != "-":
        # There is one more place to insert at than there are items, so -1 appends.
        return _index(parts, len(container) + 1)
    return parts[-1]


def _require_container(container: Any, parts: list[str]) -> None:
    if not isinstance(container, dict | list):
        failure = PatchFailure.NO_PARENT if container is None else PatchFailure.NOT_A_CONTAINER
        raise PatchError(failure, pointer(parts[:-1]) or "the document")


def _index(parts: list[str], places: int) -> int:
    index = parse_int(parts[-1])
    if index is None or not -places <= index < places:
        raise PatchError(PatchFailure.BAD_INDEX, pointer(parts))
    return index % places
