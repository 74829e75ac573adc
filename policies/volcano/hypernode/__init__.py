"""The family `hypernode`: Volcano's HyperNodes, and the jobs that are confined to them."""

from policies.engine import Family, ObjectId, Policy
from policies.engine.change import Change
from policies.volcano.hypernode import jobs
from policies.volcano.hypernode.dependents import dependent_hypernodes
from policies.volcano.hypernode.kinds import HYPERNODE
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.predictor import ReachedNodes
from policies.volcano.hypernode.review import HyperNodeReview
from policies.volcano.hypernode.rules import members, tree
from policies.volcano.hypernode.settings import HyperNodeSettings
from policies.volcano.hypernode.tables import HYPERNODES, NODES
from policies.volcano.hypernode.views import HyperNode


def _dependents(change: Change) -> list[ObjectId]:
    return [*dependent_hypernodes(change), *jobs.dependents(change)]


FAMILY = Family(
    name="hypernode",
    policies=(
        Policy(
            kinds=[HYPERNODE],
            view=HyperNode,
            review=HyperNodeReview,
            rule_sets=[members.RULES, members.VOID_MEMBER_RULES, tree.PARENT_RULES, tree.RULES],
        ),
        *jobs.POLICIES,
    ),
    tables=(NODES, HYPERNODES, *jobs.TABLES),
    indexes=(Topology, *jobs.INDEXES),
    predictors=(ReachedNodes, *jobs.PREDICTORS),
    dependents=_dependents,
    settings=HyperNodeSettings,
)
