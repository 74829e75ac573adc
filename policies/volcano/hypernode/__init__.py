"""The family `hypernode`: Volcano's HyperNodes, and the jobs that are confined to them."""

from policies.engine import Family, Policy
from policies.volcano.hypernode import jobs
from policies.volcano.hypernode.model.topology import HYPERNODE, HYPERNODES, NODES, Topology
from policies.volcano.hypernode.review import HyperNodeReview
from policies.volcano.hypernode.rules import members, tree
from policies.volcano.hypernode.settings import HyperNodeSettings
from policies.volcano.hypernode.views import HyperNode

FAMILY = Family(
    name="hypernode",
    policies=(
        Policy(
            kinds=[HYPERNODE],
            view=HyperNode,
            review=HyperNodeReview,
            rule_sets=[members.RULES, members.VOID_MEMBER_RULES, tree.RULES],
        ),
        *jobs.POLICIES,
    ),
    tables=(NODES, HYPERNODES, *jobs.TABLES),
    indexes=(Topology, *jobs.INDEXES),
    predictors=jobs.PREDICTORS,
    settings=HyperNodeSettings,
)
