"""Phrases that messages share."""

from collections.abc import Collection, Iterable
from itertools import islice

_LONGEST_QUOTE = 80


def quoted(value: object) -> str:
    """A user's value, in quotes and cut short."""
    text = str(value)
    return f'"{printable(text[:_LONGEST_QUOTE])}{"..." if len(text) > _LONGEST_QUOTE else ""}"'


def printable(text: str) -> str:
    """`text` on one line, with control characters spelled out so that they cannot act on a terminal or a log."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def listed(names: Collection[str], most: int = 5, *, whole: bool = False) -> str:
    """`a, b, c and 4 more`, in the order given. With `whole`, no name is left out."""
    if whole:
        return ", ".join(names)
    shown = ", ".join(islice(names, most))
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that `word` most likely misspells."""
    from difflib import get_close_matches

    by_folded = {name.lower(): name for name in known}
    # No name is longer, and the comparison is quadratic.
    matches = get_close_matches(word[:320].lower(), by_folded, n=1, cutoff=cutoff)
    return by_folded[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """`; did you mean "x"?`, or nothing."""
    match = nearest(word, known, cutoff)
    return f'; did you mean "{match}"?' if match else ""
