"""JSON to typed views. A value of the wrong type is reported and read as absent; it never stops the rest."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, TypeVar

import msgspec
from msgspec import inspect as types

from policies.engine.views import Document, Json

V = TypeVar("V")

_ABSENT: Any = object()
_LISTS = (types.ListType, types.VarTupleType)
# For each kind of type: the Python types of the JSON values that fit it, and what to call those.
_SHAPES: dict[type, tuple[tuple[type, ...], str]] = {
    types.StrType: ((str,), "a string"),
    types.IntType: ((int,), "an integer"),
    types.FloatType: ((float, int), "a number"),
    types.BoolType: ((bool,), "a boolean"),
    types.ListType: ((list,), "a list"),
    types.VarTupleType: ((list,), "a list"),
    types.DictType: ((dict,), "a mapping"),
    types.StructType: ((dict,), "a mapping"),
}

# JSON text with all its fields. Without the hook, a number beyond float64 would be an error.
document_of: Callable[[Json], Any] = msgspec.json.Decoder(float_hook=float).decode


class Mistyped(NamedTuple):
    field: str
    expected: str
    value: object

    @property
    def found(self) -> str:
        return next((name for fits, name in _SHAPES.values() if type(self.value) in fits), "null")


class UnknownKey(NamedTuple):
    field: str
    key: str
    known: tuple[str, ...]


class TooManyValuesError(Exception):
    """The fields that a view reads hold more values than the caller allows."""


def decode(text: Json, view: type[V], limit: int | None = None) -> tuple[V, list[Mistyped]]:
    """Read `text` as `view`. Typed decoding takes microseconds, so only a document that it refuses is walked."""
    try:
        return _decoder(view)(text), []  # type: ignore[arg-type]
    except msgspec.ValidationError:
        walk = Walk(limit)
        return walk.convert(document_of(text), view), walk.mistyped


def view_of(document: Document, view: type[V]) -> V:
    """Read a document as `view`. A value of the wrong type is taken as absent."""
    return decode(msgspec.json.encode(document), view)[0]


def exceeds(view: object, limit: int) -> bool:
    """Whether a view holds more than `limit` values. It stops counting there."""
    pending = [view]
    while pending:
        value = pending.pop()
        if isinstance(value, msgspec.Struct):
            inner: Any = [item for item in msgspec.structs.astuple(value) if item]
        elif isinstance(value, dict):
            inner = value.values()
        elif isinstance(value, list | tuple):
            inner = value
        else:
            continue
        limit -= len(inner)
        if limit < 0:
            return True
        pending.extend(inner)
    return False


@cache
def _decoder(view: Any) -> Callable[[Json], Any]:
    return msgspec.json.Decoder(view).decode


_type_info = cache(types.type_info)


class Walk:
    """One pass over a document that drops nulls and collects every value that does not fit its type."""

    def __init__(self, limit: int | None = None) -> None:
        self.mistyped: list[Mistyped] = []
        self.unknown: list[UnknownKey] = []
        self._remaining = float("inf") if limit is None else limit

    def convert(self, document: object, view: type[V], path: str = "") -> V:
        info = _type_info(view)  # type: ignore[arg-type]
        cleaned = self._clean(document, info, path)
        return msgspec.convert(_zero(info) if cleaned is _ABSENT else cleaned, view)

    def _clean(self, value: Any, info: types.Type, path: str) -> Any:
        self._remaining -= 1
        if self._remaining < 0:
            raise TooManyValuesError
        if isinstance(info, types.AnyType):
            return value
        if value is None:
            return _ABSENT
        options = [option for option in _options(info) if type(option) in _SHAPES]
        if type(value) is float and value.is_integer():
            value = int(value)
        fitting = next((option for option in options if type(value) in _SHAPES[type(option)][0]), None)
        if fitting is None:
            self.mistyped.append(Mistyped(path, " or ".join(_SHAPES[type(option)][1] for option in options), value))
            return _ABSENT
        return self._clean_inside(value, fitting, path)

    def _clean_inside(self, value: Any, info: types.Type, path: str) -> Any:
        if isinstance(info, _LISTS):
            items = (self._clean(item, info.item_type, f"{path}[{i}]") for i, item in enumerate(value))
            # A placeholder keeps the indexes of later items true.
            return [_zero(info.item_type) if item is _ABSENT else item for item in items]
        if isinstance(info, types.DictType):
            entries = ((key, self._clean(item, info.value_type, f"{path}[{key}]")) for key, item in value.items())
        elif isinstance(info, types.StructType):
            fields = {field.encode_name: field.type for field in info.fields}
            prefix = f"{path}." if path else ""
            if info.forbid_unknown_fields:
                self.unknown += [UnknownKey(f"{prefix}{key}", key, tuple(fields)) for key in value if key not in fields]
            entries = ((key, self._clean(value[key], fields[key], prefix + key)) for key in fields if key in value)
        else:
            return value
        return {key: item for key, item in entries if item is not _ABSENT}


def _options(info: types.Type) -> tuple[types.Type, ...]:
    return info.types if isinstance(info, types.UnionType) else (info,)


def _zero(info: types.Type) -> object:
    """What Go reads `null` as."""
    shape = _SHAPES.get(type(_options(info)[0]))
    return shape[0][0]() if shape else None
