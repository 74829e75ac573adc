"""Topology spread: PickN takes one cluster at a time, and each pick changes how the next is scored."""

from collections.abc import Sequence

from policies.fleet.members import Member
from policies.fleet.views import SpreadConstraint

_VIOLATION_POINTS = -1000
# Picks times groups of clusters times constraints. This many take about a fifth of a second.
_MOST_STEPS = 250_000

# A cluster's domain under each constraint, or None where it lacks the label.
Domains = tuple[str | None, ...]


class Spread:
    """The picks per domain of one constraint. Clusters that were filtered out still make their domains count."""

    def __init__(self, constraint: SpreadConstraint, fleet: list[Member]) -> None:
        self.constraint = constraint
        key = constraint.topology_key
        self.picks = {member.labels[key]: 0 for member in fleet if key in member.labels}

    def points(self) -> dict[str | None, int]:
        """The topology score of the next pick, for each domain that may take it."""
        points: dict[str | None, int] = {None: 0}
        counts = list(self.picks.values())
        least, most = min(counts, default=0), max(counts, default=0)
        evens_out = counts.count(least) == 1
        for domain, count in self.picks.items():
            change = 1 if count == most else -1 if count == least and evens_out else 0
            if most - least + change <= self.constraint.max_skew:
                points[domain] = -change
            elif not self.constraint.is_strict:
                points[domain] = _VIOLATION_POINTS
        return points


def pick_spread(ranked: list[Member], count: int, spreads: Sequence[Spread]) -> list[Member] | None:
    """Up to `count` of `ranked`, in the order picked, or None if that is too much work. It fills in `spreads`."""
    keys = [spread.constraint.topology_key for spread in spreads]
    # Clusters in the same domains score alike, so only the best of each group competes. It is last in its list.
    groups: dict[Domains, list[int]] = {}
    for rank in reversed(range(len(ranked))):
        groups.setdefault(tuple(map(ranked[rank].labels.get, keys)), []).append(rank)
    breadth = len(groups) * len(spreads) + sum(len(spread.picks) for spread in spreads)
    if min(count, len(ranked)) * breadth > _MOST_STEPS:
        return None
    picked: list[Member] = []
    while len(picked) < count and (domains := _best_group(groups, spreads)) is not None:
        picked.append(ranked[groups[domains].pop()])
        if not groups[domains]:
            del groups[domains]
        for spread, domain in zip(spreads, domains, strict=True):
            if domain is not None:
                spread.picks[domain] += 1
    return picked


def _best_group(groups: dict[Domains, list[int]], spreads: Sequence[Spread]) -> Domains | None:
    tables = [spread.points() for spread in spreads]
    contenders = [
        (sum(map(dict.__getitem__, tables, domains)), -ranks[-1], domains)
        for domains, ranks in groups.items()
        if all(map(dict.__contains__, tables, domains))
    ]
    return max(contenders)[2] if contenders else None
