"""Which of the clusters that pass the filters are selected, under a policy's spread constraints."""

from collections.abc import Mapping, Sequence
from heapq import heapify, heapreplace, nlargest, nsmallest

from msgspec import Struct

from policies.engine.text import counted
from policies.karmada.clusters import Member
from policies.karmada.placement import Placement, SpreadConstraint


class Selection(Struct, frozen=True):
    # In the scheduler's order. None where the choice hangs on its scoring of regions.
    names: list[str] | None
    # The replicas that the selected clusters have room for, at worst and at best.
    least_room: int
    most_room: int


class Unmet(Struct, frozen=True):
    reason: str
    # The constraint that wants more groups than there are. None if it could not be met by any fleet.
    constraint: SpreadConstraint | None = None


def select(
    placement: Placement, ranked: Sequence[Member], available: Mapping[str, int], replicas: int
) -> Selection | Unmet:
    names = [member.name for member in ranked]
    if not placement.spread_constraints or placement.ignores_spread:
        return _exactly(names, available)
    by_field = {constraint.field: constraint for constraint in placement.spread_constraints}
    clusters, regions = by_field.get("cluster"), by_field.get("region")
    if clusters is None:
        return Unmet("no spread constraint is on cluster")
    if (regions or clusters).max_groups < max((regions or clusters).least, 1):
        return Unmet("maxGroups is absent or below minGroups")
    if regions:
        return _by_region(regions, clusters, ranked, available)
    if len(names) < clusters.least:
        return Unmet(f"the filters leave {counted(len(names), 'cluster')}", clusters)
    needed = 0 if placement.strategy == "Duplicated" else replicas
    return _exactly(_first_with_room(names, clusters.max_groups, available, needed), available)


def _exactly(names: list[str], available: Mapping[str, int]) -> Selection:
    room = sum(map(available.__getitem__, names))
    return Selection(names, room, room)


def _first_with_room(names: list[str], count: int, available: Mapping[str, int], needed: int) -> list[str]:
    """The first `count`. While they are short of room, each from the last gives way to the roomiest of the rest."""
    chosen = names[:count]
    short = needed - sum(map(available.__getitem__, chosen))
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
    return list(filter(set(chosen).__contains__, names))


def _by_region(
    regions: SpreadConstraint, clusters: SpreadConstraint, ranked: Sequence[Member], available: Mapping[str, int]
) -> Selection | Unmet:
    by_region: dict[str, list[str]] = {}
    for member in ranked:
        by_region.setdefault(member.fields["region"], []).append(member.name)
    groups = list(by_region.values())
    if len(groups) < regions.least:
        return Unmet(f"the filters leave {counted(len(groups), 'region')}", regions)
    sizes = sorted(map(len, groups), reverse=True)
    if (most := sum(sizes[: regions.max_groups])) < clusters.least:
        within = counted(min(regions.max_groups, len(groups)), "region")
        return Unmet(f"the filters leave at most {counted(most, 'cluster')} in {within}", clusters)
    if len(groups) > regions.least and sum(sizes[:-1]) >= clusters.least:
        return _some_regions(groups, regions, clusters, available)
    # No region can be spared, so their scores play no part.
    firsts = {group[0] for group in groups}
    others = [member.name for member in ranked if member.name not in firsts]
    chosen = firsts.union(others[: max(clusters.max_groups - len(firsts), 0)])
    return _exactly([member.name for member in ranked if member.name in chosen], available)


def _some_regions(
    groups: list[list[str]], regions: SpreadConstraint, clusters: SpreadConstraint, available: Mapping[str, int]
) -> Selection:
    """Bounds on the room that hold whichever regions score best."""
    least = sum(nsmallest(regions.least, (available[group[0]] for group in groups)))
    rooms = [nlargest(max(clusters.max_groups, 1), map(available.__getitem__, group)) for group in groups]
    in_best_regions = sum(nlargest(regions.max_groups, map(sum, rooms)))
    count = max(clusters.max_groups, regions.max_groups)
    in_best_clusters = sum(nlargest(count, (room for region in rooms for room in region)))
    return Selection(None, least, min(in_best_regions, in_best_clusters))
