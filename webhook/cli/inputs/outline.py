"""The line of a field. A document is parsed again for this, so only those with a finding pay."""

import re
from contextlib import suppress
from typing import Any

import yaml
from msgspec import Struct
from yaml import events

from webhook.cli.inputs import scalars

# Keys are at most 317 characters where Kubernetes limits them.
_LONGEST_STEP = 400
_NAME_END = re.compile(r"[.\[]|$")
_BRACKET = re.compile(r"\]")

_STARTS = {events.MappingStartEvent, events.SequenceStartEvent}
_ENDS = {events.MappingEndEvent, events.SequenceEndEvent}
_NODES = {events.ScalarEvent, events.AliasEvent, *_STARTS}


class Outline(Struct, gc=False):
    line: int
    # By key, or by index as text. None for a scalar.
    children: "dict[str, Outline] | None" = None

    def find(self, field: str) -> "Outline":
        """The node at a path such as `spec.members[0].selector`, or else its nearest ancestor."""
        node = self
        while field and node.children:
            step = _step(node.children, field.removeprefix("."))
            if step is None:
                break
            node, field = step
        return node


def _step(children: dict[str, Outline], field: str) -> tuple[Outline, str] | None:
    """The child that the path starts with, and the rest of the path. A key may itself hold dots and brackets."""
    start, ends = (1, _BRACKET) if field.startswith("[") else (0, _NAME_END)
    step = None
    for end in ends.finditer(field, 0, _LONGEST_STEP):
        child = children.get(field[start : end.start()])
        if child:
            step = child, field[end.start() + start :]
    return step


def outline_of(text: str, first_line: int) -> Outline:
    """The outline of one document. What an alias or a merge brings in is not part of it."""
    documents: dict[str, Outline] = {}
    # libyaml stops at a few things that JSON allows, such as a surrogate pair. The outline then ends there.
    with suppress(yaml.YAMLError):
        _fill(documents, yaml.CSafeLoader(text), first_line)
    return documents.get("0") or Outline(first_line)


def _fill(children: dict[str, Outline], parser: Any, first_line: int) -> None:
    parents = []
    in_mapping = False
    # The node whose key has been read, and whose value comes next.
    keyed = None
    for event in iter(parser.get_event, None):
        kind = type(event)
        if kind in _NODES:
            node = keyed or Outline(first_line + event.start_mark.line)
            if not in_mapping:
                children[str(len(children))] = node
            elif keyed:
                keyed = None
            else:
                keyed = children[_key(event) if kind is events.ScalarEvent else ""] = node
            if kind in _STARTS:
                parents.append((children, in_mapping))
                in_mapping = kind is events.MappingStartEvent
                children = node.children = {}
        elif kind in _ENDS:
            children, in_mapping = parents.pop()


def _key(event: Any) -> str:
    key = scalars.plain(event.value) if event.implicit[0] and not event.tag else event.value
    return key if type(key) is str else scalars.key_text(key)
