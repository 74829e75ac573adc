"""Which edits of a placement the hub notices, after `controllers/placement/controller.go`.

Both sides are compared with the defaults of the schema and of `utils/defaulter/clusterresourceplacement.go`.
"""

from msgspec.structs import replace

from policies.fleet.views import (
    ApplyStrategy,
    DeleteStrategy,
    PlacementPolicy,
    PlacementSpec,
    ReportBackStrategy,
    ResourceSelector,
    RollingUpdate,
    RolloutStrategy,
    ServerSideApplyConfig,
)


def is_new_policy(old: PlacementSpec, new: PlacementSpec, namespaced: bool) -> bool:
    """Whether the scheduler starts afresh. The count plays no part, and the order of every list does."""
    # Only a ClusterResourcePlacement is given a policy when it has none.
    if namespaced and (old.written_policy is None) != (new.written_policy is None):
        return True
    return _policy_without_count(old.policy) != _policy_without_count(new.policy)


def is_new_apply_strategy(old: PlacementSpec, new: PlacementSpec) -> bool:
    return _apply_strategy(old.strategy) != _apply_strategy(new.strategy)


def differs_outside_policy(old: PlacementSpec, new: PlacementSpec) -> bool:
    """Such an edit makes the scheduler run with the same policy. The count belongs here."""
    return _outside_policy(old) != _outside_policy(new)


def defaulted_selectors(spec: PlacementSpec) -> list[ResourceSelector]:
    return [replace(selector, selection_scope=selector.scope) for selector in spec.resource_selectors]


def _policy_without_count(policy: PlacementPolicy) -> PlacementPolicy:
    constraints = [
        replace(constraint, when_unsatisfiable=constraint.when_unsatisfiable or "DoNotSchedule")
        for constraint in policy.topology_spread_constraints or ()
    ]
    return PlacementPolicy(
        placement_type=policy.type,
        cluster_names=policy.cluster_names or (),
        affinity=policy.affinity,
        topology_spread_constraints=tuple(constraints),
        tolerations=tuple(toleration.defaulted() for toleration in policy.tolerations or ()),
    )


def _outside_policy(spec: PlacementSpec) -> tuple[object, ...]:
    strategy = spec.strategy
    rolling = strategy.rolling_update or RollingUpdate()
    report_back = strategy.report_back_strategy or ReportBackStrategy()
    return (
        spec.policy.number_of_clusters,
        defaulted_selectors(spec),
        spec.revision_history_limit,
        spec.status_reporting_scope or "ClusterScopeOnly",
        spec.is_external,
        "25%" if rolling.max_unavailable is None else rolling.max_unavailable,
        "25%" if rolling.max_surge is None else rolling.max_surge,
        60 if rolling.unavailable_period_seconds is None else rolling.unavailable_period_seconds,
        _apply_strategy(strategy),
        (strategy.delete_strategy or DeleteStrategy()).propagation_policy or "Delete",
        report_back.type or "Disabled",
        report_back.destination,
    )


def _apply_strategy(strategy: RolloutStrategy) -> ApplyStrategy:
    written = strategy.apply_strategy or ApplyStrategy()
    return replace(
        written,
        type=written.type or "ClientSideApply",
        server_side_apply_config=written.server_side_apply_config or ServerSideApplyConfig(),
        comparison_option=written.comparison_option or "PartialComparison",
        when_to_apply=written.when_to_apply or "Always",
        when_to_take_over=written.when_to_take_over or "Always",
    )
