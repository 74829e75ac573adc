"""The comparisons that quantities and semantic versions share. The CEL package sees one type for both."""

from collections.abc import Callable
from typing import Any

from policies.custom.cel.libraries import quantities, semver
from policies.custom.cel.libraries.declaring import BOOL, INT, OPAQUE, Opaque, method


def _compare(first: Opaque, second: Opaque) -> int:
    rank: Callable[[Opaque], Any] = semver.precedence if semver.TYPE in first else quantities.billionths_in
    left, right = rank(first), rank(second)
    return int(left > right) - int(left < right)


FUNCTIONS = [
    method("compareTo", [OPAQUE, OPAQUE], INT, _compare),
    method("isLessThan", [OPAQUE, OPAQUE], BOOL, lambda first, second: _compare(first, second) < 0),
    method("isGreaterThan", [OPAQUE, OPAQUE], BOOL, lambda first, second: _compare(first, second) > 0),
]
