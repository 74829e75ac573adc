"""KubeFleet: placements, overrides and the taints of member clusters."""

from policies.engine import Family, Policy
from policies.fleet import (
    affinity_rules,
    forecast_rules,
    member_rules,
    override_rules,
    overrides,
    policy_rules,
    rollout_rules,
)
from policies.fleet.kinds import CLUSTER_OVERRIDE, CLUSTER_PLACEMENT, MEMBER_CLUSTER, OVERRIDE, PLACEMENT
from policies.fleet.members import MEMBERS, MemberCluster
from policies.fleet.placement import PlacementReview
from policies.fleet.views import Override, Placement

FAMILY = Family(
    name="fleet",
    policies=(
        Policy(
            kinds=(CLUSTER_PLACEMENT, PLACEMENT),
            view=Placement,
            review=PlacementReview,
            rule_sets=(policy_rules.RULES, affinity_rules.RULES, rollout_rules.RULES, forecast_rules.RULES),
        ),
        *(
            Policy(
                kinds=(kind,),
                view=Override,
                review=overrides.OverrideReview,
                rule_sets=(override_rules.RULES, override_rules.count_rule(kind)),
            )
            for kind in (CLUSTER_OVERRIDE, OVERRIDE)
        ),
        Policy(kinds=(MEMBER_CLUSTER,), view=MemberCluster, rule_sets=(member_rules.RULES,)),
    ),
    tables=(MEMBERS, *overrides.TABLES.values()),
    indexes=(overrides.Holders,),
)
