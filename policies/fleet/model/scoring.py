"""What the preferences of PickN give each cluster, after `scheduler/framework/plugins/clusteraffinity/types.go`."""

from collections.abc import Iterator, Sequence
from math import isfinite

from policies.fleet.model.filters import CycleFailure, label_filters, with_text
from policies.fleet.model.members import Fleet, Member
from policies.fleet.model.properties import breaks_scheduler
from policies.fleet.model.terms import Term
from policies.fleet.views import HEAVIEST_WEIGHT, SORT_ORDERS
from policies.kube.filters import passing


def sorter_failures(preferences: Sequence[Term], fleet: Fleet) -> Iterator[CycleFailure]:
    """A sorter reads every cluster of the fleet, whatever its weight, its labels and the filters."""
    for term in preferences:
        if term.sorter is None or not fleet.members:
            continue
        path, name = f"{term.path}.propertySorter", term.sorter.name
        unreadable = with_text(name, fleet.members)
        if breaks_scheduler(name) or term.sorter.sort_order not in SORT_ORDERS:
            yield CycleFailure(path, fleet.members)
        elif unreadable:
            yield CycleFailure(path, unreadable, name)


def affinity_scores(
    preferences: Sequence[Term], candidates: Sequence[Member], fleet: Fleet, failures: list[CycleFailure]
) -> dict[str, int]:
    """By cluster name. The sorters must be free of `sorter_failures`. Further errors go to `failures`."""
    scores = dict.fromkeys((member.name for member in candidates), 0)
    for term in preferences:
        if not (term.weight and candidates):
            continue
        if not term.labels_parse or abs(term.weight) > HEAVIEST_WEIGHT:
            failures.append(CycleFailure(term.path, candidates))
            continue
        matching = passing(label_filters(term), candidates)
        if term.sorter:
            for name, share in _shares(term, term.sorter.name, matching, fleet, failures).items():
                descending = term.sorter.sort_order == "Descending"
                scores[name] += _round_as_go((share if descending else 1 - share) * term.weight)
        else:
            for member in matching:
                scores[member.name] += term.weight
    return scores


def _shares(
    term: Term, name: str, members: Sequence[Member], fleet: Fleet, failures: list[CycleFailure]
) -> dict[str, float]:
    """Where each cluster's value lies between the fleet's least and greatest, from 0 to 1."""
    reporting = [member for member in members if name in member.values]
    if not reporting:
        return {}
    least, most = fleet.value_range(name)
    observed = {member.name: member.as_float(name) for member in reporting}
    in_range = isfinite(most - least)
    outside = [member for member in reporting if not (in_range and least <= observed[member.name] <= most)]
    if outside:
        failures.append(CycleFailure(f"{term.path}.propertySorter", outside, name))
    if outside or least == most:
        return {}
    return {cluster: (value - least) / (most - least) for cluster, value in observed.items()}


def _round_as_go(number: float) -> int:
    """Halves go away from zero, where Python's `round` takes the even neighbour."""
    whole = int(number)
    return whole + int(2 * (number - whole))
