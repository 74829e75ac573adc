"""KAITO's controller Deployments, and what they mean for NodeClasses and Workspaces."""

from policies.engine import Family, Object, Policy
from policies.kaito import class_rules, cloud_rules, declared_rules, flag_rules, gate_rules, workspaces
from policies.kaito.recognition import MATCH_CONDITION
from policies.kaito.releases import KaitoSettings
from policies.kaito.review import KaitoReview
from policies.kaito.running import CONTROLLERS
from policies.karpenter.aks import ReadyNetworks
from policies.karpenter.classes import CLASS_TABLES
from policies.karpenter.holders import HolderReview, NodeClaim, NodePool
from policies.karpenter.kinds import CLASS_KINDS, NODE_CLAIM, NODE_POOL
from policies.kube.deployments import DEPLOYMENT, Deployment

FAMILY = Family(
    name="kaito",
    policies=(
        Policy(
            kinds=[DEPLOYMENT],
            view=Deployment,
            review=KaitoReview,
            rule_sets=[gate_rules.RULES, flag_rules.RULES, cloud_rules.RULES, declared_rules.RULES],
            match_condition=MATCH_CONDITION,
        ),
        Policy(
            kinds=CLASS_KINDS,
            view=Object,
            review=class_rules.KaitoClassReview,
            rule_sets=[class_rules.CLASS_RULES],
            spare_duplicates=True,
        ),
        Policy(kinds=[NODE_POOL], view=NodePool, review=HolderReview, rule_sets=[class_rules.HOLDER_RULES]),
        Policy(kinds=[NODE_CLAIM], view=NodeClaim, review=HolderReview, rule_sets=[class_rules.HOLDER_RULES]),
        Policy(kinds=[workspaces.WORKSPACE_KIND], view=Object, rule_sets=[workspaces.RULES]),
    ),
    # Declared classes go through the NodeClass rules, which need their tables even when that family is off.
    tables=(CONTROLLERS, *CLASS_TABLES),
    indexes=(ReadyNetworks,),
    settings=KaitoSettings,
)
