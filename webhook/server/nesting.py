"""How deeply JSON text nests, found without decoding it."""

from itertools import accumulate

# Well under Python's recursion limit, which bounds everything that later walks the object.
MOST_NESTING = 200

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
_NOT_OPENING = bytes(set(range(256)) - set(b"[{"))
# An opening bracket becomes the signed byte 1, a closing one -1.
_AS_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")


def nests_too_deeply(text: bytes) -> bool:
    if len(text.translate(None, _NOT_OPENING)) <= MOST_NESTING:
        return False
    structure = text.replace(b"\\\\", b"").replace(b'\\"', b"").translate(_AS_STEPS, _NOT_STRUCTURE)
    outside_strings = b"".join(structure.replace(b'""', b"").split(b'"')[::2])
    return max(accumulate(memoryview(outside_strings).cast("b")), default=0) > MOST_NESTING
