"""Which Nodes a pattern or a label selector takes. It follows Volcano's `pkg/util/hypernode/member_selector.go`.

A search comes in batches of a few milliseconds, each with its cost in the steps of `Budget`. So a review can stop when
its budget runs out, and the cache can go on later. Nodes may change between two batches.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice

from policies.engine import lazy
from policies.kube.labels import LabelSelector, Requirement, meets
from policies.kube.regex import WORTH_SCANNING, Pattern
from policies.kube.regex_literals import plain_prefix, required_literals
from policies.volcano.hypernode.model.node_index import NodeIndex
from policies.volcano.hypernode.tables import Labels

# The steps that were spent, and the names of the Nodes that were found with them.
NodeBatch = tuple[int, Sequence[str]]

_STEPS_PER_BATCH = 40_000
_MOST_NAMES_PER_BATCH = 512
# Trying this many names is quicker than narrowing them down.
_FEW_NAMES = 64
# A pattern's cost is given for a name of this length, and grows with longer ones.
_SHORT_NAME = 16
_MOST_LITERALS_USED = 3
_MOST_KEYS_INDEXED = 4
_MOST_REQUIRED_LABELS = 16

_STEPS_PER_CALL_TO_RE2 = 45
_STEPS_PER_BLOCK_SEARCHED = 200
STEPS_PER_CHARACTER_ANALYSED = 60
_STEPS_PER_LABEL_SEARCH = 140
_STEPS_PER_REQUIREMENT = 6
_STEPS_PER_NAME_FOUND = 8
_STEPS_PER_NODE_INDEXED = 8


class NodeSelector:
    # What `takes` costs.
    steps_per_node: int

    def takes(self, name: str, labels: Labels) -> bool:
        raise NotImplementedError

    def search(self, nodes: NodeIndex) -> Iterator[NodeBatch]:
        """All the Nodes that it takes. One may come twice."""
        for steps, candidates in self.candidates(nodes):
            if steps:
                yield steps, ()
            if candidates:
                yield from self.sift(candidates, nodes)

    def sift(self, names: Sequence[str], nodes: NodeIndex) -> Iterator[NodeBatch]:
        """Those of the named Nodes that it takes."""
        size = min(1 + _STEPS_PER_BATCH // self.steps_per_node, _MOST_NAMES_PER_BATCH)
        for start in range(0, len(names), size):
            yield self._taken([name for name in names[start : start + size] if name in nodes.labels], nodes)

    def candidates(self, nodes: NodeIndex) -> Iterator[NodeBatch]:
        """Names among which are all that it takes."""
        raise NotImplementedError

    def _taken(self, names: list[str], nodes: NodeIndex) -> NodeBatch:
        raise NotImplementedError


class ByName(NodeSelector):
    def __init__(self, pattern: Pattern) -> None:
        self.pattern = pattern
        # At worst RE2 runs every instruction at each character. Plain text adds instructions, but few that run at once.
        repeated = max(0, pattern.size - len(pattern.text))
        branching = sum(map(pattern.text.count, ".?*[\\"))
        self._steps_per_name = 3 + pattern.size // 32 + repeated // 2 + branching
        self.steps_per_node = _STEPS_PER_CALL_TO_RE2 + self._steps_per_name

    def takes(self, name: str, labels: Labels) -> bool:
        return self.pattern.matches(name)

    def candidates(self, nodes: NodeIndex) -> Iterator[NodeBatch]:
        text = self.pattern.text
        if nodes.names.with_capitals:
            yield 0, list(nodes.names.with_capitals)
        few = _few_starting_with(plain_prefix(text), nodes)
        if few is not None:
            yield 0, few
            return
        branches = required_literals(text)
        yield STEPS_PER_CHARACTER_ANALYSED * len(text) if branches[0] else 0, ()
        for literals in branches:
            yield from _containing(literals, nodes)

    def _taken(self, names: list[str], nodes: NodeIndex) -> NodeBatch:
        taken = self.pattern.filter(names)
        calls = len(names) if len(names) < WORTH_SCANNING else len(taken)
        length = max(len(names), sum(map(len, names)) // _SHORT_NAME)
        return length * self._steps_per_name + calls * _STEPS_PER_CALL_TO_RE2, taken


def _few_starting_with(prefix: str, nodes: NodeIndex) -> list[str] | None:
    """None if there are many."""
    blocks = nodes.names.blocks(prefix)
    if len(blocks) > 2:
        return None
    names = []
    for block in blocks:
        names += block.starting_with(prefix)
    return names if len(names) <= _FEW_NAMES else None


def _containing(literals: list[str], nodes: NodeIndex) -> Iterator[NodeBatch]:
    prefix = next((literal.strip("^$") for literal in literals if literal.startswith("^")), "")
    others = [literal for literal in literals if not literal.startswith("^")][:_MOST_LITERALS_USED]
    for block in nodes.names.blocks(prefix):
        if others:
            names = block.containing_rarest(others)
            yield _STEPS_PER_BLOCK_SEARCHED * (1 + len(others)) + _STEPS_PER_NAME_FOUND * len(names), names
        else:
            yield _STEPS_PER_BLOCK_SEARCHED, block.starting_with(prefix)


class ByLabels(NodeSelector):
    def __init__(self, selector: LabelSelector) -> None:
        self._selector = selector
        terms = len(selector.match_labels) + len(selector.match_expressions)
        self.steps_per_node = _STEPS_PER_REQUIREMENT * (2 + terms)
        # The first of the requirements that ask for a label. The indexes narrow their search by these.
        labels = islice(selector.match_labels.items(), _MOST_REQUIRED_LABELS)
        self.required = [Requirement(key, "In", (value,)) for key, value in labels]
        self.required += [each for each in selector.match_expressions if each.operator in ("In", "Exists")]
        del self.required[_MOST_REQUIRED_LABELS:]

    @lazy
    def _expressions(self) -> list[tuple[str, str, Collection[str]]]:
        return [(each.key, each.operator, _for_lookup(each.values)) for each in self._selector.match_expressions]

    def takes(self, name: str, labels: Labels) -> bool:
        if not self._selector.match_labels.items() <= labels.items():
            return False
        return all(meets(labels, key, operator, values) for key, operator, values in self._expressions)

    def candidates(self, nodes: NodeIndex) -> Iterator[NodeBatch]:
        """The Nodes that meet the narrowest of the requirements that ask for a label."""
        positive = self.required[:_MOST_KEYS_INDEXED]
        for requirement in positive:
            if nodes.must_index(requirement.key):
                nodes.by_value(requirement.key)
                yield _STEPS_PER_NODE_INDEXED * len(nodes.labels), ()
        if positive:
            narrowest = positive[0] if len(positive) == 1 else min(positive, key=lambda each: _count(each, nodes))
            names = _meeting(narrowest, nodes)
        else:
            names = list(nodes.labels)
        values = sum(len(each.values) for each in positive)
        yield _STEPS_PER_LABEL_SEARCH + len(names) + _STEPS_PER_REQUIREMENT * values, names

    def _taken(self, names: list[str], nodes: NodeIndex) -> NodeBatch:
        labels, steps = nodes.labels, _STEPS_PER_NAME_FOUND * len(names)
        wanted = self._selector.match_labels.items()
        if wanted:
            steps += _STEPS_PER_REQUIREMENT * len(wanted) * len(names)
            names = [name for name in names if wanted <= labels[name].items()]
        for key, operator, values in self._expressions:
            if not names:
                break
            steps += _STEPS_PER_REQUIREMENT * (2 + len(names))
            names = [name for name in names if meets(labels[name], key, operator, values)]
        return steps, names


def _for_lookup(values: tuple[str, ...]) -> Collection[str]:
    return frozenset(values) if len(values) > 4 else values


def _count(requirement: Requirement, nodes: NodeIndex) -> int:
    if requirement.operator == "Exists":
        return nodes.key_counts[requirement.key]
    by_value = nodes.by_value(requirement.key)
    return sum(len(by_value.get(value, ())) for value in requirement.values)


def _meeting(requirement: Requirement, nodes: NodeIndex) -> list[str]:
    by_value = nodes.by_value(requirement.key)
    values = by_value.keys() & requirement.values if requirement.values else by_value
    return list(chain.from_iterable(by_value[value] for value in values))
