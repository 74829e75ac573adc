"""JSON values and patterns, as Go and CEL see them."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any

INT64 = range(-(2**63), 2**63)


def hashable(value: Any) -> Hashable:
    """A key that is equal where the values are: 1 is 1.0, but is not true."""
    if isinstance(value, dict):
        return frozenset((key, hashable(item)) for key, item in value.items())
    if isinstance(value, list):
        return tuple(map(hashable, value))
    if isinstance(value, bytearray):
        return bytes(value)
    key: Hashable = (bool, value) if isinstance(value, bool) else value
    return key


def fit_for_cel(value: Any) -> Any:
    """Go reads a huge integer as a float. The CEL package would cut a string at NUL, so a noncharacter stands in."""
    if isinstance(value, dict):
        return {fit_for_cel(key): fit_for_cel(item) for key, item in value.items()}
    if isinstance(value, list):
        return [fit_for_cel(item) for item in value]
    if isinstance(value, str):
        return value.replace("\0", "\uffff")
    return float(str(value)) if isinstance(value, int) and value not in INT64 else value


def generate_name(document: dict[str, Any]) -> None:
    """Name an object that has only a `generateName`. Five random characters follow at most 58 of that prefix."""
    metadata = document.get("metadata")
    if isinstance(metadata, dict) and not metadata.get("name") and metadata.get("generateName"):
        metadata["name"] = f"{str(metadata['generateName'])[:58]}xxxxx"


@lru_cache(maxsize=512)
def compiled_pattern(pattern: str) -> Any:
    """The pattern for RE2, or None if it is not valid."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error:
        return None
