"""Topology spread, after `scheduler/framework/plugins/topologyspreadconstraints/`.

With a constraint, PickN takes one cluster at a time, and each pick changes how the next is scored.
"""

from collections.abc import Iterable, Iterator, Sequence

from policies.engine.budget import Budget
from policies.fleet.model.members import Fleet, Member
from policies.fleet.views import SpreadConstraint

_VIOLATION_POINTS = -1000
# What it costs to score one group of clusters, or one domain, under one constraint.
_STEPS_PER_SCORE = 32

# A cluster's domain under each constraint, or None where it lacks the label.
_Domains = tuple[str | None, ...]


class TopologySpread:
    """The picks per domain of one constraint. Clusters that were filtered out still make their domains count."""

    def __init__(self, constraint: SpreadConstraint, fleet: Fleet, placed: Iterable[Member]) -> None:
        self.constraint = constraint
        key = constraint.topology_key
        self.picks = {member.labels[key]: 0 for member in fleet.members if key in member.labels}
        for member in placed:
            self.count(member)

    def count(self, member: Member) -> None:
        domain = member.labels.get(self.constraint.topology_key)
        if domain is not None:
            self.picks[domain] += 1

    def points(self) -> dict[str | None, int]:
        """The topology score of the next pick, for each domain that may take it."""
        points: dict[str | None, int] = {None: 0}
        counts = list(self.picks.values())
        least, most = min(counts, default=0), max(counts, default=0)
        one_is_least = counts.count(least) == 1
        for domain, count in self.picks.items():
            skew_change = 0
            if count == most:
                skew_change = 1
            elif count == least and one_is_least:
                skew_change = -1
            if most - least + skew_change <= self.constraint.max_skew:
                points[domain] = -skew_change
            elif not self.constraint.is_strict:
                points[domain] = _VIOLATION_POINTS
        return points


def spread_picks(
    ranked: Sequence[Member], spreads: Sequence[TopologySpread], budget: Budget
) -> Iterator[tuple[Member, int]]:
    """Each next pick with its topology score, until no cluster may be taken. Each is counted in `spreads`."""
    keys = [spread.constraint.topology_key for spread in spreads]
    # Clusters in the same domains score alike, so only the best of each group competes. It is last in its list.
    groups: dict[_Domains, list[int]] = {}
    for rank in reversed(range(len(ranked))):
        groups.setdefault(tuple(map(ranked[rank].labels.get, keys)), []).append(rank)
    while groups:
        budget.spend(_STEPS_PER_SCORE * sum(len(groups) + len(spread.picks) for spread in spreads))
        tables = [spread.points() for spread in spreads]
        contenders = [
            (sum(table[domain] for table, domain in zip(tables, domains, strict=True)), -ranks[-1], domains)
            for domains, ranks in groups.items()
            if all(domain in table for table, domain in zip(tables, domains, strict=True))
        ]
        if not contenders:
            return
        score, _, best = max(contenders)
        member = ranked[groups[best].pop()]
        if not groups[best]:
            del groups[best]
        for spread in spreads:
            spread.count(member)
        yield member, score
