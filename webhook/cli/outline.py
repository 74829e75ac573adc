"""The line of a field. A document is parsed again for this, so only those with a finding pay."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import yaml
from yaml import events

from webhook.cli import scalars

# Keys are at most 317 characters where Kubernetes limits them.
_LONGEST_STEP = 400
_NAME_END = re.compile(r"[.\[]|$")
_BRACKET = re.compile(r"\]")


class Outline(NamedTuple):
    line: int
    # By key, or by index as text.
    children: dict[str, "Outline"]

    def find(self, field: str) -> "Outline":
        """The node at a path such as `spec.members[0].selector`, or else its nearest ancestor."""
        node = self
        while field and (step := node._step(field.removeprefix("."))):
            node, field = step
        return node

    def _step(self, field: str) -> "tuple[Outline, str] | None":
        """The child that the path starts with, and the rest of the path. A key may itself hold dots and brackets."""
        head = field[:_LONGEST_STEP]
        if head.startswith("["):
            splits = [(head[1 : end.start()], end.end()) for end in _BRACKET.finditer(head)]
        else:
            splits = [(head[: end.start()], end.start()) for end in _NAME_END.finditer(head)]
        return next(((self.children[key], field[rest:]) for key, rest in splits[::-1] if key in self.children), None)


def outline_of(text: str, first_line: int) -> Outline:
    """The outline of one document. What an alias or a merge brings in is not part of it."""
    top = Outline(first_line, {})
    # libyaml stops at a few things that JSON allows, such as a surrogate pair. The outline then ends there.
    with suppress(yaml.YAMLError):
        _fill(top, yaml.parse(text, yaml.CSafeLoader))
    return top.children.get("0", top)


def _fill(top: Outline, stream: Any) -> None:
    parents = [(top, False)]
    keyed: Outline | None = None
    for event in stream:
        parent, is_mapping = parents[-1]
        if isinstance(event, events.CollectionEndEvent):
            parents.pop()
        elif isinstance(event, events.NodeEvent):
            node = keyed or Outline(top.line + event.start_mark.line, {})  # type: ignore[union-attr]
            if is_mapping and not keyed:
                keyed = parent.children[_key(event)] = node
                continue
            if not is_mapping:
                parent.children[str(len(parent.children))] = node
            keyed = None
            if isinstance(event, events.CollectionStartEvent):
                parents.append((node, isinstance(event, events.MappingStartEvent)))


def _key(event: Any) -> str:
    if not isinstance(event, events.ScalarEvent):
        return ""
    return scalars.key_text(scalars.plain(event.value)) if event.implicit[0] and not event.tag else str(event.value)
