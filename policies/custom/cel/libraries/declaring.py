"""How a library declares its functions and its types."""

from collections.abc import Callable
from typing import Any, NamedTuple

from cel_expr_python import cel

from policies.custom.cel.errors import INVALID_ARGUMENT

BOOL, DOUBLE, DYN, INT, STRING = cel.Type.BOOL, cel.Type.DOUBLE, cel.Type.DYN, cel.Type.INT, cel.Type.STRING
LIST, MAP = cel.Type.LIST, cel.Type.MAP

# The CEL package cannot pass a type of ours. So a quantity, an address or the like is a map of one entry, from the
# name of its type to its canonical text. `==` works on that, and `<` is refused, both as in Kubernetes.
Opaque = dict[str, str]
OPAQUE = cel.Type.Map(STRING, STRING)


class Function(NamedTuple):
    """One overload. The first parameter of a method is its receiver."""

    name: str
    parameters: list[Any]
    result: Any
    implementation: Callable[..., Any]
    is_method: bool = False


def method(name: str, parameters: list[Any], result: Any, implementation: Callable[..., Any]) -> Function:
    return Function(name, parameters, result, implementation, is_method=True)


def invalid(expected: str) -> ValueError:
    """The error never repeats the argument, which may be a credential or come from another namespace."""
    return ValueError(f"{INVALID_ARGUMENT}{expected}")


def text_of(value: Opaque, type_name: str) -> str:
    if type_name not in value:
        raise invalid(f"of the type {type_name}")
    return value[type_name]


def accepted_by(constructor: Callable[..., object]) -> Callable[..., bool]:
    """The test that goes with a constructor, as `isIP` does with `ip`."""

    def accepts(*arguments: object) -> bool:
        try:
            constructor(*arguments)
        except ValueError:
            return False
        return True

    return accepts
