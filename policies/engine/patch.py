"""Edits to the raw document, as a JSON Patch that is sure to apply."""

from copy import deepcopy
from typing import Any, NamedTuple

from policies.engine.views import Document

Path = tuple[str | int, ...]


class Edit(NamedTuple):
    """Set the mapping key at `path` to `value`, creating missing mappings on the way. `None` removes the key."""

    path: Path
    value: object


def apply(document: Document, edit: Edit) -> Document | None:
    """Make the edit in place and return its JSON Patch operation, or None if it changes nothing or cannot apply."""
    parent: Any = document
    for depth, step in enumerate(edit.path):
        if isinstance(step, int):
            if not isinstance(parent, list) or step >= len(parent):
                return None
        elif not isinstance(parent, dict):
            return None
        elif parent.get(step) is None or depth == len(edit.path) - 1:
            return _set(parent, edit.path[: depth + 1], edit.path[depth + 1 :], edit.value)
        parent = parent[step]
    return None


def _set(parent: Document, path: Path, missing: Path, value: object) -> Document | None:
    key = str(path[-1])
    if parent.get(key) == value or any(isinstance(step, int) for step in missing):
        return None
    pointer = "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)
    if value is None:
        del parent[key]
        return {"op": "remove", "path": pointer}
    for step in reversed(missing):
        value = {step: value}
    parent[key] = deepcopy(value)
    return {"op": "add", "path": pointer, "value": value}
