"""`find` and `findAll`."""

from collections.abc import Iterator
from itertools import islice

from cel_expr_python import cel

from policies.custom.cel.libraries.declaring import INT, STRING, invalid, method
from policies.custom.values import compiled_pattern


def _matches(text: str, pattern: str) -> Iterator[str]:
    compiled = compiled_pattern(pattern)
    if compiled is None:
        raise invalid("a valid regular expression")
    last_end = None
    for match in compiled.finditer(text):
        # Go skips an empty match that touches the one before it.
        if match[0] or match.start() != last_end:
            yield match[0]
        last_end = match.end()


def _find_all(text: str, pattern: str, most: int = -1) -> list[str]:
    return list(islice(_matches(text, pattern), most if most >= 0 else None))


FUNCTIONS = [
    method("find", [STRING, STRING], STRING, lambda text, pattern: next(_matches(text, pattern), "")),
    method("findAll", [STRING, STRING], cel.Type.List(STRING), _find_all),
    method("findAll", [STRING, STRING, INT], cel.Type.List(STRING), _find_all),
]
