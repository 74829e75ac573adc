"""The selectors of stored HyperNodes, filed so that a Node meets only those that might take it."""

from collections import Counter
from collections.abc import Hashable, Iterator
from typing import TypeVar

from policies.engine.groups import remove_from_group
from policies.kube.labels import Requirement
from policies.kube.regex_literals import marked, required_literals
from policies.volcano.hypernode.model.selectors import STEPS_PER_CHARACTER_ANALYSED, ByLabels, ByName, NodeSelector
from policies.volcano.hypernode.tables import Labels

K = TypeVar("K", bound=Hashable)
# A label that a Node must have. A value of None stands for any.
_RequiredLabel = tuple[str, str | None]

_LONGEST_LITERAL = 64
_STEPS_PER_PLACE = 100
# One HyperNode is filed under at most this many values of `In` lists, which bounds the time to remove it.
_MOST_VALUES_FILED = 5_000


def discard(groups: dict[K, set[str]], key: K, name: str) -> None:
    """Take a name out of a group, and leave no empty group behind."""
    if key in groups:
        groups[key].discard(name)
        if not groups[key]:
            del groups[key]


class SelectorGroup:
    """The selectors of one HyperNode that are filed in one place."""

    __slots__ = ("owner", "selectors", "steps_per_node")

    def __init__(self, owner: str) -> None:
        self.owner = owner
        self.selectors: list[NodeSelector] = []
        self.steps_per_node = 0

    def takes(self, name: str, labels: Labels) -> bool:
        return any(selector.takes(name, labels) for selector in self.selectors)


_Groups = dict[str, SelectorGroup]


def _file(groups: _Groups, owner: str, selector: NodeSelector) -> None:
    if owner not in groups:
        groups[owner] = SelectorGroup(owner)
    group = groups[owner]
    if selector not in group.selectors[-1:]:
        group.selectors.append(selector)
        group.steps_per_node += selector.steps_per_node


class SelectorIndex:
    def __init__(self) -> None:
        self._patterns = _PatternsByLiteral()
        self._labels = _LabelTrie()
        self._paths_of: dict[str, list[list[_RequiredLabel]]] = {}

    def add(self, owner: str, selector: NodeSelector) -> int:
        """Returns what it cost, in the steps of `Budget`."""
        if isinstance(selector, ByName):
            places = self._patterns.add(owner, selector)
            return _STEPS_PER_PLACE * places + STEPS_PER_CHARACTER_ANALYSED * len(selector.pattern.text)
        assert isinstance(selector, ByLabels)
        filed = self._paths_of.setdefault(owner, [])
        paths = _paths(selector.required, _MOST_VALUES_FILED - len(filed))
        filed += paths
        for path in paths:
            self._labels.add(path, owner, selector)
        return _STEPS_PER_PLACE * sum(map(len, paths)) + selector.steps_per_node

    def remove(self, owner: str) -> None:
        self._patterns.remove(owner)
        for path in self._paths_of.pop(owner, ()):
            self._labels.remove(path, owner)

    def candidates(self, name: str, labels: Labels) -> list[SelectorGroup]:
        """Groups among which are all the selectors that take this Node."""
        return [*self._labels.candidates(labels), *self._patterns.candidates(name)]


class _PatternsByLiteral:
    """Each branch of a pattern is filed under a string that all its matches contain, or else under the empty one."""

    def __init__(self) -> None:
        self._by_literal: dict[str, _Groups] = {}
        self._literals_of: dict[str, set[str]] = {}
        # How many literals have each length. Those that start a name need looking up at one position only.
        self._lengths: Counter[tuple[int, bool]] = Counter()

    def add(self, owner: str, selector: ByName) -> int:
        """Returns the number of branches."""
        branches = required_literals(selector.pattern.text)
        for literals in branches:
            # Racks share most of their pattern. The part that tells them apart is the one that few others are under.
            shortened = (literal[:_LONGEST_LITERAL] for literal in literals)
            literal = min(shortened, key=lambda each: len(self._by_literal.get(each, ())), default="")
            if literal not in self._by_literal:
                self._lengths[_shape(literal)] += 1
            _file(self._by_literal.setdefault(literal, {}), owner, selector)
            self._literals_of.setdefault(owner, set()).add(literal)
        return len(branches)

    def remove(self, owner: str) -> None:
        if owner not in self._literals_of:
            return
        for literal in self._literals_of.pop(owner):
            del self._by_literal[literal][owner]
            if not self._by_literal[literal]:
                del self._by_literal[literal]
                self._lengths[_shape(literal)] -= 1
        self._lengths = +self._lengths

    def candidates(self, name: str) -> Iterator[SelectorGroup]:
        text = marked(name)
        pieces: set[str] = set()
        for length, is_at_start in self._lengths:
            if is_at_start:
                pieces.add(text[:length])
            else:
                pieces.update([text[at : at + length] for at in range(len(text) - length + 1)])
        for literal in self._by_literal.keys() & pieces:
            yield from self._by_literal[literal].values()


def _shape(literal: str) -> tuple[int, bool]:
    return len(literal), literal[:1] in ("^", "")


class _LabelTrie:
    """A selector sits at the end of the path of labels that it requires."""

    __slots__ = ("_below", "_groups")

    def __init__(self) -> None:
        self._below: dict[str, dict[str | None, _LabelTrie]] = {}
        self._groups: _Groups = {}

    def add(self, path: list[_RequiredLabel], owner: str, selector: ByLabels) -> None:
        trie = self
        for key, value in path:
            by_value = trie._below.setdefault(key, {})
            if value not in by_value:
                by_value[value] = _LabelTrie()
            trie = by_value[value]
        _file(trie._groups, owner, selector)

    def remove(self, path: list[_RequiredLabel], owner: str) -> None:
        if not path:
            self._groups.pop(owner, None)
            return
        key, value = path[0]
        below = self._below.get(key, {}).get(value)
        if below is None:
            return
        below.remove(path[1:], owner)
        if not (below._below or below._groups):
            remove_from_group(self._below, key, value)

    def candidates(self, labels: Labels) -> Iterator[SelectorGroup]:
        yield from self._groups.values()
        for key in self._below.keys() & labels.keys():
            by_value = self._below[key]
            for value in (labels[key], None):
                if value in by_value:
                    yield from by_value[value].candidates(labels)


def _paths(requirements: list[Requirement], most: int) -> list[list[_RequiredLabel]]:
    """Paths of which a matching Node has at least one. Only one choice of values forks, so that they stay few."""
    required = {each.key: each.values for each in requirements if each.operator == "Exists"}
    required |= {each.key: each.values for each in requirements if each.operator == "In"}
    fork = next((key for key, values in required.items() if 1 < len(values) <= most), None)
    keys = sorted(key for key in required if key != fork)
    path = [(key, required[key][0] if len(required[key]) == 1 else None) for key in keys]
    return [path] if fork is None else [[*path, (fork, value)] for value in set(required[fork])]
