"""Deeply nested JSON, handled without decoding it. The API server stores 10,000 levels, and no decoder here can."""

import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any, TypeVar

import msgspec

from policies.engine.object_rules import MOST_NESTING
from policies.engine.views import Json

T = TypeVar("T")

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
# An opening bracket becomes the signed byte 1, a closing one -1.
_AS_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_tokens = re.compile(rb'"(?:[^"\\]++|\\.?)*+"?|(?P<opening>[\[{])|(?P<closing>[\]}])', re.DOTALL).finditer


def nests_too_deeply(text: bytes) -> bool:
    # Most texts do not have that many brackets. Deleting them is quicker than `count`.
    if len(text) - len(text.replace(b"{", b"").replace(b"[", b"")) <= MOST_NESTING:
        return False
    structure = text.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_AS_STEPS, _NOT_STRUCTURE)
    outside_strings = b"".join(structure.replace(b'""', b"").split(b'"')[::2])
    return max(accumulate(memoryview(outside_strings).cast("b")), default=0) > MOST_NESTING


def flattened(text: bytes) -> bytes:
    """The text with `null` for each value that is deeper than twice the limit. What was too deep still is."""
    kept: list[bytes] = []
    depth = start = 0
    for token in _tokens(text):
        if token.lastgroup == "opening":
            depth += 1
            if depth == 2 * MOST_NESTING:
                kept += text[start : token.start()], b"null"
                start = len(text)
        elif token.lastgroup == "closing":
            if depth == 2 * MOST_NESTING:
                start = token.end()
            depth -= 1
    return b"".join([*kept, text[start:]])


def reader(shape: type[T]) -> Callable[[Json], T]:
    """A decoder that no stored object can stop, however deeply it nests."""
    decode = msgspec.json.Decoder(shape).decode

    def read(text: Json) -> T:
        try:
            return decode(text)
        except RecursionError:
            return decode(flattened(bytes(text)))

    return read


read_document = reader(dict[str, Any])
