"""The affinity score of PickN: what the preferences give each cluster."""

from collections.abc import Iterator, Sequence

from policies.fleet.filters import Failure, with_labels, with_text
from policies.fleet.members import Member
from policies.fleet.properties import breaks_scheduler
from policies.fleet.terms import Term
from policies.fleet.views import HEAVIEST_WEIGHT, SORT_ORDERS
from policies.kube.quantity import UNIT

# The difference of two such quantities is still a finite float.
_LARGEST = 10**307 * UNIT


def scoring_failures(preferences: Sequence[Term], fleet: list[Member]) -> Iterator[Failure]:
    """A sorter reads every cluster of the fleet, whatever its weight, its labels and the filters."""
    for term in preferences:
        sorter = term.sorter
        if not term.labels_parse or abs(term.weight) > HEAVIEST_WEIGHT:
            yield Failure(term.path, fleet)
        elif sorter and (breaks_scheduler(sorter.name) or sorter.sort_order not in SORT_ORDERS):
            yield Failure(f"{term.path}.propertySorter", fleet)
        elif sorter and (unreadable := with_text(sorter.name, fleet)):
            yield Failure(f"{term.path}.propertySorter", unreadable, sorter.name)


def affinity_scores(preferences: Sequence[Term], candidates: list[Member], fleet: list[Member]) -> dict[str, int]:
    """By cluster name. The preferences must be free of failures."""
    scores = {member.name: 0 for member in candidates}
    for term in preferences:
        for name, points in _points(term, with_labels(term.requirements, candidates), fleet):
            scores[name] += points
    return scores


def _points(term: Term, matching: list[Member], fleet: list[Member]) -> Iterator[tuple[str, int]]:
    if term.sorter is None:
        yield from ((member.name, term.weight) for member in matching)
        return
    name, descending = term.sorter.name, term.sorter.sort_order == "Descending"
    reported = [member.values[name] for member in fleet if name in member.values] or [0]
    least, most = min(reported), max(reported)
    # Only ratios count, so quantities beyond the range of a float can be scaled down.
    unit = UNIT * (1 + max(-least, most) // _LARGEST)
    floor, span = least / unit, most / unit - least / unit
    for member in matching if span else ():
        if name in member.values:
            share = (member.values[name] / unit - floor) / span
            yield member.name, _round_as_go(term.weight * (share if descending else 1 - share))


def _round_as_go(number: float) -> int:
    """Halves go away from zero, where Python's `round` takes the even neighbour."""
    whole = int(number)
    return whole + int(2 * (number - whole))
