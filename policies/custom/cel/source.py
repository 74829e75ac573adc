"""What an expression reads, and the text that runs in its place. The library shows no syntax tree, so tokens do."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

# A function that fails once the time for loops is spent, and is false until then.
METER = "usher_meter"
# The library's `distinct` is quadratic on a list of objects, and nothing could interrupt it.
DISTINCT = "usher_distinct"

_tokens = re.compile(
    r"""(?P<skipped>\s+|//[^\n]*)
    | [bB]?[rR](?:\"\"\".*?\"\"\"|'''.*?'''|"[^"\n]*"|'[^'\n]*')
    | [bB]?(?:\"\"\"(?:\\.|[^\\])*?\"\"\"|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')
    | `[^`]*` | \w+ | .""",
    re.VERBOSE | re.DOTALL,
).finditer

# The macros that declare names, with the most names that each takes.
_LOOPS = {
    "all": 2,
    "exists": 2,
    "existsOne": 2,
    "transformList": 2,
    "exists_one": 1,
    "filter": 1,
    "map": 1,
    "sortBy": 1,
}
_BINDERS = _LOOPS | {"bind": 1, "optMap": 1, "optFlatMap": 1}
_LOOKAHEAD = 6


class Read(NamedTuple):
    """A variable, and the field that is selected from it. The field is empty where the whole value is used."""

    variable: str
    field: str


class Source(NamedTuple):
    # `variables.x` is spelled `variables_x` in both texts, which keeps the columns of errors true.
    plain: str
    # Each turn of a loop asks the meter first.
    metered: str
    reads: frozenset[Read]
    words: frozenset[str]

    def uses(self, variable: str) -> bool:
        return any(read.variable == variable for read in self.reads)

    def fields_of(self, variable: str) -> set[str]:
        return {read.field for read in self.reads if read.variable == variable}


@lru_cache(maxsize=1024)
def scan(expression: str) -> Source:
    matches = [match for match in _tokens(expression) if not match["skipped"]]
    tokens = [match[0] for match in matches]
    padded = [*tokens, *[""] * _LOOKAHEAD]
    characters = list(expression)
    reads = set()
    for i in _free_names(padded):
        read = Read(tokens[i], _selected(padded[i + 1 : i + 5]))
        reads.add(read)
        if read.variable == "variables" and tokens[i + 1 : i + 3] == [".", read.field]:
            start, end = matches[i].start(), matches[i + 2].end()
            characters[start:end] = f"variables_{read.field}".ljust(end - start)
    plain = "".join(characters)
    for i, token in enumerate(tokens):
        if token in _LOOPS and (names := _declared(padded, i)):
            characters[matches[i + 1 + 2 * len(names)].start()] = f", {METER}() ? {METER}() : "
        elif padded[i - 1 : i + 2] == [".", "distinct", "("]:
            characters[matches[i].start()] = DISTINCT.removesuffix(token[1:])
    return Source(plain, "".join(characters), frozenset(reads), frozenset(token.strip("`'\"") for token in tokens))


def _free_names(tokens: list[str]) -> Iterator[int]:
    """Where a name is neither a field, nor a function, nor declared by a macro around it."""
    scopes: list[list[str]] = []
    for i, token in enumerate(tokens):
        if token == "(":
            scopes.append(_declared(tokens, i - 1))
        elif token == ")":
            del scopes[-1:]
        elif token.isidentifier():
            is_field = tokens[i - 1] == "." or (tokens[i - 2], tokens[i - 1]) == (".", "?")
            if not is_field and tokens[i + 1] != "(" and not any(token in scope for scope in scopes):
                yield i


def _declared(tokens: list[str], i: int) -> list[str]:
    """The names that the macro at `i` declares, if it is one."""
    names = []
    if tokens[i] in _BINDERS and tokens[i - 1] == "." and tokens[i + 1] == "(":
        for at in range(i + 2, i + 2 + 2 * _BINDERS[tokens[i]], 2):
            if not tokens[at].isidentifier() or tokens[at + 1] != ",":
                break
            names.append(tokens[at])
    return names


def _selected(following: list[str]) -> str:
    """The field in `.f`, `.?f`, `['f']` or `[?'f']`."""
    opener, name, after, *_ = following[:1] + following[2:] if following[1] == "?" else following
    if opener == "." and after != "(":
        return name.strip("`")
    if opener == "[" and after == "]" and name[:1] in ("'", '"'):
        return name[1:-1]
    return ""
