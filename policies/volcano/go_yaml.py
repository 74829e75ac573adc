"""YAML as Go's yaml.v2 reads it. A scalar keeps its text, because what it means depends on the field that takes it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

# A configuration has a few dozen values, five levels deep. An alias counts as all that it stands for.
MOST_VALUES = 10_000
_DEEPEST = 100
# Twice what a ConfigMap can hold, so only aliases reach it.
_MOST_CHARACTERS = 2 * 1024 * 1024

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
    line: int


Node = Scalar | list["Node"] | dict[str, "Node"] | None


class RepeatedKey(NamedTuple):
    key: str
    line: int


class YamlFile(NamedTuple):
    """The first document of a text. Lines are counted from 1."""

    root: Node
    repeated_keys: list[RepeatedKey]


def type_name(node: Node) -> str:
    """What a message calls a value. It never quotes the value, which could be a credential."""
    if isinstance(node, Scalar):
        return {str: "a string", bool: "a boolean", float: "a number"}[type(node.value)]
    return "a list" if isinstance(node, list) else "a mapping"


class YamlError(ValueError):
    def __init__(self, problem: str, line: int) -> None:
        self.problem = problem
        self.line = line


class YamlTooLargeError(ValueError):
    """The text has too many values, or nests them too deeply."""


def load(text: str) -> YamlFile:
    """Go never reads past the first document."""
    import yaml

    # The tree is built from events, because PyYAML's composer recurses without a bound.
    events = yaml.parse(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    builder = _Builder(events)
    try:
        first = next((event for event in events if isinstance(event, yaml.NodeEvent)), None)
        return YamlFile(builder.build(first, 0) if first else None, builder.repeated_keys)
    except yaml.MarkedYAMLError as error:
        raise YamlError(error.problem or "", error.problem_mark.line + 1 if error.problem_mark else 1) from None
    except yaml.YAMLError:
        raise YamlError("control characters are not allowed", 1) from None


class _Builder:
    def __init__(self, events: Iterator[Any]) -> None:
        self.repeated_keys: list[RepeatedKey] = []
        self._events = events
        # Each anchor's node, with how many values and characters it holds.
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        self._values = self._characters = 0

    def build(self, event: Any, depth: int) -> Node:
        kind, line = type(event).__name__, event.start_mark.line + 1
        if kind == "AliasEvent":
            if event.anchor not in self._anchors:
                raise YamlError("a value that starts with * names an unknown anchor", line)
            node, values, characters = self._anchors[event.anchor]
            self._grow(values, characters, depth)
            return node
        values_before, characters_before = self._values, self._characters
        if kind == "ScalarEvent":
            self._grow(1, len(event.value), depth)
            node = _scalar(event, line)
        else:
            self._grow(1, 0, depth)
            inner = self._children(depth + 1)
            node = inner if kind == "SequenceStartEvent" else self._mapping(inner, line)
        if event.anchor:
            self._anchors[event.anchor] = node, self._values - values_before, self._characters - characters_before
        return node

    def _children(self, depth: int) -> list[Node]:
        children = []
        for event in self._events:
            if type(event).__name__.endswith("EndEvent"):
                break
            children.append(self.build(event, depth))
        return children

    def _grow(self, values: int, characters: int, depth: int) -> None:
        self._values += values
        self._characters += characters
        if self._values > MOST_VALUES or self._characters > _MOST_CHARACTERS or depth > _DEEPEST:
            raise YamlTooLargeError

    def _mapping(self, inner: list[Node], line: int) -> dict[str, Node]:
        """Of two equal keys the later one wins, also where it comes from a merge."""
        mapping: dict[str, Node] = {}
        written = set()
        for key, value in zip(inner[::2], inner[1::2], strict=True):
            if isinstance(key, list | dict):
                raise YamlError("a key is a list or a mapping", line)
            if key is None:
                mapping[""] = value
            elif key.text == "<<":
                mapping |= _merged(value, line)
            else:
                if key.text in written:
                    self.repeated_keys.append(RepeatedKey(key.text, key.line))
                written.add(key.text)
                mapping[key.text] = value
        return mapping


def _merged(value: Node, line: int) -> dict[str, Node]:
    merged: dict[str, Node] = {}
    for part in reversed(value) if isinstance(value, list) else [value]:
        if not isinstance(part, dict):
            raise YamlError("only mappings can be merged", line)
        merged |= part
    return merged


def _scalar(event: Any, line: int) -> Scalar | None:
    text: str = event.value
    is_string = event.tag.endswith((":str", "!")) if event.tag else bool(event.style)
    if is_string:
        return Scalar(text, text, line)
    if text in _NULLS:
        return None
    digits = text if text.startswith("_") else text.replace("_", "")
    if _is_prefixed(digits):
        return Scalar(text, float(int(digits, 0)), line)
    return Scalar(text, float(digits) if _is_decimal(digits) else _BOOLEANS.get(text, text), line)
