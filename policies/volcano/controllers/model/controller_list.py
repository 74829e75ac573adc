"""What a `--controllers` list does, and which list its author most likely meant.

Follows `CheckOptionOrDie` and `isControllerEnabled` in Volcano's cmd/controller-manager/app.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from policies.engine.text import nearest
from policies.volcano.controllers.model.releases import VolcanoRelease

# What people wrap a value in, expecting a shell or a YAML parser to take it off.
WRAPPING = " \t\r\n\"'`[]\N{NO-BREAK SPACE}\u2018\u2019\u201c\u201d"
_pieces = re.compile(r"[^,;\s]+").finditer
MOST_GUESSED = 200
_SUFFIX = "-controller"


def name_of(item: str) -> str:
    return item[1:] if item.startswith(("+", "-")) else item


def starting(items: Sequence[str], release: VolcanoRelease) -> frozenset[str]:
    """The controllers that a valid list starts."""
    listed = set(items)
    return frozenset(
        name
        for name in release.controllers
        if not listed or name in listed or f"+{name}" in listed or ("*" in listed and f"-{name}" not in listed)
    )


def repeats(items: Sequence[str]) -> list[int]:
    """The position of each item whose name came before."""
    first: dict[str, int] = {}
    return [i for i, item in enumerate(items) if item != "*" and first.setdefault(name_of(item), i) != i]


def has_fatal_star(items: Sequence[str], release: VolcanoRelease) -> bool:
    return len(items) > 1 and "*" in items and not release.allows_star_in_list


def respelled(item: str, known: Iterable[str]) -> str | None:
    """The item that this one is, apart from case, spaces and quotes."""
    bare = item.strip(WRAPPING)
    if bare == "*":
        return bare
    name = name_of(bare)
    sign, folded = bare.removesuffix(name), name.strip(WRAPPING).lower()
    return next((sign + each for each in known if each.lower() == folded), None)


def guess(item: str, known: Collection[str]) -> str | None:
    """The item that this one most likely misspells."""
    exact = respelled(item, known)
    if exact:
        return exact
    bare = item.strip(WRAPPING)
    if bare == "+*":
        return "*"
    name = name_of(bare)
    # The ending that all names share would make any two look alike.
    by_stem = {each.removesuffix(_SUFFIX): each for each in known}
    stem = re.sub("[-_]?contr[a-z]*$", "", name[:100].lower()).replace("podgroup", "pg")
    match = nearest(stem, by_stem, 0.7)
    return bare.removesuffix(name) + by_stem[match] if match else None


def meant(values: Iterable[str], release: VolcanoRelease, known: Collection[str]) -> list[str]:
    """A list without faults that does what these values most likely should. Of two signs, the last one wins."""
    wishes: dict[str, str] = {}
    for piece in islice(_pieces(",".join(values)), MOST_GUESSED):
        item = respelled(piece[0], known)
        if item is None and not release.known and re.fullmatch(rf"[-+]?[\w-]+{_SUFFIX}", piece[0]):
            item = piece[0]
        item = item or guess(piece[0], known)
        if item and (item == "*" or name_of(item) in release.controllers or not release.known):
            wishes[name_of(item)] = item
    items = list(wishes.values())
    if "*" in wishes or all(item.startswith("-") for item in items):
        named = [item for item in items if item != "*"]
        items = ["*", *named, *(item for item in release.default_list[1:] if name_of(item) not in wishes)]
        if not starting(items, release):
            items = release.default_list
    return sorted(starting(items, release)) if has_fatal_star(items, release) else items
