"""Volcano: its HyperNodes, and the Deployment and ConfigMap of its controller manager."""

from policies.engine import Family, Policy
from policies.kube.deployments import DEPLOYMENT, Deployment
from policies.volcano import discovery, flag_rules, list_rules, manager_review, member_rules, tree_rules, workloads
from policies.volcano.hypernode import HyperNode
from policies.volcano.hypernode_review import HyperNodeReview
from policies.volcano.releases import VolcanoSettings
from policies.volcano.topology import HYPERNODE, HYPERNODES, NODES, Topology

HYPERNODE_FAMILY = Family(
    name="hypernode",
    policies=(
        Policy(
            kinds=[HYPERNODE],
            view=HyperNode,
            review=HyperNodeReview,
            rule_sets=[member_rules.RULES, member_rules.VOID_MEMBER_RULES, tree_rules.RULES],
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

FAMILY = Family(
    name="volcano",
    policies=(
        Policy(
            kinds=[DEPLOYMENT],
            view=Deployment,
            review=manager_review.ManagerReview,
            rule_sets=[flag_rules.RULES, list_rules.RULES],
            match_condition=manager_review.MATCH_CONDITION,
        ),
        Policy(
            kinds=[discovery.CONFIG_MAP],
            view=discovery.ConfigMap,
            review=discovery.DiscoveryReview,
            rule_sets=[discovery.RULES],
            match_condition=discovery.MATCH_CONDITION,
        ),
    ),
    tables=(manager_review.STANDALONE,),
    settings=VolcanoSettings,
)
