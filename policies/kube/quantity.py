"""Exact quantities, as `resource.ParseQuantity` reads them.

Kubernetes rounds every quantity to a multiple of 10^-9, so one is held as an integer number of billionths.
"""

import re
from functools import lru_cache

# A quantity in a manifest may be a string or a bare number.
QuantityText = str | int | float

UNIT = 10**9
MAX_INT64 = 2**63 - 1
# Go takes any 32-bit exponent, and then computes for minutes. Nothing real comes near these.
LARGEST_EXPONENT = 300
LONGEST_TEXT = 300
# Go keeps a number in an int64 up to this many digits. With more, it turns to arbitrary precision.
MOST_DIGITS = 18
MOST_DIGITS_BY_BINARY_SUFFIX = {"Ki": 11, "Mi": 8, "Gi": 5, "Ti": 2, "Pi": 0, "Ei": 0}

DECIMAL_EXPONENTS = {"n": -9, "u": -6, "m": -3, "": 0, "k": 3, "M": 6, "G": 9, "T": 12, "P": 15, "E": 18}
_BINARY = {"Ki": 10, "Mi": 20, "Gi": 30, "Ti": 40, "Pi": 50, "Ei": 60}
_grammar = re.compile(r"([+-]?)([0-9]*)(?:\.([0-9]*))?(?:[eE]([+-]?[0-9]+)|([KMGTPE]i|[numkMGTPE]?))").fullmatch


def parse(value: QuantityText) -> int | None:
    """The value in billionths, or None if it is not a valid quantity."""
    text = value if isinstance(value, str) else repr(value)
    return _parse(text) if 0 < len(text) <= LONGEST_TEXT else None


def fault(value: QuantityText) -> str:
    """Why `parse` refuses a value, to follow it in a sentence."""
    text = str(value)
    if len(text) > LONGEST_TEXT:
        return f"is longer than the {LONGEST_TEXT} characters that usher reads of a quantity"
    match = _grammar(text)
    if match and abs(int(match[4] or 0)) > LARGEST_EXPONENT:
        return f"has an exponent beyond {LARGEST_EXPONENT}, the largest that usher reads"
    return "is not a valid quantity (such as 4, 500m or 8Gi)"


def has_number(text: str) -> bool:
    """False for the likes of `Gi`, which parse as 0."""
    match = _grammar(text)
    return match is not None and bool(match[2] or match[3])


def show(billionths: int) -> str:
    """A short spelling of a value."""
    whole, fraction = divmod(abs(billionths), UNIT)
    sign = "-" if billionths < 0 else ""
    if fraction:
        return f"{sign}{whole}.{fraction:09}".rstrip("0")
    for suffix, bits in reversed(_BINARY.items()):
        if whole and whole % 2**bits == 0:
            return f"{sign}{whole >> bits}{suffix}"
    return f"{sign}{whole}"


@lru_cache(maxsize=4096)
def _parse(text: str) -> int | None:
    match = _grammar(text)
    if match is None:
        return None
    sign, whole, fraction, written_exponent, suffix = match.groups("")
    exponent = int(written_exponent) if written_exponent else DECIMAL_EXPONENTS.get(suffix, 0)
    bits = _BINARY.get(suffix, 0)
    if abs(exponent) > LARGEST_EXPONENT:
        return None
    if not (whole or fraction):
        # Go reads a missing number as 0 only on its int64 path.
        return 0 if bits < _BINARY["Pi"] and exponent >= -9 else None
    digits = int(whole + fraction) << bits
    scale = exponent + 9 - len(fraction)
    magnitude: int = digits * 10**scale if scale >= 0 else -(-digits // 10**-scale)
    if bits:
        magnitude = min(magnitude, MAX_INT64 * UNIT)
    return -magnitude if sign == "-" else magnitude
