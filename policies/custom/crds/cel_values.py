"""A value as a CRD's CEL rules see it."""

import json
from collections.abc import Collection
from typing import Any

from policies.custom.crds.definitions import Schema
from policies.custom.crds.nodes import item_key
from policies.custom.formats import canonical
from policies.custom.values import fit_for_cel

_RESERVED = {
    *("true", "false", "null", "in", "as", "break", "const", "continue", "else", "for", "function", "if"),
    *("import", "let", "loop", "package", "namespace", "return", "var", "void", "while"),
}
_ESCAPES = (("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__"))
# Strings of these formats are timestamps or durations in CEL. The CEL package accepts neither inside a map or a list.
_CONVERSIONS = {"datetime": "timestamp({})", "date": "timestamp({} + 'T00:00:00Z')", "duration": "duration({})"}


class TimesInMapError(Exception):
    """The CEL package has no way to build a map from another."""


def spellings(name: str) -> tuple[str, ...]:
    """The names by which a rule selects a field."""
    if name in _RESERVED:
        return name, f"__{name}__"
    for text, escape in _ESCAPES:
        name = name.replace(text, escape)
    return (name,)


def cel_value(value: Any, schema: Schema | None, like: Any = None) -> Any:
    """A set or a map list that `like` holds in another order takes that order, since `==` must not see it."""
    if schema is None or value is None:
        return fit_for_cel(value)
    if isinstance(value, dict):
        return _cel_mapping(value, schema, like if isinstance(like, dict) else {})
    if isinstance(value, list):
        others = like if isinstance(like, list) and len(like) == len(value) else [None] * len(value)
        if schema.list_type in ("set", "map"):
            by_key = {item_key(item, schema): item for item in value}
            keys = [item_key(other, schema) for other in others]
            if len(by_key) == len(value) and by_key.keys() == set(keys):
                value = [by_key[key] for key in keys]
        return [cel_value(item, schema.items, other) for item, other in zip(value, others, strict=True)]
    return _cel_scalar(value, schema)


def _cel_mapping(value: dict[str, Any], schema: Schema, like: dict[str, Any]) -> dict[str, Any]:
    result = {}
    for key, item in value.items():
        converted = cel_value(item, schema.child(key), like.get(key))
        if key not in schema.properties:
            result[fit_for_cel(key)] = converted
        elif item is not None:
            result.update(dict.fromkeys(spellings(key), converted))
    return result


def _cel_scalar(value: Any, schema: Schema) -> Any:
    if schema.type == "number" and type(value) is int:
        return float(str(value))
    if (schema.type == "integer" or schema.int_or_string) and type(value) is float and value.is_integer():
        value = int(value)
    if schema.format == "byte" and isinstance(value, str):
        from base64 import b64decode

        try:
            return b64decode(value)
        except ValueError:
            return b""
    return fit_for_cel(value)


def with_times(text: str, schema: Schema, words: Collection[str], depth: int = 0) -> str:
    """CEL for the value `text`, in which the times that a rule of these words can reach are no longer strings."""
    if schema.type == "string":
        return _CONVERSIONS.get(canonical(schema.format), "{}").format(text)
    inner = f"usher_{depth}"
    if schema.items:
        item = with_times(inner, schema.items, words, depth + 1)
        return text if item == inner else f"{text}.map({inner}, {item})"
    if schema.entries and with_times(inner, schema.entries, words, depth + 1) != inner:
        raise TimesInMapError("usher cannot read the values of a map as times")
    entries, converts = [], False
    for name, child in schema.properties.items():
        for spelling in spellings(name):
            key = json.dumps(spelling)
            plain = f"{text}[{key}]"
            converted = with_times(plain, child, words, depth) if spelling in words else plain
            converts |= converted != plain
            entries.append(f"?{key}: {key} in {text} ? optional.of(dyn({converted})) : optional.none()")
    return f"dyn({{{', '.join(entries)}}})" if converts else text
