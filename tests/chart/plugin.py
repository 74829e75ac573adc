"""A plugin with each shape of declaration that registration has to cope with."""

from policies.engine import Family, Kind, Object, Policy, Rules, Settings, Table
from policies.engine.predictions import CLUSTERS
from policies.engine.predictor import Predictor
from policies.karpenter.kinds import NODE_CLAIM
from policies.kube.deployments import DEPLOYMENT
from policies.volcano.hypernode.kinds import HYPERNODE

NODE = Kind("", "Node", "nodes", ("v1",))
# A kind that usher knows too, in another version.
NODE_POOL = Kind("karpenter.sh", "NodePool", "nodepools", ("v1beta1",))
GADGET = Kind("example.com", "Gadget", "gadgets", ("v1",))
GIZMO = Kind("example.com", "Gizmo", "gizmos", ("v1",))
WIDGET = Kind("example.com", "Widget", "widgets", ("v1",))
SECRETS = {"apiGroups": [""], "apiVersions": ["v1"], "operations": ["CREATE"], "resources": ["secrets"]}


class GadgetSettings(Settings):
    watch_gizmos: bool = False


class GadgetPredictor(Predictor):
    about = CLUSTERS
    guarded = (WIDGET, NODE, DEPLOYMENT)


def _table(kind, **options):
    return Table(kind, Object, lambda _: True, **options)


RULES, MUTATIONS = Rules(), Rules()
RULES.deny("My_Gadgets.rule")(lambda review: ())
MUTATIONS.mutation("My_Gadgets.default")(lambda review: ())

FAMILY = Family(
    name="My_Gadgets",
    policies=[
        Policy(kinds=[DEPLOYMENT, NODE_POOL], view=Object, rule_sets=[RULES]),
        Policy(kinds=[GADGET, HYPERNODE], view=Object, rule_sets=[MUTATIONS]),
        Policy(kinds=[NODE_CLAIM], view=Object, rule_sets=[RULES], match_condition="has(object.metadata.labels)"),
        Policy(kinds=(), view=Object, rule_sets=[RULES], resource_rules=[SECRETS]),
    ],
    tables=[
        _table(GADGET),
        _table(GIZMO, watched=lambda config: config.settings(GadgetSettings).watch_gizmos),
        _table(WIDGET, watched=False),
    ],
    settings=GadgetSettings,
    predictors=[GadgetPredictor],
)
