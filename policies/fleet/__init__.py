"""KubeFleet: placements, overrides, staged updates and member clusters."""

from policies.engine import Family, Policy
from policies.fleet.dependents import dependents
from policies.fleet.kinds import MEMBER_CLUSTER, OVERRIDE_KINDS, PLACEMENT_KINDS, RUN_KINDS, STRATEGY_KINDS
from policies.fleet.predictor import PlacementPredictor
from policies.fleet.review import MemberReview, OverrideReview, PlacementReview, RunReview
from policies.fleet.rules import (
    affinity,
    fit,
    limits,
    members,
    overrides,
    patches,
    policy,
    rollout,
    runs,
    selectors,
    strategies,
)
from policies.fleet.tables import TABLES, BindingsByPlacement, OverridesByTarget
from policies.fleet.views import MemberCluster, Placement, ResourceOverride, StagedRun, StagedStrategy

_PLACEMENT_RULES = (
    limits.PLACEMENT_RULES,
    policy.RULES,
    affinity.RULES,
    selectors.RULES,
    selectors.NAMESPACE_RULES,
    rollout.RULES,
    fit.RULES,
    runs.PLACEMENT_RULES,
)
_OVERRIDE_RULES = (
    limits.OVERRIDE_RULES,
    overrides.RULES,
    overrides.REFERENCE_RULES,
    patches.RULES,
    patches.VARIABLE_RULES,
)

FAMILY = Family(
    name="fleet",
    policies=(
        Policy(kinds=PLACEMENT_KINDS, view=Placement, review=PlacementReview, rule_sets=_PLACEMENT_RULES),
        *(
            Policy(
                kinds=(kind,),
                view=ResourceOverride,
                review=OverrideReview,
                rule_sets=(*_OVERRIDE_RULES, overrides.count_rule(kind)),
            )
            for kind in OVERRIDE_KINDS
        ),
        Policy(
            kinds=(MEMBER_CLUSTER,),
            view=MemberCluster,
            review=MemberReview,
            rule_sets=(limits.MEMBER_RULES, members.RULES, runs.MEMBER_RULES),
        ),
        Policy(kinds=STRATEGY_KINDS, view=StagedStrategy, rule_sets=(limits.STRATEGY_RULES, strategies.RULES)),
        Policy(kinds=RUN_KINDS, view=StagedRun, review=RunReview, rule_sets=(runs.RULES,)),
    ),
    tables=TABLES,
    indexes=(BindingsByPlacement, OverridesByTarget),
    predictors=(PlacementPredictor,),
    dependents=dependents,
)
