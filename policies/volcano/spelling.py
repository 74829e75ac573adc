"""When a word is taken for a misspelt name. Vendors add names of their own, so the test is narrow."""

from collections.abc import Iterable

_SHORTEST_COMPARED = 6


def near_miss(word: str, known: Iterable[str]) -> str | None:
    """The known name that `word` is apart from case, `-` and `_`, or else is one slip of the finger away from."""
    # A word that is far longer than any name is not worth folding.
    names = [name for name in known if len(word) <= 2 * len(name)]
    folded = _folded(word) if names else ""
    for name in names:
        if _folded(name) == folded:
            return name
    for name in names:
        if len(name) >= _SHORTEST_COMPARED and name not in word and is_one_edit_apart(word, name):
            return name
    return None


def _folded(word: str) -> str:
    return word.lower().replace("-", "").replace("_", "")


def is_one_edit_apart(word: str, name: str) -> bool:
    """An edit is an insertion, a deletion, a replacement or a swap of neighbours."""
    if abs(len(word) - len(name)) > 1:
        return False
    same = 0
    while same < min(len(word), len(name)) and word[same] == name[same]:
        same += 1
    word, name = word[same:], name[same:]
    is_swap = word[:2] == name[1::-1] and word[2:] == name[2:]
    return word[1:] in (name, name[1:]) or word == name[1:] or is_swap
