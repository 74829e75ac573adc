"""Quantities, such as `quantity('2Gi')`."""

from policies.custom.cel.libraries.declaring import (
    BOOL,
    DOUBLE,
    INT,
    OPAQUE,
    STRING,
    Function,
    Opaque,
    accepted_by,
    invalid,
    method,
    text_of,
)
from policies.custom.values import INT64
from policies.kube import quantity

_TYPE = "kubernetes.Quantity"


def billionths_in(value: Opaque | int) -> int:
    return value * quantity.UNIT if isinstance(value, int) else int(text_of(value, _TYPE))


def _from_billionths(billionths: int) -> Opaque:
    return {_TYPE: str(billionths)}


def _quantity(text: str) -> Opaque:
    billionths = quantity.parse(text)
    if billionths is None:
        raise invalid("a valid quantity")
    return _from_billionths(billionths)


def _is_integer(value: Opaque) -> bool:
    whole, fraction = divmod(billionths_in(value), quantity.UNIT)
    return not fraction and whole in INT64


def _as_integer(value: Opaque) -> int:
    if not _is_integer(value):
        raise invalid("a quantity that fits an integer")
    return billionths_in(value) // quantity.UNIT


def _sign(value: Opaque) -> int:
    billionths = billionths_in(value)
    return (billionths > 0) - (billionths < 0)


def _add(first: Opaque, second: Opaque | int) -> Opaque:
    return _from_billionths(billionths_in(first) + billionths_in(second))


def _subtract(first: Opaque, second: Opaque | int) -> Opaque:
    return _from_billionths(billionths_in(first) - billionths_in(second))


FUNCTIONS = [
    Function("quantity", [STRING], OPAQUE, _quantity),
    Function("isQuantity", [STRING], BOOL, accepted_by(_quantity)),
    Function("sign", [OPAQUE], INT, _sign),
    method("isInteger", [OPAQUE], BOOL, _is_integer),
    method("asInteger", [OPAQUE], INT, _as_integer),
    method("asApproximateFloat", [OPAQUE], DOUBLE, lambda value: billionths_in(value) / quantity.UNIT),
    *(method("add", [OPAQUE, operand], OPAQUE, _add) for operand in (OPAQUE, INT)),
    *(method("sub", [OPAQUE, operand], OPAQUE, _subtract) for operand in (OPAQUE, INT)),
]
