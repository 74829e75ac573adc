"""Karpenter's NodeClasses, NodePools and NodeClaims."""

from policies.engine import Family, Object, Policy
from policies.karpenter.dependents import dependents
from policies.karpenter.kinds import AKS_NODE_CLASS, AUTO_NODE_CLASS, EC2_NODE_CLASS, NODE_CLAIM, NODE_POOL
from policies.karpenter.predictor import NodeClaimPredictor
from policies.karpenter.review import AKSReview, ClaimReview, ClassReview, EC2Review, PoolReview
from policies.karpenter.rules import (
    aks,
    bottlerocket,
    budgets,
    deletion,
    drift,
    ec2,
    ec2_kubelet,
    ec2_terms,
    references,
    templates,
    user_data,
)
from policies.karpenter.settings import NodeClassSettings
from policies.karpenter.tables import CLAIMS, CLASS_TABLE_OF, POOLS, NodeLinks, ReadyNetworks
from policies.karpenter.views import AKSNodeClass, EC2NodeClass, NodeClaim, NodePool

_LIFECYCLE_RULES = (drift.CLASS_RULES, deletion.CLASS_RULES, deletion.FINALIZER_RULES)

CLASS_POLICIES = (
    Policy(
        kinds=[AKS_NODE_CLASS],
        view=AKSNodeClass,
        review=AKSReview,
        rule_sets=[aks.RULES, *_LIFECYCLE_RULES],
        spare_duplicates=True,
    ),
    Policy(
        kinds=[EC2_NODE_CLASS],
        view=EC2NodeClass,
        review=EC2Review,
        rule_sets=[
            ec2.RULES,
            ec2_terms.RULES,
            ec2_kubelet.RULES,
            user_data.RULES,
            bottlerocket.RULES,
            drift.SELECTOR_RULES,
            *_LIFECYCLE_RULES,
        ],
        spare_duplicates=True,
    ),
)

FAMILY = Family(
    name="nodeclass",
    policies=(
        *CLASS_POLICIES,
        Policy(kinds=[AUTO_NODE_CLASS], view=Object, review=ClassReview, rule_sets=[deletion.CLASS_RULES]),
        Policy(
            kinds=[NODE_POOL],
            view=NodePool,
            review=PoolReview,
            rule_sets=[references.RULES, templates.RULES, budgets.RULES, drift.POOL_RULES, deletion.POOL_RULES],
        ),
        Policy(kinds=[NODE_CLAIM], view=NodeClaim, review=ClaimReview, rule_sets=[references.RULES]),
    ),
    tables=(*CLASS_TABLE_OF.values(), POOLS, CLAIMS),
    indexes=(NodeLinks, ReadyNetworks),
    settings=NodeClassSettings,
    predictors=(NodeClaimPredictor,),
    dependents=dependents,
)
