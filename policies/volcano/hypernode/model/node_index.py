"""Nodes by name and by label: which Nodes does a selector take?"""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import islice

from policies.kube.labels import LabelSelector, Requirement
from policies.kube.regex import Pattern

Labels = Mapping[str, str]
# A set of names that the garbage collector never walks. Many labels are on one Node only, and a tuple is far smaller.
Names = dict[str, None] | tuple[str]

_LONGEST_BLOCK = 512
# Trying this many is quicker than working out tighter bounds.
_FEW_NAMES = 64
# Work is counted in steps of about 50 ns, which is what it takes to pass over one name.
_STEPS_PER_MATCH = 30
_INSTRUCTIONS_PER_STEP = 32


class OverBudgetError(Exception):
    """Going on would hold up other reviews."""


class Budget:
    __slots__ = ("_steps",)

    def __init__(self, steps: float = float("inf")) -> None:
        self._steps = steps

    def spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise OverBudgetError


class SortedNames:
    """Sorted blocks of sorted names, so that adding one costs the same however many there are."""

    def __init__(self) -> None:
        self._blocks: list[list[str]] = [[]]
        # Each block holds the names from its floor up to the next block's.
        self._floors = [""]

    def add(self, name: str) -> None:
        at = bisect_right(self._floors, name) - 1
        block = self._blocks[at]
        insort(block, name)
        if len(block) > _LONGEST_BLOCK:
            half = len(block) // 2
            self._blocks[at : at + 1] = block[:half], block[half:]
            self._floors.insert(at + 1, block[half])

    def remove(self, name: str) -> None:
        at = bisect_right(self._floors, name) - 1
        block = self._blocks[at]
        del block[bisect_left(block, name)]
        if at and not block:
            del self._blocks[at], self._floors[at]

    def blocks(self, bounds: tuple[str, str] | None) -> Iterator[list[str]]:
        """The names within the bounds, both included, some hundreds at a time."""
        if bounds is None:
            yield from self._blocks
            return
        low, high = bounds
        for block in self._blocks[bisect_right(self._floors, low) - 1 : bisect_right(self._floors, high)]:
            yield block[bisect_left(block, low) : bisect_right(block, high)]


class NodeIndex:
    def __init__(self) -> None:
        self.labels: dict[str, Labels] = {}
        self._names = SortedNames()
        self._by_label: dict[str, dict[str, Names]] = {}

    def put(self, name: str, labels: Labels | None) -> None:
        """Store a Node, or with None forget it."""
        old = self.labels.get(name)
        if labels is None:
            self._names.remove(name)
            self._unfile(name, self.labels.pop(name).items())
            return
        self.labels[name] = labels
        if old is None:
            self._names.add(name)
            self._file(name, labels.items())
        else:
            self._unfile(name, old.items() - labels.items())
            self._file(name, labels.items() - old.items())

    def _unfile(self, name: str, labels: Iterable[tuple[str, str]]) -> None:
        for key, value in labels:
            by_value = self._by_label[key]
            names = by_value[value]
            if isinstance(names, dict) and len(names) > 1:
                del names[name]
            elif len(by_value) > 1:
                del by_value[value]
            else:
                del self._by_label[key]

    def _file(self, name: str, labels: Iterable[tuple[str, str]]) -> None:
        for key, value in labels:
            by_value = self._by_label.get(key) or self._by_label.setdefault(key, {})
            names = by_value.get(value)
            if isinstance(names, dict):
                names[name] = None
            else:
                by_value[value] = dict.fromkeys((*names, name)) if names else (name,)

    def matching_pattern(self, pattern: Pattern, budget: Budget) -> Collection[str]:
        found: set[str] = set()
        for part, names in self._candidates(pattern):
            budget.spend(len(names) * (1 + part.size // _INSTRUCTIONS_PER_STEP))
            matching = part.filter(names)
            budget.spend(len(matching) * _STEPS_PER_MATCH)
            found.update(matching)
        return found

    def _candidates(self, pattern: Pattern) -> Iterable[tuple[Pattern, list[str]]]:
        """Blocks of names that hold every match, each with the part of the pattern to try on it."""
        if prefix := pattern.prefix:
            # Names are printable ASCII, which sorts before DEL.
            first = list(islice(self._names.blocks((prefix, prefix + "\x7f")), 3))
            if len(first) < 3 and sum(map(len, first)) <= _FEW_NAMES:
                return [(pattern, names) for names in first]
        parts = pattern.alternatives()
        if not all(part.bounds for part in parts):
            parts = [pattern]
        return ((part, names) for part in parts for names in self._names.blocks(part.bounds))

    def matching_labels(self, selector: LabelSelector, budget: Budget) -> Collection[str]:
        """Start from the requirement that the fewest Nodes meet, and sift those by the others."""
        requirements = selector.requirements
        if len(requirements) > 1:
            requirements.sort(key=self._most_meeting)
        first = requirements[0]
        found: list[str]
        if first.operator in ("In", "Exists"):
            by_value = self._by_label.get(first.key, {})
            found = [name for value in set(first.values) or by_value for name in by_value.get(value, ())]
            del requirements[0]
        else:
            found = list(self.labels)
        budget.spend(2 * len(found))
        for requirement in requirements:
            budget.spend(2 * len(found))
            found = self._meeting(requirement, found)
        return found

    def _most_meeting(self, requirement: Requirement) -> int:
        by_value = self._by_label.get(requirement.key, {})
        if requirement.operator == "In":
            return sum(len(by_value.get(value, ())) for value in requirement.values)
        if requirement.operator == "Exists":
            return sum(map(len, by_value.values())) if len(by_value) <= 8 else len(self.labels)
        return len(self.labels) + 1

    def _meeting(self, requirement: Requirement, names: list[str]) -> list[str]:
        labels, key, values = self.labels, requirement.key, set(requirement.values)
        wanted = requirement.operator in ("In", "Exists")
        if values:
            return [name for name in names if (labels[name].get(key) in values) is wanted]
        return [name for name in names if (key in labels[name]) is wanted]
