"""Volcano: its HyperNodes, and the Deployment and ConfigMap of its controller manager."""

from policies.engine import Family, Policy
from policies.volcano import member_rules, tree_rules, workloads
from policies.volcano.hypernode import HyperNode
from policies.volcano.hypernode_review import HyperNodeReview
from policies.volcano.topology import HYPERNODE, HYPERNODES, NODES, Topology

HYPERNODE_FAMILY = Family(
    name="hypernode",
    policies=(
        Policy(
            kinds=[HYPERNODE], view=HyperNode, review=HyperNodeReview, rule_sets=[member_rules.RULES, tree_rules.RULES]
        ),
        Policy(
            kinds=[workloads.JOB, workloads.POD_GROUP],
            view=workloads.Workload,
            review=workloads.WorkloadReview,
            rule_sets=[workloads.RULES],
            at_admission=False,
        ),
    ),
    tables=(NODES, HYPERNODES),
    indexes=(Topology,),
)
FAMILY = Family(name="volcano", policies=())
