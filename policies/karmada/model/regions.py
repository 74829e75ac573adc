"""Which regions the scheduler chooses (`scheduler/core/spreadconstraint/select_groups.go`, `group_clusters.go`)."""

from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple

from policies.engine.budget import Budget

_POINTS = 1000
_MOST_BONUS = 100


class Region(NamedTuple):
    name: str
    # In the scheduler's order.
    clusters: list[str]
    score: int


class Wanted(NamedTuple):
    least_regions: int
    most_regions: int
    least_clusters: int

    def is_met_by(self, regions: int, clusters: int) -> bool:
        return regions >= self.least_regions and clusters >= self.least_clusters


def duplicated_score(clusters: Sequence[str], available: Mapping[str, int], held: Container[str], replicas: int) -> int:
    """A region scores by the number of its clusters that have room for all the replicas."""
    roomy = [name for name in clusters if available[name] >= replicas]
    return _POINTS * len(roomy) + _bonus(roomy, held)


def divided_score(
    clusters: Sequence[str], available: Mapping[str, int], held: Container[str], replicas: int, wanted: Wanted
) -> int:
    """A region scores by how much of an equal share of the replicas its leading clusters have room for."""
    share = -(-replicas // wanted.least_regions)
    shortest_run = max(wanted.least_regions, wanted.least_clusters)
    run, room = [], 0
    for name in clusters:
        run.append(name)
        room += available[name]
        if len(run) >= shortest_run and room >= share:
            break
    return _POINTS * min(share, room) + _bonus(run, held)


def _bonus(clusters: Sequence[str], held: Container[str]) -> int:
    return _MOST_BONUS * sum(name in held for name in clusters) // len(clusters) if clusters else 0


def choose(regions: Sequence[Region], wanted: Wanted, budget: Budget) -> list[Region]:
    """The chosen regions, the best first. Empty if no set of them is sufficient."""
    line = sorted(regions, key=lambda region: (len(region.clusters), -region.score, region.name))
    best = sorted((line[i] for i in _best_candidate(line, wanted, budget)), key=lambda each: (-each.score, each.name))
    clusters = 0
    for count, region in enumerate(best, 1):
        clusters += len(region.clusters)
        if wanted.is_met_by(count, clusters):
            return best[:count]
    return []


def _best_candidate(line: Sequence[Region], wanted: Wanted, budget: Budget) -> tuple[int, ...]:
    """The places in the line of the best set that only its last member makes sufficient.

    Karmada lists every such set, and their number grows exponentially. But of two unfinished sets with equally many
    regions and clusters, the better one stays better whatever is added, so keeping only that one gives the same answer.
    """
    # Scores and counts of clusters are negated, so that the smallest entry is the best.
    unfinished: dict[tuple[int, int], tuple[int, tuple[int, ...]]] = {(0, 0): (0, ())}
    candidates = []
    for place, region in enumerate(line):
        budget.spend(30 * len(unfinished))
        for (size, clusters), (penalty, places) in list(unfinished.items()):
            counts = size + 1, clusters + len(region.clusters)
            extended = penalty - region.score, (*places, place)
            if wanted.is_met_by(*counts):
                candidates.append((extended[0], -counts[1], extended[1]))
            elif size + 1 < wanted.most_regions:
                unfinished[counts] = min(extended, unfinished.get(counts, extended))
    return min(candidates)[2] if candidates else ()
