"""Each value of an object beside its schema and the value that it replaces."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from policies.custom.crds.definitions import Schema
from policies.custom.values import hashable

# A name is a field, a number an index, and a name in a tuple the key of a map.
Step = str | int | tuple[str]
ValuePath = tuple[Step, ...]


class SchemaValue(NamedTuple):
    path: ValuePath
    schema: Schema
    value: Any
    # None where the stored object has no counterpart, as in any list that is not a map.
    old: Any
    # Fields that the schema does not name are kept here.
    preserving: bool


def nodes(node: SchemaValue) -> Iterator[SchemaValue]:
    yield node
    path, schema, value, old, preserving = node
    if isinstance(value, dict):
        earlier = old if isinstance(old, dict) else {}
        for key, item in value.items():
            if child := schema.child(key):
                yield from nodes(
                    SchemaValue((*path, step(schema, key)), child, item, earlier.get(key), child.preserves_unknown)
                )
    elif isinstance(value, list) and schema.items:
        correlated = schema.list_type == "map" and isinstance(old, list)
        by_key = {item_key(item, schema): item for item in old} if correlated else {}
        preserving = preserving or schema.items.preserves_unknown
        for i, item in enumerate(value):
            before = by_key.get(item_key(item, schema)) if by_key else None
            yield from nodes(SchemaValue((*path, i), schema.items, item, before, preserving))


def step(schema: Schema, key: str) -> Step:
    return key if key in schema.properties or schema.entries is None else (key,)


def item_key(item: Any, schema: Schema) -> Hashable:
    """What tells the items of a set or of a map list apart."""
    if schema.list_type == "map" and isinstance(item, dict):
        return tuple(hashable(item.get(key)) for key in schema.list_map_keys)
    return hashable(item)


def spelled(path: ValuePath) -> str:
    """`spec.members[0].labels[app]`."""
    return "".join(map(_spelled_step, path)).removeprefix(".")


def _spelled_step(one: Step) -> str:
    if isinstance(one, str):
        return f".{one}"
    return f"[{one}]" if isinstance(one, int) else f"[{one[0]}]"


def offending_value(path: ValuePath, *details: object) -> Hashable:
    """What ratcheting compares. It has no indexes, so that a fault stays the same wherever in a list it moves."""
    return tuple(one for one in path if not isinstance(one, int)), hashable(list(details))
