"""The functions that Kubernetes adds to CEL: quantities, regular expressions, lists and sets."""

import operator
from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import Any

from cel_expr_python import cel

from policies.custom.cel.source import DISTINCT
from policies.custom.values import INT64, compiled_pattern, hashable
from policies.engine.text import quoted
from policies.kube import quantity

_T = cel.Type
# The library cannot pass a type of ours, so a quantity is a map of one entry: `==` works on that, and `<` is refused.
_Quantity = dict[str, str]
_QUANTITY = _T.Map(_T.STRING, _T.STRING)
_BILLIONTHS = "quantity in billionths"
# It dispatches on concrete types only.
_ITEMS = (_T.BOOL, _T.INT, _T.UINT, _T.DOUBLE, _T.STRING, _T.LIST, _T.MAP)


def _wrap(billionths: int) -> _Quantity:
    return {_BILLIONTHS: str(billionths)}


def _amount(value: _Quantity | int) -> int:
    return value * quantity.UNIT if isinstance(value, int) else int(value[_BILLIONTHS])


def _quantity(text: str) -> _Quantity:
    billionths = quantity.parse(text)
    if billionths is None:
        raise ValueError(f"{quoted(text)} {quantity.fault(text)}")
    return _wrap(billionths)


def _is_integer(value: _Quantity) -> bool:
    whole, fraction = divmod(_amount(value), quantity.UNIT)
    return not fraction and whole in INT64


def _as_integer(value: _Quantity) -> int:
    if not _is_integer(value):
        raise ValueError(f"the quantity {quantity.show(_amount(value))} is no integer")
    return _amount(value) // quantity.UNIT


def _compare(first: _Quantity, second: _Quantity | int = 0) -> int:
    difference = _amount(first) - _amount(second)
    return (difference > 0) - (difference < 0)


def _matches(text: str, pattern: str) -> Iterator[str]:
    compiled = compiled_pattern(pattern)
    if compiled is None:
        raise ValueError(f"{quoted(pattern)} is no regular expression")
    last = None
    for match in compiled.finditer(text):
        # Go skips an empty match that touches the one before it.
        if match[0] or match.start() != last:
            yield match[0]
        last = match.end()


def _find_all(text: str, pattern: str, most: int = -1) -> list[str]:
    return list(islice(_matches(text, pattern), most if most >= 0 else None))


def _distinct(items: list[Any]) -> list[Any]:
    return list({hashable(item): item for item in items}.values())


def _positions(items: list[Any], wanted: object) -> list[int]:
    key = hashable(wanted)
    return [i for i, item in enumerate(items) if hashable(item) == key] or [-1]


def _on_sets(test: Callable[[set[Any], set[Any]], bool]) -> Callable[[list[Any], list[Any]], bool]:
    """The library's own set functions are quadratic, and nothing could interrupt them."""
    return lambda first, second: test(set(map(hashable, first)), set(map(hashable, second)))


# Name, implementation, result, and the parameters of each overload.
_Table = list[tuple[str, Callable[..., Any], Any, list[list[Any]]]]

_FUNCTIONS: _Table = [
    ("quantity", _quantity, _QUANTITY, [[_T.STRING]]),
    ("isQuantity", lambda text: quantity.parse(text) is not None, _T.BOOL, [[_T.STRING]]),
    ("sign", _compare, _T.INT, [[_QUANTITY]]),
    ("sets.contains", _on_sets(operator.ge), _T.BOOL, [[_T.LIST, _T.LIST]]),
    ("sets.equivalent", _on_sets(operator.eq), _T.BOOL, [[_T.LIST, _T.LIST]]),
    ("sets.intersects", _on_sets(lambda a, b: not a.isdisjoint(b)), _T.BOOL, [[_T.LIST, _T.LIST]]),
]
_METHODS: _Table = [
    ("isInteger", _is_integer, _T.BOOL, [[_QUANTITY]]),
    ("asInteger", _as_integer, _T.INT, [[_QUANTITY]]),
    ("asApproximateFloat", lambda a: _amount(a) / quantity.UNIT, _T.DOUBLE, [[_QUANTITY]]),
    ("compareTo", _compare, _T.INT, [[_QUANTITY, _QUANTITY]]),
    ("isLessThan", lambda a, b: _compare(a, b) < 0, _T.BOOL, [[_QUANTITY, _QUANTITY]]),
    ("isGreaterThan", lambda a, b: _compare(a, b) > 0, _T.BOOL, [[_QUANTITY, _QUANTITY]]),
    ("add", lambda a, b: _wrap(_amount(a) + _amount(b)), _QUANTITY, [[_QUANTITY, _QUANTITY], [_QUANTITY, _T.INT]]),
    ("sub", lambda a, b: _wrap(_amount(a) - _amount(b)), _QUANTITY, [[_QUANTITY, _QUANTITY], [_QUANTITY, _T.INT]]),
    ("find", lambda text, pattern: next(_matches(text, pattern), ""), _T.STRING, [[_T.STRING, _T.STRING]]),
    ("findAll", _find_all, _T.List(_T.STRING), [[_T.STRING, _T.STRING], [_T.STRING, _T.STRING, _T.INT]]),
    ("isSorted", lambda items: all(a <= b for a, b in pairwise(items)), _T.BOOL, [[_T.LIST]]),
    (DISTINCT, _distinct, _T.LIST, [[_T.LIST]]),
    ("sum", sum, _T.DYN, [[_T.LIST]]),
    ("min", min, _T.DYN, [[_T.LIST]]),
    ("max", max, _T.DYN, [[_T.LIST]]),
    ("indexOf", lambda items, item: _positions(items, item)[0], _T.INT, [[_T.LIST, item] for item in _ITEMS]),
    ("lastIndexOf", lambda items, item: _positions(items, item)[-1], _T.INT, [[_T.LIST, item] for item in _ITEMS]),
]


def kubernetes_functions() -> cel.CelExtension:
    declarations = [
        cel.FunctionDecl(
            name,
            [
                cel.Overload(f"kubernetes_{name}_{i}", result, parameters, is_member=table is _METHODS, impl=impl)
                for i, parameters in enumerate(overloads)
            ],
        )
        for table in (_FUNCTIONS, _METHODS)
        for name, impl, result, overloads in table
    ]
    return cel.CelExtension("kubernetes", declarations)
