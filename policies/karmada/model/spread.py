"""Which of the clusters that pass the filters are selected (`scheduler/core/spreadconstraint/`)."""

from collections.abc import Container, Mapping
from heapq import heapify, heapreplace

from msgspec import Struct

from policies.engine.budget import Budget
from policies.engine.text import counted
from policies.karmada.model import regions
from policies.karmada.model.members import Member
from policies.karmada.views.placement import Placement, SpreadConstraint
from policies.kube.filters import Reason


class SpreadUnmet(Struct, frozen=True):
    reason: Reason
    # The constraint that wants more groups than there are. None if no fleet could meet it.
    constraint: SpreadConstraint | None = None


class Candidates(Struct, frozen=True):
    """The clusters that pass the filters, for one object."""

    # In the scheduler's order.
    names: list[str]
    members: Mapping[str, Member]
    # Room for the object's replicas, counting those that a cluster already holds.
    available: Mapping[str, int]
    held: Container[str]
    replicas: int


def select(placement: Placement, candidates: Candidates, budget: Budget) -> list[str] | SpreadUnmet:
    names = candidates.names
    if not placement.spread_constraints or placement.ignores_spread:
        return names
    by_field = {constraint.field: constraint for constraint in placement.spread_constraints}
    on_clusters, on_regions = by_field.get("cluster"), by_field.get("region")
    if on_clusters is None:
        return SpreadUnmet(Reason.plain("no spread constraint is on cluster"))
    deciding = on_regions or on_clusters
    if deciding.max_groups < deciding.least or deciding.least < 1:
        return SpreadUnmet(Reason.plain("maxGroups is absent or below minGroups"))
    duplicated = placement.strategy == "Duplicated"
    if on_regions:
        return _by_region(on_regions, on_clusters, candidates, duplicated, budget)
    if len(names) < on_clusters.least:
        return SpreadUnmet(Reason.plain(f"the filters leave {counted(len(names), 'cluster')}"), on_clusters)
    needed = 0 if duplicated else candidates.replicas
    return _first_with_room(names, on_clusters.max_groups, candidates.available, needed)


def _first_with_room(names: list[str], count: int, available: Mapping[str, int], needed: int) -> list[str]:
    """The first `count`. While they are short of room, each from the last gives way to the roomiest of the rest."""
    chosen = names[:count]
    short = needed - sum(available[name] for name in chosen)
    if short <= 0 or len(names) <= count:
        return chosen
    rest = [(-available[name], place, name) for place, name in enumerate(names[count:])]
    heapify(rest)
    for i in reversed(range(count)):
        _, place, roomiest = rest[0]
        gain = available[roomiest] - available[chosen[i]]
        if short > 0 and gain > 0:
            heapreplace(rest, (-available[chosen[i]], place, chosen[i]))
            chosen[i] = roomiest
            short -= gain
    return chosen


def _by_region(
    on_regions: SpreadConstraint,
    on_clusters: SpreadConstraint,
    candidates: Candidates,
    duplicated: bool,
    budget: Budget,
) -> list[str] | SpreadUnmet:
    budget.spend(12 * len(candidates.names))
    by_region: dict[str, list[str]] = {}
    for name in candidates.names:
        by_region.setdefault(candidates.members[name].fields["region"], []).append(name)
    if len(by_region) < on_regions.least:
        reason = Reason(f"the filters leave {counted(len(by_region), 'region')}", "the filters leave too few regions")
        return SpreadUnmet(reason, on_regions)
    wanted = regions.Wanted(on_regions.least, on_regions.max_groups, on_clusters.least)

    def score(names: list[str]) -> int:
        if duplicated:
            return regions.duplicated_score(names, candidates.available, candidates.held, candidates.replicas)
        return regions.divided_score(names, candidates.available, candidates.held, candidates.replicas, wanted)

    scored = [regions.Region(region, names, score(names)) for region, names in by_region.items()]
    chosen = regions.choose(scored, wanted, budget)
    if not chosen:
        sizes = sorted(map(len, by_region.values()), reverse=True)[: wanted.most_regions]
        reason = Reason(
            f"the filters leave at most {counted(sum(sizes), 'cluster')} in {counted(len(sizes), 'region')}",
            f"the filters leave too few clusters in {counted(wanted.most_regions, 'region')}",
        )
        return SpreadUnmet(reason, on_clusters)
    firsts = [region.clusters[0] for region in chosen]
    others = {name for region in chosen for name in region.clusters[1:]}
    still_wanted = max(on_clusters.max_groups - len(firsts), 0)
    return firsts + [name for name in candidates.names if name in others][:still_wanted]
