"""KAITO's controller Deployments, and what they mean for NodeClasses and Workspaces."""

from policies.engine import Family, Object, Policy
from policies.kaito.dependents import dependents
from policies.kaito.kinds import WORKSPACE_KIND
from policies.kaito.model.recognition import MATCH_CONDITION
from policies.kaito.review import KaitoClassReview, KaitoReview
from policies.kaito.rules import cloud, declared_classes, flags, gates, namespaces, node_classes, workspaces
from policies.kaito.settings import KaitoSettings
from policies.kaito.tables import CONTROLLERS, ControllersByNamespace
from policies.kaito.views import Workspace
from policies.karpenter.kinds import CLASS_KINDS, NODE_CLAIM, NODE_POOL
from policies.karpenter.review import ReferenceReview
from policies.karpenter.tables import CLASS_TABLES, ReadyNetworks
from policies.karpenter.views import NodeClaim, NodePool
from policies.kube.deployments import DEPLOYMENT, Deployment

FAMILY = Family(
    name="kaito",
    policies=(
        Policy(
            kinds=[DEPLOYMENT],
            view=Deployment,
            review=KaitoReview,
            rule_sets=[gates.RULES, flags.RULES, cloud.RULES, declared_classes.RULES, namespaces.RULES],
            match_condition=MATCH_CONDITION,
        ),
        Policy(
            kinds=CLASS_KINDS,
            view=Object,
            review=KaitoClassReview,
            rule_sets=[node_classes.CLASS_RULES],
            spare_duplicates=True,
        ),
        Policy(kinds=[NODE_POOL], view=NodePool, review=ReferenceReview, rule_sets=[node_classes.REFERENCE_RULES]),
        Policy(kinds=[NODE_CLAIM], view=NodeClaim, review=ReferenceReview, rule_sets=[node_classes.REFERENCE_RULES]),
        Policy(kinds=[WORKSPACE_KIND], view=Workspace, rule_sets=[workspaces.RULES]),
    ),
    # Declared classes go through the NodeClass rules, which need their tables even when that family is off.
    tables=(CONTROLLERS, *CLASS_TABLES),
    indexes=(ControllersByNamespace, ReadyNetworks),
    settings=KaitoSettings,
    dependents=dependents,
)
