"""Why a Node that no HyperNode selects may have been missed, judging by the labels that the racks go by."""

import re
from collections.abc import Iterable

from policies.engine import State
from policies.engine.text import quoted
from policies.kube.labels import LabelSelector
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.tables import HYPERNODES, Labels
from policies.volcano.spelling import is_one_edit_apart

# Shorter words are one slip away from too many others.
_SHORTEST_WITH_A_SLIP = 4

_ignored = re.compile(r"[-_.]|(?<![0-9])0+(?=[0-9])")
_numbers = re.compile(r"0*([0-9]+)").findall


class NearMisses:
    def __init__(self, state: State) -> None:
        self._topology = state.index(Topology)
        # By label key and value: the HyperNodes that ask for that label, each with its selector.
        self._wanted: dict[str, dict[str, list[tuple[str, LabelSelector]]]] = {}
        for name, vertex in sorted(self._topology.vertices.items()):
            for i in vertex.members.selectors:
                selector = vertex.spec.members[i].selector
                if selector and selector.label_match:
                    self._add(name, selector.label_match)
            discovered_by = state.rows(HYPERNODES)["", name].discovered_by
            if vertex.members.nodes and discovered_by:
                self._add(name, LabelSelector(match_labels=dict([discovered_by])))
        self._keys = _Spellings(self._wanted)
        self._values = {key: _Spellings(values) for key, values in self._wanted.items()}
        self._meant_keys: dict[str, str | None] = {}

    def hint(self, labels: Labels) -> str:
        """A clause on the likeliest cause, or nothing."""
        present = [key for key in self._wanted if key in labels]
        unknown = [key for key in present if labels[key] not in self._wanted[key]]
        for key in unknown:
            meant = self._values[key].meant_by(labels[key])
            if meant is not None:
                hypernode, _ = self._wanted[key][meant][0]
                return f"the label {key} is {quoted(labels[key])}, but {hypernode} selects {quoted(meant)}"
        for key in labels:
            meant = self._meant_key(key)
            if meant is not None and meant not in labels:
                return f"there is a label {quoted(key)}, but HyperNodes select by {quoted(meant)}"
        for key in present:
            asking = self._wanted[key].get(labels[key], [])
            unmet = _unmet_term(*asking[0], labels) if len(asking) == 1 else ""
            if unmet:
                return unmet
        if unknown:
            key = max(unknown, key=lambda each: len(self._wanted[each]))
            return f"the label {key} is {quoted(labels[key])}, which no HyperNode selects"
        return ""

    def _add(self, name: str, selector: LabelSelector) -> None:
        for requirement in selector.requirements:
            if requirement.operator == "In":
                for value in requirement.values:
                    self._wanted.setdefault(requirement.key, {}).setdefault(value, []).append((name, selector))

    def _meant_key(self, key: str) -> str | None:
        if key in self._wanted:
            return None
        if key not in self._meant_keys:
            self._meant_keys[key] = self._keys.meant_by(key) or self._under_another_prefix(key)
        return self._meant_keys[key]

    def _under_another_prefix(self, key: str) -> str | None:
        """A wrong prefix is as common as a slip. But a key that most Nodes in the tree have is a label of its own."""
        meant = next((each for each in self._wanted if each.rpartition("/")[2] == key.rpartition("/")[2]), None)
        if meant is None:
            return None
        labels, in_the_tree = self._topology.nodes.labels, self._topology.owners
        return None if sum(key in labels[node] for node in in_the_tree) > len(in_the_tree) / 2 else meant


def _unmet_term(hypernode: str, selector: LabelSelector, labels: Labels) -> str:
    for term in selector.requirements:
        if not term.matches(labels):
            observed = quoted(labels[term.key]) if term.key in labels else "not set"
            return f"the label {term.key} is {observed}, but {hypernode} also asks for {term}"
    return ""


class _Spellings:
    """Known words, by the numbers in them: `rack-26` is another rack than `rack-25`, not a misspelling of it."""

    def __init__(self, words: Iterable[str]) -> None:
        self._by_numbers: dict[tuple[str, ...], dict[str, str]] = {}
        for word in words:
            self._by_numbers.setdefault(tuple(_numbers(word)), {})[_folded(word)] = word

    def meant_by(self, word: str) -> str | None:
        """The one known word that this misspells."""
        folded, by_folded = _folded(word), self._by_numbers.get(tuple(_numbers(word)), {})
        if folded in by_folded:
            return by_folded[folded]
        close = [known for other, known in by_folded.items() if _is_one_slip_apart(folded, other)]
        return close[0] if len(close) == 1 else None


def _folded(word: str) -> str:
    """Without case, separators and the zeros that pad a number."""
    return _ignored.sub("", word.lower())


def _is_one_slip_apart(first: str, second: str) -> bool:
    """One edit apart. A replacement counts only before a letter, because `rack-b1` is not a slip for `rack-a1`."""
    if max(len(first), len(second)) < _SHORTEST_WITH_A_SLIP or not is_one_edit_apart(first, second):
        return False
    if len(first) != len(second):
        return True
    differing = [i for i in range(len(first)) if first[i] != second[i]]
    return len(differing) != 1 or first[differing[0] + 1 : differing[0] + 2].isalpha()
