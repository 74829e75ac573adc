"""Parts of one term that cannot hold together, on any cluster.

`utils/validator/placement.go` finds the contradictions among properties. Nothing upstream finds the others.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import inf
from typing import NamedTuple

from policies.fleet.model.terms import PropertyExpression, Term
from policies.kube.labels import Requirement

# Up to this many parts on one name, conflicts are told apart exactly, so that mending one never looks like adding
# another. That is quadratic, so a longer list is summed up.
_FEW = 12


class Conflict(NamedTuple):
    """A label key or property name, and what is asked of it. It does not depend on the order of the parts."""

    subject: str
    parts: tuple[str, ...]


class _Range(NamedTuple):
    """What an expression allows, in half billionths: a strict bound is then an inclusive one at an odd number."""

    low: float
    high: float
    operator: str
    value: int
    text: str


def property_contradictions(term: Term) -> Iterator[Conflict]:
    """Pairs of expressions that exclude each other. Ranges on a line overlap if each two of them do."""
    for name, ranges in _ranges_by_name(term.expressions):
        for first, second in combinations(ranges if len(ranges) <= _FEW else _decisive(ranges), 2):
            if _exclude_each_other(first, second):
                yield Conflict(name, (first.text, second.text))


def dead_ends(term: Term) -> Iterator[Conflict]:
    """What upstream does not see: contradicting labels, and a Ne that removes the one value between the bounds."""
    if term.labels_parse and len(term.requirements) > 1:
        yield from _label_contradictions(term.requirements)
    for name, ranges in _ranges_by_name(term.expressions):
        lower, upper = _tightest(ranges)
        # With an Eq it is a plain contradiction.
        if lower.low == upper.high and all(item.operator != "Eq" for item in ranges):
            hole = next((item for item in ranges if item.operator == "Ne" and item.value == lower.low), None)
            if hole:
                yield Conflict(name, (lower.text, upper.text, hole.text))


def is_dead(term: Term) -> bool:
    return any(dead_ends(term)) or any(property_contradictions(term))


def _ranges_by_name(expressions: Sequence[PropertyExpression]) -> Iterator[tuple[str, list[_Range]]]:
    """The distinct, well-formed expressions of each property that has several."""
    if len({expression.name for expression in expressions}) == len(expressions):
        return
    by_name: dict[str, set[_Range]] = {}
    for expression in expressions:
        if expression.wanted is not None:
            value = 2 * expression.wanted
            low = {"Gt": value + 1, "Ge": value, "Eq": value}.get(expression.operator, -inf)
            high = {"Lt": value - 1, "Le": value, "Eq": value}.get(expression.operator, inf)
            item = _Range(low, high, expression.operator, value, str(expression))
            by_name.setdefault(expression.name, set()).add(item)
    for name, ranges in by_name.items():
        if len(ranges) > 1:
            yield name, sorted(ranges, key=lambda item: item.text)


def _exclude_each_other(first: _Range, second: _Range) -> bool:
    if {first.operator, second.operator} == {"Eq", "Ne"}:
        return first.value == second.value
    return max(first.low, second.low) > min(first.high, second.high)


def _tightest(ranges: list[_Range]) -> tuple[_Range, _Range]:
    return max(ranges, key=lambda item: item.low), min(ranges, key=lambda item: item.high)


def _decisive(ranges: list[_Range]) -> list[_Range]:
    """At most four ranges, of which two conflict if any two of `ranges` do."""
    equal = next((item for item in ranges if item.operator == "Eq"), None)
    unequal = next((item for item in ranges if equal and item.operator == "Ne" and item.value == equal.value), None)
    kept = (*_tightest(ranges), equal, unequal)
    return [item for item in ranges if item in kept]


def _label_contradictions(requirements: list[Requirement]) -> Iterator[Conflict]:
    by_key: dict[str, list[Requirement]] = {}
    for requirement in requirements:
        by_key.setdefault(requirement.key, []).append(requirement)
    for key, on_key in by_key.items():
        if len(on_key) > 1 and _no_label_fits(on_key):
            tidy = (Requirement(key, item.operator, tuple(sorted(set(item.values)))) for item in on_key)
            yield Conflict(key, tuple(map(str, _without_bystanders(sorted(tidy, key=str)))))


def _no_label_fits(requirements: list[Requirement]) -> bool:
    operators = {requirement.operator for requirement in requirements}
    if "DoesNotExist" in operators:
        return not operators.isdisjoint(("Exists", "In"))
    allowed = [set(requirement.values) for requirement in requirements if requirement.operator == "In"]
    refused = (requirement.values for requirement in requirements if requirement.operator == "NotIn")
    return bool(allowed) and not set.intersection(*allowed).difference(*refused)


def _without_bystanders(requirements: list[Requirement]) -> list[Requirement]:
    for requirement in requirements if len(requirements) <= _FEW else ():
        others = [other for other in requirements if other is not requirement]
        if _no_label_fits(others):
            requirements = others
    return requirements
