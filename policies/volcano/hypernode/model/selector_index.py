"""The selectors of stored HyperNodes, filed so that a Node meets only those that might take it."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import TypeVar

from policies.kube.labels import LabelSelector
from policies.kube.regex import Pattern
from policies.volcano.hypernode.model.node_index import Labels
from policies.volcano.hypernode.views import Members

K = TypeVar("K", bound=Hashable)
# A label that a Node must have. A value of None stands for any.
Step = tuple[str, str | None]

_DEEPEST_PATH = 16


def discard(groups: dict[K, set[str]], key: K, name: str) -> None:
    """Take a name out of a group, and leave no empty group behind."""
    if key in groups:
        groups[key].discard(name)
        if not groups[key]:
            del groups[key]


class SelectorIndex:
    def __init__(self) -> None:
        # The HyperNodes that name a Node, whether or not it exists.
        self.naming: dict[str, set[str]] = {}
        self._patterns = _Patterns()
        self._labels = _LabelTrie()

    def add(self, owner: str, members: Members) -> None:
        for name in members.nodes.values():
            self.naming.setdefault(name, set()).add(owner)
        for pattern in members.patterns.values():
            for part in pattern.alternatives():
                self._patterns.add(owner, part)
        for selector in members.labels.values():
            for path in _paths(selector):
                self._labels.add(path, owner, selector)

    def remove(self, owner: str, members: Members) -> None:
        for name in members.nodes.values():
            discard(self.naming, name, owner)
        self._patterns.remove(owner)
        for selector in members.labels.values():
            for path in _paths(selector):
                self._labels.remove(path, owner)

    def selecting(self, name: str, labels: Labels) -> set[str]:
        """The HyperNodes that select this Node directly."""
        return {*self.naming.get(name, ()), *self._patterns.selecting(name), *self._labels.selecting(labels)}


class _Patterns:
    """Each pattern is filed under a string that all its matches contain. The empty string is the last resort."""

    def __init__(self) -> None:
        self._by_clue: dict[str, dict[str, list[Pattern]]] = {}
        self._clues_of: dict[str, set[str]] = {}
        self._lengths: Counter[int] = Counter()

    def add(self, owner: str, pattern: Pattern) -> None:
        clues = filter(None, (_common_prefix(*pattern.bounds) if pattern.bounds else "", *pattern.literals))
        # Racks share most of their pattern. The part that tells them apart is the one that few others are under.
        clue = min(clues, key=lambda clue: len(self._by_clue.get(clue, ())), default="")
        if clue not in self._by_clue:
            self._lengths[len(clue)] += 1
        self._by_clue.setdefault(clue, {}).setdefault(owner, []).append(pattern)
        self._clues_of.setdefault(owner, set()).add(clue)

    def remove(self, owner: str) -> None:
        for clue in self._clues_of.pop(owner, ()):
            del self._by_clue[clue][owner]
            if not self._by_clue[clue]:
                del self._by_clue[clue]
                self._lengths -= Counter([len(clue)])

    def selecting(self, name: str) -> Iterator[str]:
        pieces = {name[at : at + length] for length in self._lengths for at in range(len(name) - length + 1)}
        for clue in self._by_clue.keys() & pieces:
            for owner, patterns in self._by_clue[clue].items():
                if any(pattern.matches(name) for pattern in patterns):
                    yield owner


def _common_prefix(low: str, high: str) -> str:
    return next((low[:i] for i, char in enumerate(low) if high[i : i + 1] != char), low)


class _LabelTrie:
    """A selector sits at the end of the path of labels that it requires."""

    __slots__ = ("_below", "_selectors")

    def __init__(self) -> None:
        self._below: dict[str, dict[str | None, _LabelTrie]] = {}
        self._selectors: dict[str, list[LabelSelector]] = {}

    def add(self, path: list[Step], owner: str, selector: LabelSelector) -> None:
        trie = self
        for key, value in path:
            trie = trie._below.setdefault(key, {}).setdefault(value, _LabelTrie())
        trie._selectors.setdefault(owner, []).append(selector)

    def remove(self, path: list[Step], owner: str) -> None:
        if not path:
            self._selectors.pop(owner, None)
            return
        key, value = path[0]
        below = self._below.get(key, {}).get(value)
        if below is None:
            return
        below.remove(path[1:], owner)
        if not (below._below or below._selectors):
            del self._below[key][value]
            if not self._below[key]:
                del self._below[key]

    def selecting(self, labels: Labels) -> Iterator[str]:
        for owner, selectors in self._selectors.items():
            if any(selector.matches(labels) for selector in selectors):
                yield owner
        for key in self._below.keys() & labels.keys():
            for value in (labels[key], None):
                if below := self._below[key].get(value):
                    yield from below.selecting(labels)


def _paths(selector: LabelSelector) -> list[list[Step]]:
    """Paths of which a matching Node has at least one. Only one choice of values forks, so that they stay few."""
    required = {each.key: each.values for each in selector.requirements if each.operator == "Exists"}
    required |= {each.key: each.values for each in selector.requirements if each.operator == "In"}
    fork = next((key for key, values in required.items() if len(values) > 1), None)
    path = [(key, values[0] if len(values) == 1 else None) for key, values in sorted(required.items()) if key != fork]
    del path[_DEEPEST_PATH:]
    return [path] if fork is None else [[*path, (fork, value)] for value in set(required[fork])]
