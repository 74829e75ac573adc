"""What kubectl makes of a YAML scalar. It follows neither YAML 1.1, as PyYAML does, nor YAML 1.2."""

import math
import re
import struct
from functools import lru_cache

Scalar = str | int | float | bool | None

_WORDS: dict[str, Scalar] = {
    spelling: value
    for words, value in (("y yes true on", True), ("n no false off", False), ("null ~", None))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
}
_NOT_FINITE = re.compile(r"[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)")
_INTEGER = re.compile(r"[-+]?(?:0[xX][0-9a-fA-F]+|0[oO][0-7]+|0[bB][01]+|(?P<octal>0[0-7]*)|[1-9][0-9]{0,19})")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")
_DIGIT_SEPARATOR = re.compile(r"(?<=[0-9])_(?=[0-9])")

_TAG = "tag:yaml.org,2002:"
_TAGGED_TYPES = {
    f"{_TAG}int": (int,),
    f"{_TAG}float": (int, float),
    f"{_TAG}bool": (bool,),
    f"{_TAG}null": (type(None),),
}


@lru_cache(maxsize=4096)
def plain(text: str) -> Scalar:
    """The value of a scalar with neither quotes nor tag. Raises ValueError for one that JSON cannot hold."""
    if not text or text in _WORDS:
        return _WORDS.get(text)
    if text[0] not in "+-.0123456789":
        return text
    if _NOT_FINITE.fullmatch(text):
        raise ValueError(f"{text} is a number that JSON cannot hold; put it in quotes")
    digits = _DIGIT_SEPARATOR.sub("", text) if text[0] == "." else text.replace("_", "")
    if match := _INTEGER.fullmatch(digits):
        integer = int(digits, 8 if match["octal"] else 0)
        if -(2**63) <= integer < (2**63 if digits[0] == "+" else 2**64):
            return integer
    return number(digits) if _FLOAT.fullmatch(digits) and math.isfinite(float(digits)) else text


def number(text: str) -> int | float:
    """Go writes a whole float without a fraction, so the API server receives `1.0` as an integer."""
    value = float(text)
    if not math.isfinite(value):
        raise ValueError("JSON cannot hold NaN, Infinity or a number past 1e308")
    return int(value) if value.is_integer() and abs(value) < 2**63 else value


def tagged(tag: str, text: str) -> Scalar:
    if tag == f"{_TAG}binary":
        from base64 import b64decode

        return b64decode(text).decode(errors="replace")
    if tag not in _TAGGED_TYPES:
        return text
    value = plain(text)
    if type(value) not in _TAGGED_TYPES[tag]:
        raise ValueError(f"the value does not fit its tag !!{tag.removeprefix(_TAG)}")
    return value


def key_text(key: object) -> str:
    """A mapping key as JSON has it: `1` is "1" and `on` is "true"."""
    if isinstance(key, bool):
        return str(key).lower()
    if isinstance(key, str | int):
        return str(key)
    if isinstance(key, float):
        return _single_precision(key)
    raise ValueError("a key must be a string, a number or a boolean")


def _single_precision(value: float) -> str:
    """The shortest text that gives the same 32-bit float."""
    bits = struct.pack("f", value)
    texts = (f"{value:.{digits}g}" for digits in range(1, 18))
    return next(text for text in texts if struct.pack("f", float(text)) == bits)
