"""Which stored policies a change can give other findings."""

from collections.abc import Iterator

from policies.engine import Key, ObjectId
from policies.engine.change import Change
from policies.karmada import kinds, tables
from policies.karmada.events import Events
from policies.karmada.model.dependencies import DEPENDENCY_KINDS
from policies.karmada.views.placement import Affinity

# A policy of any namespace can depend on an object of these kinds.
_CLUSTER_WIDE = (kinds.CLUSTER_POLICY, kinds.CLUSTER_OVERRIDE_POLICY, kinds.PRIORITY_CLASS)


def dependents(change: Change) -> Iterator[ObjectId]:
    state = change.state
    policies = {**state.rows(tables.POLICIES), **state.rows(tables.CLUSTER_POLICIES)}
    overrides = {**state.rows(tables.OVERRIDES), **state.rows(tables.CLUSTER_OVERRIDES)}
    if not (policies or overrides):
        return
    events = Events(change)
    # All policies of these namespaces count. The empty one stands for the cluster-wide policies.
    namespaces = {write.id.namespace for write in change.writes if write.kind != kinds.CLUSTER}
    fleet_comes_or_goes = bool(change.before(tables.MEMBERS)) != bool(change.after(tables.MEMBERS))
    reaches_all = fleet_comes_or_goes or bool(change.writes_of(*_CLUSTER_WIDE))

    altered: set[Key] = set()
    for key, policy in policies.items() if events.clusters else ():
        placement = policy.spec.placement
        affinities = [affinity for _, affinity in placement.affinities()]
        if events.alters_placement(placement) or _names_a_newcomer_or_leaver(events, affinities):
            altered.add(key)
            # Another policy's workload may need what this one places.
            selected = (selector.kind for selector in policy.spec.resource_selectors)
            if policy.spec.propagate_deps or any(kind in DEPENDENCY_KINDS for kind in selected):
                namespaces.add(key[0])
                reaches_all = reaches_all or not key[0]
    for key, override in overrides.items() if events.clusters else ():
        targets = [rule.target_cluster or Affinity() for _, rule in override.spec.rules()]
        if events.alters(events.matching(targets), targets) or _names_a_newcomer_or_leaver(events, targets):
            # Each override works on the result of those before it.
            namespaces.add(key[0])
            reaches_all = reaches_all or not key[0]
    if namespaces:
        namespaces.add("")
    yield from (kinds.policy_id(key) for key in policies if reaches_all or key[0] in namespaces or key in altered)
    yield from (kinds.override_id(key) for key in overrides if reaches_all or key[0] in namespaces)


def _names_a_newcomer_or_leaver(events: Events, affinities: list[Affinity]) -> bool:
    named = (events.clusters.get(name) for affinity in affinities for name in affinity.cluster_names)
    return any(event is not None and (event.old is None or event.new is None) for event in named)
