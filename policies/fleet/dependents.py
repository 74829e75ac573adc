"""The stored objects whose findings a change may alter, so that a plan judges no others."""

from collections.abc import Iterator

from policies.engine import Key, ObjectId, Ref
from policies.engine.change import Change
from policies.fleet.hub import HubBeforeOrAfter, version_of
from policies.fleet.kinds import BINDING_KINDS, MEMBER_CLUSTER, OVERRIDE_KINDS, PLACEMENT_KINDS
from policies.fleet.model.events import Aspect, FleetChange, MemberVersions
from policies.fleet.model.placements import PlacementRow
from policies.fleet.tables import MEMBERS, OVERRIDES, RUNS, TABLES
from policies.fleet.views import PICK_FIXED
from policies.kube.namespaces import NAMESPACE

# Most placements find enough clusters among the first few, so the fleet is searched in pieces of this size.
_PIECE = 64


def dependents(change: Change) -> Iterator[ObjectId]:
    before, after = HubBeforeOrAfter(change, after=False), HubBeforeOrAfter(change, after=True)
    yield from _placements(change, before, after)
    yield from _overrides(change, after)
    if change.writes_of(*(table.kind for table in TABLES)):
        for kind, table in RUNS.items():
            yield from (Ref(kind, key).id for key, run in after.rows(table).items() if not run.initialized)


def _placements(change: Change, before: HubBeforeOrAfter, after: HubBeforeOrAfter) -> Iterator[ObjectId]:
    clusters = _fleet_change(change, before, after)
    written_kinds = {(write.id.group, write.id.kind) for write in change.writes}
    for key, placement in after.placements():
        kinds = [(selector.group, selector.kind) for selector in placement.spec.resource_selectors]
        # An object of another kind matters only where two selectors could both reach it.
        watched = {kind for kind in kinds if kind == (NAMESPACE.group, NAMESPACE.name) or kinds.count(kind) > 1}
        if (
            key in after.rebound
            or not watched.isdisjoint(written_kinds)
            or _may_fit_otherwise(key, placement, clusters, after)
        ):
            yield PLACEMENT_KINDS.ref(key).id


def _fleet_change(change: Change, before: HubBeforeOrAfter, after: HubBeforeOrAfter) -> FleetChange:
    changed: dict[str, MemberVersions] = {each.key[1]: (each.old, each.new) for each in change.rows(MEMBERS)}
    if changed and before.time != after.time:
        # A new heartbeat moves the clock, which can make other clusters stale.
        for member in after.fleet.members:
            if before.fleet.eligible([member]) != after.fleet.eligible([member]):
                changed.setdefault(member.name, (member, member))
    return FleetChange(before.fleet, after.fleet, changed)


def _may_fit_otherwise(key: Key, placement: PlacementRow, clusters: FleetChange, hub: HubBeforeOrAfter) -> bool:
    """Whether a rule of `rules/fit.py` may find something else on the changed fleet."""
    policy, changed = placement.spec.policy, clusters.changed
    if not changed:
        return False
    if not (clusters.before and clusters.after):
        return True
    if policy.type == PICK_FIXED:
        return not changed.keys().isdisjoint(policy.cluster_names or ())
    scheduler = hub.scheduler(placement.spec, key[0])
    aspects = {aspect for _, aspect in clusters.differences(scheduler.parsed, hub.budget)}
    if not aspects and not clusters.coming_or_going:
        return False
    if not aspects.isdisjoint((Aspect.FAILS_THE_CYCLE, Aspect.REPORTS_PROPERTY)):
        return True
    unchanged = clusters.unchanged
    constraints = scheduler.parsed.constraints
    if not all(any(each.topology_key in member.labels for member in unchanged) for each in constraints):
        return True
    # No finding changes if the other clusters are enough: one that passes, and as many as the count lacks.
    needed, count = 1, policy.number_of_clusters or 0
    recorded = hub.recorded_schedule(key, placement) if count else None
    kept = recorded.picks.keys() if recorded else ()
    if sum(name in clusters.before.staying and name in clusters.after.staying for name in kept) < count:
        if any(each.is_strict for each in constraints):
            return True
        needed = count
    for start in range(0, len(unchanged), _PIECE):
        needed -= len(scheduler.passing(unchanged[start : start + _PIECE], []))
        if needed <= 0:
            return False
    return True


def _overrides(change: Change, hub: HubBeforeOrAfter) -> Iterator[ObjectId]:
    if not any(hub.rows(table) for table in OVERRIDES.values()):
        return
    if change.writes_of(MEMBER_CLUSTER, NAMESPACE, *PLACEMENT_KINDS, *BINDING_KINDS, *OVERRIDE_KINDS):
        for kind, table in OVERRIDES.items():
            yield from (Ref(kind, key).id for key in hub.rows(table))
        return
    for write in change.writes:
        for document in filter(None, (write.old, write.new)):
            yield from (ref.id for ref in hub.override_refs(write.id, version_of(document)))
