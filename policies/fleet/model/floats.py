"""A quantity as a float, after `ParseQuantity` and `AsApproximateFloat64` in apimachinery's `resource/quantity.go`.

The result depends on the spelling: `0.3` is 3 * 0.1 and `0.30` is 30 * 0.01, which are different floats.
That decides on which side of a half a sorter's score falls.
"""

import re
from functools import lru_cache
from math import inf

from policies.kube.quantity import DECIMAL_EXPONENTS, MOST_DIGITS, MOST_DIGITS_BY_BINARY_SUFFIX

_PARTS = re.compile(r"[+-]?0*([0-9]*)(?:\.([0-9]*))?(.*)")
# Go keeps a number that is too long for an int64 in billionths.
_BILLIONTHS = -9


@lru_cache(maxsize=4096)
def approximate(spelling: str, billionths: int) -> float:
    """`billionths` is the exact value of the valid quantity `spelling`."""
    exponent = _kept_exponent(spelling)
    mantissa: int = billionths // 10 ** (exponent - _BILLIONTHS)
    try:
        return float(mantissa) * float(f"1e{exponent}")
    except OverflowError:
        return inf if mantissa > 0 else -inf


def _kept_exponent(spelling: str) -> int:
    """Go holds the value as an integer times ten to this power."""
    parts = _PARTS.fullmatch(spelling)
    whole, fraction, suffix = parts.groups("") if parts else ("", "", "")
    digits = len(whole or "0") + len(fraction)
    if suffix in MOST_DIGITS_BY_BINARY_SUFFIX:
        return _BILLIONTHS if fraction or digits > MOST_DIGITS_BY_BINARY_SUFFIX[suffix] else 0
    written = DECIMAL_EXPONENTS[suffix] if suffix in DECIMAL_EXPONENTS else int(suffix[1:])
    return _BILLIONTHS if digits > MOST_DIGITS else max(written - len(fraction), _BILLIONTHS)
