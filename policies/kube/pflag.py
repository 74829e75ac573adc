"""A command line as `parseArgs` in pflag's flag.go reads it, with the flag names of Kubernetes components."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

_field = re.compile(r'(?:"((?:[^"]++|"")*+)"|([^",\n]*+))(,|\n|\Z)').match


class Word(NamedTuple):
    """A flag with its value, or with no dashes a positional argument, which is its own value."""

    dashes: str
    name: str
    # None for a switch on its own, and for a flag that lacks its value.
    value: str | None
    # The positions of the argument with the name and of the one with the value.
    at: int
    value_at: int


class Record(NamedTuple):
    items: list[str]
    # What follows the first line, which pflag drops.
    rest: str


def words(arguments: Sequence[str], switches: Collection[str]) -> Iterator[Word]:
    """Any flag but the `switches` is taken to have a value, so without `=` it takes the next argument."""
    numbered = enumerate(arguments)
    for at, text in numbered:
        if text == "--":
            yield from (Word("", "", rest, i, i) for i, rest in numbered)
        elif text == "-" or not text.startswith("-"):
            yield Word("", "", text, at, at)
        else:
            dashes = "--" if text.startswith("--") else "-"
            name, equals, value = text.removeprefix(dashes).partition("=")
            name = name.replace("_", "-")
            # After one dash, only a lone letter waits for its value: `-v4` has it already.
            waits = not equals and name not in switches and (len(name) == 1 or (dashes == "--" and " " not in name))
            value_at, taken = next(numbered, (at, None)) if waits else (at, value if equals else None)
            yield Word(dashes, name, taken, at, value_at)


def string_slice(value: str) -> Record | None:
    """One value of a string slice flag: a record of strict CSV, untrimmed. None where Go fails to parse it."""
    if not value:
        return Record([], "")
    text = value.removesuffix("\r").replace("\r\n", "\n").lstrip("\n")
    items = []
    at = 0
    while text and (field := _field(text, at)):
        quoted, bare, end = field.groups()
        items.append(bare if quoted is None else quoted.replace('""', '"'))
        at = field.end()
        if end != ",":
            return Record(items, text[at:])
    return None
