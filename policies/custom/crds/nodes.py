"""Each value of an object beside its schema and the value that it replaces."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from policies.custom.crds.definitions import Schema
from policies.custom.values import hashable

# A name is a field, a number an index, and a name in a tuple the key of a map.
Step = str | int | tuple[str]
Path = tuple[Step, ...]


class Node(NamedTuple):
    path: Path
    schema: Schema
    value: Any
    # None where the stored object has no counterpart, as in any list that is not a map.
    old: Any
    # Fields that the schema does not name are kept here.
    preserving: bool


def nodes(node: Node) -> Iterator[Node]:
    yield node
    path, schema, value, old, preserving = node
    if isinstance(value, dict):
        earlier = old if isinstance(old, dict) else {}
        for key, item in value.items():
            if child := schema.child(key):
                yield from nodes(
                    Node((*path, step(schema, key)), child, item, earlier.get(key), child.preserves_unknown)
                )
    elif isinstance(value, list) and schema.items:
        correlated = schema.list_type == "map" and isinstance(old, list)
        by_key = {item_key(item, schema): item for item in old} if correlated else {}
        preserving = preserving or schema.items.preserves_unknown
        for i, item in enumerate(value):
            before = by_key.get(item_key(item, schema)) if by_key else None
            yield from nodes(Node((*path, i), schema.items, item, before, preserving))


def step(schema: Schema, key: str) -> Step:
    return key if key in schema.properties or schema.entries is None else (key,)


def item_key(item: Any, schema: Schema) -> Hashable:
    """What tells the items of a set or of a map list apart."""
    if schema.list_type == "map" and isinstance(item, dict):
        return tuple(hashable(item.get(key)) for key in schema.list_map_keys)
    return hashable(item)


def spelled(path: Path) -> str:
    """`spec.members[0].labels[app]`."""
    parts = (f".{s}" if isinstance(s, str) else f"[{s if isinstance(s, int) else s[0]}]" for s in path)
    return "".join(parts).removeprefix(".")


def offence(path: Path, *details: object) -> object:
    """An offending value, wherever in a list it moves."""
    return [s for s in path if not isinstance(s, int)], details
