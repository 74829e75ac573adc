"""Cuts a document down to the fields that some views read."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import inspect as types

from policies.engine import lazy


class Fields:
    """What any of several types reads of a value. Inner levels are worked out on demand, since a view may recurse."""

    def __init__(self, infos: Iterable[types.Type]) -> None:
        options = [option for info in infos for option in _options(info)]
        self._keeps_all = any(isinstance(option, types.AnyType | types.RawType) for option in options)
        self._structs = [option for option in options if isinstance(option, types.StructType)]
        self._value_types = [option.value_type for option in options if isinstance(option, types.DictType)]
        self._item_types = [option.item_type for option in options if isinstance(option, types.CollectionType)]

    @classmethod
    def of(cls, views: Iterable[type]) -> "Fields":
        return cls(map(types.type_info, views))

    @lazy
    def _by_key(self) -> dict[str, "Fields"]:
        fields = [field for struct in self._structs for field in struct.fields]
        return {
            key: Fields([*self._value_types, *(field.type for field in fields if field.encode_name == key)])
            for key in {field.encode_name for field in fields}
        }

    @lazy
    def _under_other_keys(self) -> "Fields | None":
        return Fields(self._value_types) if self._value_types else None

    @lazy
    def _of_items(self) -> "Fields":
        return Fields(self._item_types)

    def keep(self, value: Any) -> Any:
        """A value of the wrong type stays as it is, so that an audit still reports it."""
        if self._keeps_all:
            return value
        if isinstance(value, dict) and (self._structs or self._value_types):
            inner = ((key, item, self._by_key.get(key, self._under_other_keys)) for key, item in value.items())
            return {key: fields.keep(item) for key, item, fields in inner if fields}
        if isinstance(value, list) and self._item_types:
            return [self._of_items.keep(item) for item in value]
        return value


def _options(info: types.Type) -> Iterator[types.Type]:
    if isinstance(info, types.UnionType):
        yield from (option for each in info.types for option in _options(each))
    elif isinstance(info, types.Metadata):
        yield from _options(info.type)
    else:
        yield info
