"""Why a Node that no HyperNode selects may have been missed, judging by the labels that the racks go by."""

import re
from collections.abc import Iterable

from policies.engine import State
from policies.engine.text import quoted
from policies.kube.labels import LabelSelector
from policies.volcano.hypernode.kinds import SOURCE_LABEL
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.tables import HYPERNODES, Labels

# Shorter words are one slip away from too many others.
_SHORTEST_WITH_A_SLIP = 4

_ignored = re.compile(r"[-_.]|(?<![0-9])0+(?=[0-9])")
_non_digits = re.compile(r"[^0-9]")


class NearMisses:
    def __init__(self, state: State) -> None:
        # By label key and value: the HyperNodes that ask for that label, each with its selector.
        self._wanted: dict[str, dict[str, list[tuple[str, LabelSelector]]]] = {}
        self._meant_keys: dict[str, str | None] = {}
        self._meant_values: dict[tuple[str, str], str | None] = {}
        for name, vertex in sorted(state.index(Topology).vertices.items()):
            for i in vertex.members.selectors:
                selector = vertex.spec.members[i].selector
                if selector and selector.label_match:
                    self._add(name, selector.label_match)
            # Label discovery names each Node, and copies the label that it went by to the HyperNode.
            labels, key = state.rows(HYPERNODES)["", name].labels, vertex.spec.tier_name
            if vertex.members.nodes and labels.get(SOURCE_LABEL) == "label" and key in labels:
                self._add(name, LabelSelector(match_labels={key: labels[key]}))

    def hint(self, labels: Labels) -> str:
        """A clause on the likeliest cause, or nothing."""
        present = [key for key in self._wanted if key in labels]
        unknown = [key for key in present if labels[key] not in self._wanted[key]]
        for key in unknown:
            meant = self._meant_value(key, labels[key])
            if meant is not None:
                holder = self._wanted[key][meant][0][0]
                return f"the label {key} is {quoted(labels[key])}, but {holder} selects {quoted(meant)}"
        for key in labels:
            meant = self._meant_key(key)
            if meant is not None and meant not in labels:
                return f"there is a label {quoted(key)}, but HyperNodes select by {quoted(meant)}"
        for key in present:
            asking = self._wanted[key].get(labels[key], [])
            mismatch = asking[0][1].mismatch(labels) if len(asking) == 1 else None
            if mismatch:
                return f"{asking[0][0]} selects {key}={labels[key]}, but the {mismatch}"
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
        if key not in self._meant_keys:
            # A key with another prefix, or none, is as common a mistake as a slip.
            same_name = (each for each in self._wanted if each.rpartition("/")[2] == key.rpartition("/")[2])
            meant = _misspelt(key, self._wanted) or next(same_name, None)
            self._meant_keys[key] = None if key in self._wanted else meant
        return self._meant_keys[key]

    def _meant_value(self, key: str, value: str) -> str | None:
        if (key, value) not in self._meant_values:
            self._meant_values[key, value] = _misspelt(value, self._wanted[key])
        return self._meant_values[key, value]


def _misspelt(word: str, known: Iterable[str]) -> str | None:
    """The one known word that this misspells. `rack-26` and `rack-c` are other racks than `rack-25` and `rack-b`."""
    folded = _folded(word)
    by_folded = {_folded(each): each for each in known}
    if folded in by_folded:
        return by_folded[folded]
    digits = _non_digits.sub("", folded)
    close = [
        each
        for other, each in by_folded.items()
        if _is_one_slip_apart(folded, other) and _non_digits.sub("", other) == digits
    ]
    return close[0] if len(close) == 1 else None


def _folded(word: str) -> str:
    """Without case, separators and the zeros that pad a number."""
    return _ignored.sub("", word.lower())


def _is_one_slip_apart(first: str, second: str) -> bool:
    """One letter is added, dropped or swapped with the next, or is replaced anywhere but at the end."""
    if abs(len(first) - len(second)) > 1 or max(len(first), len(second)) < _SHORTEST_WITH_A_SLIP:
        return False
    same = 0
    while same < len(first) and first[same] == second[same : same + 1]:
        same += 1
    left, right = first[same:], second[same:]
    is_replaced = len(left) > 1 and left[1:] == right[1:]
    is_swapped = left[:2] == right[:2][::-1] and left[2:] == right[2:]
    return left[1:] == right or left == right[1:] or is_replaced or is_swapped
