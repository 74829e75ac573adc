"""YAML as Go's yaml.v2 reads it. A scalar keeps its text, because what it means depends on the field that takes it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

# A configuration has a few dozen values, five levels deep. An alias counts as all that it stands for.
MOST_VALUES = 10_000
_DEEPEST = 100

_NULLS = ("", "~", "null", "Null", "NULL")
_BOOLEANS = {
    spelling: meaning
    for words, meaning in ((("y", "yes", "on", "true"), True), (("n", "no", "off", "false"), False))
    for word in words
    for spelling in (word, word.title(), word.upper())
}
_is_decimal = re.compile(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?").fullmatch
_is_prefixed = re.compile(r"[-+]?0(?:[xX][0-9a-fA-F]{1,16}|[oO][0-7]{1,22}|[bB][01]{1,64})").fullmatch


class Scalar(NamedTuple):
    text: str
    value: str | bool | float


Node = Scalar | list["Node"] | dict[str, "Node"] | None


class YamlError(ValueError):
    def __init__(self, problem: str, line: int) -> None:
        self.problem = problem
        self.line = line


class YamlTooLargeError(ValueError):
    """The text has too many values, or nests them too deeply."""


def load(text: str) -> Node:
    """The first document. Go never reads the others."""
    import yaml

    # Events, because the composer recurses without a bound.
    events = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    try:
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        return _Builder(events).build(first, 0) if first else None
    except yaml.MarkedYAMLError as error:
        raise YamlError(error.problem or "", error.problem_mark.line if error.problem_mark else 0) from None
    except yaml.YAMLError:
        raise YamlError("control characters are not allowed", 0) from None


class _Builder:
    def __init__(self, events: Iterator[Any]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Node, int]] = {}
        self._size = 0

    def build(self, event: Any, depth: int) -> Node:
        kind, before = type(event).__name__, self._size
        if kind == "AliasEvent":
            if event.anchor not in self._anchors:
                raise YamlError(f"unknown anchor {event.anchor}", event.start_mark.line)
            node, size = self._anchors[event.anchor]
            self._grow(size, depth)
            return node
        self._grow(1, depth)
        if kind == "ScalarEvent":
            node = _scalar(event)
        else:
            inner = []
            while not type(child := next(self._events)).__name__.endswith("EndEvent"):
                inner.append(self.build(child, depth + 1))
            node = inner if kind == "SequenceStartEvent" else _mapping(inner, event.start_mark.line)
        if event.anchor:
            self._anchors[event.anchor] = node, self._size - before
        return node

    def _grow(self, values: int, depth: int) -> None:
        self._size += values
        if self._size > MOST_VALUES or depth > _DEEPEST:
            raise YamlTooLargeError


def _mapping(inner: list[Node], line: int) -> dict[str, Node]:
    """Of two equal keys the later one wins, also where it comes from a merge."""
    mapping: dict[str, Node] = {}
    for key, value in zip(inner[::2], inner[1::2], strict=True):
        if isinstance(key, list | dict):
            raise YamlError("a key is a list or a mapping", line)
        if key and key.text == "<<":
            for merged in reversed(value) if isinstance(value, list) else [value]:
                if not isinstance(merged, dict):
                    raise YamlError("only mappings can be merged", line)
                mapping |= merged
        else:
            mapping[key.text if key else ""] = value
    return mapping


def _scalar(event: Any) -> Scalar | None:
    text: str = event.value
    if event.tag.endswith((":str", "!")) if event.tag else event.style:
        return Scalar(text, text)
    if text in _NULLS:
        return None
    digits = text if text.startswith("_") else text.replace("_", "")
    if _is_prefixed(digits):
        return Scalar(text, float(int(digits, 0)))
    return Scalar(text, float(digits) if _is_decimal(digits) else _BOOLEANS.get(text, text))
