"""How Go's standard library reads booleans, integers and durations."""

import re
from fractions import Fraction

_BOOLEANS = dict.fromkeys(("1", "t", "T", "true", "TRUE", "True"), True) | dict.fromkeys(
    ("0", "f", "F", "false", "FALSE", "False"), False
)
SECOND = 10**9
_UNITS = {
    "ns": 1,
    "us": 10**3,
    "\N{MICRO SIGN}s": 10**3,
    "\N{GREEK SMALL LETTER MU}s": 10**3,
    "ms": 10**6,
    "s": SECOND,
    "m": 60 * SECOND,
    "h": 3600 * SECOND,
}
_TERM = rf"([0-9]+(?:\.[0-9]*)?|\.[0-9]+)({'|'.join(_UNITS)})"
_terms = re.compile(_TERM).findall
_duration = re.compile(rf"[+-]?(?:0|(?:{_TERM})+)").fullmatch
_LONGEST_DURATION = 300
_is_decimal = re.compile(r"[+-]?[0-9]{1,300}").fullmatch
# What `strings.TrimSpace` removes. Python's own `strip` also takes four control characters.
_SPACE = "\t\n\v\f\r \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))


def parse_bool(text: str) -> bool | None:
    return _BOOLEANS.get(text)


def parse_int(text: str) -> int | None:
    """A decimal integer, or None where `strconv.Atoi` fails."""
    number = int(text) if _is_decimal(text) else None
    return number if number is not None and -(2**63) <= number < 2**63 else None


def trim_space(text: str) -> str:
    return text.strip(_SPACE)


def parse_duration(text: str) -> int | None:
    """Nanoseconds, or None where `time.ParseDuration` fails."""
    if len(text) > _LONGEST_DURATION or not _duration(text):
        return None
    total = sum(int(Fraction(number) * _UNITS[unit]) for number, unit in _terms(text))
    total = -total if text.startswith("-") else total
    return total if -(2**63) <= total < 2**63 else None
