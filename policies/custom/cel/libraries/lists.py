"""Lists and sets, and the last step of `transformMap` and `transformMapEntry`."""

import operator
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from cel_expr_python import cel

from policies.custom.cel.libraries.declaring import BOOL, DOUBLE, DYN, INT, LIST, MAP, STRING, Function, invalid, method
from policies.custom.cel.rewriting import DISTINCT, MERGED
from policies.custom.values import hashable

# The CEL package dispatches on concrete types only.
_ITEM_TYPES = (BOOL, INT, cel.Type.UINT, DOUBLE, STRING, cel.Type.BYTES, LIST, MAP)


def _distinct(items: list[Any]) -> list[Any]:
    return list({hashable(item): item for item in items}.values())


def _positions(items: list[Any], wanted: object) -> list[int]:
    key = hashable(wanted)
    return [i for i, item in enumerate(items) if hashable(item) == key] or [-1]


def _extreme(choose: Callable[[list[Any]], Any]) -> Callable[[list[Any]], Any]:
    def extreme(items: list[Any]) -> Any:
        if not items:
            raise invalid("a list with at least one item")
        return choose(items)

    return extreme


def _on_sets(test: Callable[[set[Any], set[Any]], bool]) -> Callable[[list[Any], list[Any]], bool]:
    """The CEL package's own set functions are quadratic, and nothing could interrupt them."""
    return lambda first, second: test(set(map(hashable, first)), set(map(hashable, second)))


def _merged(maps: list[dict[Any, Any]]) -> dict[Any, Any]:
    merged = {key: value for each in maps for key, value in each.items()}
    if len(merged) != sum(map(len, maps)):
        raise invalid("a set of entries with distinct keys")
    return merged


FUNCTIONS = [
    Function("sets.contains", [LIST, LIST], BOOL, _on_sets(operator.ge)),
    Function("sets.equivalent", [LIST, LIST], BOOL, _on_sets(operator.eq)),
    Function("sets.intersects", [LIST, LIST], BOOL, _on_sets(lambda first, second: not first.isdisjoint(second))),
    method("isSorted", [LIST], BOOL, lambda items: all(a <= b for a, b in pairwise(items))),
    method("sum", [LIST], DYN, lambda items: sum(items[1:], items[0]) if items else 0),
    method("min", [LIST], DYN, _extreme(min)),
    method("max", [LIST], DYN, _extreme(max)),
    *(method("indexOf", [LIST, each], INT, lambda items, item: _positions(items, item)[0]) for each in _ITEM_TYPES),
    *(
        method("lastIndexOf", [LIST, each], INT, lambda items, item: _positions(items, item)[-1])
        for each in _ITEM_TYPES
    ),
    method(DISTINCT, [LIST], LIST, _distinct),
    method(MERGED, [LIST], MAP, _merged),
]
