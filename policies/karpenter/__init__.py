"""Karpenter's NodeClasses, and the NodePools and NodeClaims that refer to them."""

from policies.engine import Family, Policy
from policies.karpenter import aks, deletion, drift, ec2, ec2_kubelet, ec2_terms, ec2_user_data, references, schedules
from policies.karpenter.classes import CLASS_TABLES
from policies.karpenter.holders import HOLDER_TABLES, HolderReview, Holders, NodeClaim, NodePool
from policies.karpenter.kinds import AKS_NODE_CLASS, EC2_NODE_CLASS, NODE_CLAIM, NODE_POOL

CLASS_POLICIES = (
    Policy(
        kinds=[AKS_NODE_CLASS],
        view=aks.AKSNodeClass,
        review=aks.AKSReview,
        rule_sets=[aks.RULES, drift.RULES, deletion.RULES],
        spare_duplicates=True,
    ),
    Policy(
        kinds=[EC2_NODE_CLASS],
        view=ec2.EC2NodeClass,
        review=ec2_terms.TermsReview,
        rule_sets=[ec2.RULES, ec2_terms.RULES, ec2_kubelet.RULES, ec2_user_data.RULES, drift.RULES, deletion.RULES],
        spare_duplicates=True,
    ),
)

FAMILY = Family(
    name="nodeclass",
    policies=(
        *CLASS_POLICIES,
        Policy(kinds=[NODE_POOL], view=NodePool, review=HolderReview, rule_sets=[references.RULES, schedules.RULES]),
        Policy(kinds=[NODE_CLAIM], view=NodeClaim, review=HolderReview, rule_sets=[references.RULES]),
    ),
    tables=(*CLASS_TABLES, *HOLDER_TABLES),
    indexes=(Holders, aks.ReadyNetworks),
)
