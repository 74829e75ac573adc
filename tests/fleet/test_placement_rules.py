"""Rules that need no fleet."""

import pytest

from tests.fleet.builders import (
    EXPRESSION,
    NODES,
    PREFERRED,
    REQUIRED,
    REQUIRED_KEY,
    RESOURCES,
    TERM,
    affinity,
    labelled,
    nodes,
    pick_fixed,
    pick_n,
    placement,
    prefer,
    requiring,
    selector,
    sorter,
    tolerating,
    where,
)
from tests.support import ENGINE, found, judge, request_for, state_with

DEAD = labelled(("env", "In", "dev"), env="prod")
PREFERENCE = f"{PREFERRED}[0].preference"
SPREAD = "spec.policy.topologySpreadConstraints"
ROLLING = "spec.strategy.rollingUpdate"
TOLERATION = "spec.policy.tolerations[0]"
SELECTOR = "spec.resourceSelectors[0]"


def named(name):
    return requiring(where((name, "Gt", "1")))


def rolling(**fields):
    return placement(strategy={"rollingUpdate": fields})


def selecting(*args, **fields):
    return placement(resourceSelectors=[selector(*args, **fields)])


def spreading(**fields):
    return pick_n(1, spread=[{"topologyKey": "zone", **fields}])


DENIED = [
    ("name-length", "metadata.name", placement(name="a" * 64)),
    ("policy-shape", "spec.policy.placementType", placement({"placementType": "pickAll"})),
    ("policy-shape", "spec.policy.clusterNames", placement({"clusterNames": []})),
    ("policy-shape", SPREAD, placement({"topologySpreadConstraints": []})),
    ("policy-shape", "spec.policy.numberOfClusters", placement({"numberOfClusters": 0})),
    ("policy-shape", "spec.policy.affinity", pick_fixed("a", affinity={})),
    ("policy-shape", "spec.policy.tolerations", pick_fixed("a", tolerations=[])),
    ("policy-shape", "spec.policy.numberOfClusters", placement({"placementType": "PickN"})),
    ("policy-shape", "spec.policy.numberOfClusters", pick_n(-1)),
    ("policy-shape", f"{SPREAD}[0].maxSkew", spreading(maxSkew=0)),
    ("policy-shape", f"{SPREAD}[0].whenUnsatisfiable", spreading(whenUnsatisfiable="Never")),
    ("pickall-preference", PREFERRED, placement(affinity(preferred=[prefer({})]))),
    ("cluster-names", "spec.policy.clusterNames[0]", pick_fixed("East")),
    ("cluster-names", "spec.policy.clusterNames[0]", pick_fixed("a" * 64)),
    ("cluster-names", "spec.policy.clusterNames[1]", pick_fixed("a", "a")),
    ("cluster-names", "spec.policy.clusterNames", pick_fixed(*(f"c{i}" for i in range(101)))),
    ("label-selector", f"{TERM}.labelSelector.matchLabels[env]", requiring(labelled(env="a b"))),
    ("label-selector", f"{PREFERENCE}.labelSelector.matchLabels[env]", pick_n(1, prefer(labelled(env="-")))),
    ("label-selector", f"{SELECTOR}.labelSelector.matchLabels[env]", selecting("", **labelled(env="-"))),
    ("label-selector", f"{SELECTOR}.labelSelector", selecting("shop", labelSelector={})),
    ("term-shape", f"{TERM}.propertySorter", requiring(sorter())),
    ("term-shape", f"{PREFERENCE}.propertySelector", pick_n(1, prefer(where()))),
    ("term-shape", f"{PREFERRED}[0].weight", pick_n(1, prefer({}, -101))),
    ("term-shape", f"{PREFERENCE}.propertySorter.sortOrder", pick_n(1, prefer(sorter(order="Up")))),
    ("term-shape", f"{REQUIRED}.clusterSelectorTerms", requiring(*[{}] * 11)),
    (
        "term-shape",
        f"{REQUIRED}.clusterSelectorTerms",
        placement({"affinity": {"clusterAffinity": {REQUIRED_KEY: {}}}}),
    ),
    ("term-shape", f"{TERM}.propertySelector.matchExpressions", requiring({"propertySelector": {}})),
    *(
        ("property-name", f"{EXPRESSION}.name", named(name))
        for name in ("", "a/", "/a", "a b", "a" * 64, RESOURCES, f"{RESOURCES}cpu", f"{RESOURCES}total-")
    ),
    ("property-name", f"{PREFERENCE}.propertySorter.name", pick_n(1, prefer(sorter(f"{RESOURCES}free-cpu")))),
    ("resource-name-hyphen", f"{EXPRESSION}.name", named(f"{RESOURCES}total-hugepages-2Mi")),
    ("resource-name-hyphen", f"{PREFERENCE}.propertySorter.name", pick_n(1, prefer(sorter(f"{RESOURCES}total-a-b")))),
    ("property-operator", f"{EXPRESSION}.operator", requiring(nodes("gt 1"))),
    ("property-value-count", f"{EXPRESSION}.values", requiring(nodes("Gt"))),
    ("property-value-count", f"{EXPRESSION}.values", requiring(nodes("Eq 1 2"))),
    ("property-value", f"{EXPRESSION}.values[0]", requiring(nodes("Gt 8GB"))),
    ("property-value", f"{EXPRESSION}.values[0]", requiring(where((NODES, "Gt", "")))),
    *(
        ("property-contradiction", TERM, requiring(nodes(*pair), {}))
        for pair in (("Eq 1", "Eq 2"), ("Eq 1k", "Ne 1e3"), ("Ge 5", "Lt 5"), ("Ge 6", "Le 5"), ("Eq 5", "Gt 5"))
    ),
    ("dead-term", TERM, requiring(DEAD)),
    ("dead-term", TERM, requiring(labelled(("env", "Exists"), ("env", "DoesNotExist")))),
    ("dead-term", TERM, requiring(labelled(("env", "In", "a", "b"), ("env", "NotIn", "a"), ("env", "NotIn", "b")))),
    ("dead-term", TERM, requiring(nodes("Ge 5", "Le 5", "Ne 5000m"))),
    ("toleration", f"{TOLERATION}.key", tolerating({"key": "a b", "operator": "Exists"})),
    ("toleration", f"{TOLERATION}.key", tolerating({"value": "a"})),
    ("toleration", f"{TOLERATION}.value", tolerating({"key": "a", "value": "a b"})),
    ("toleration", f"{TOLERATION}.value", tolerating({"key": "a", "operator": "Exists", "value": "b"})),
    ("toleration", f"{TOLERATION}.operator", tolerating({"key": "a", "operator": "In"})),
    ("toleration", f"{TOLERATION}.effect", tolerating({"key": "a", "effect": "NoExecute"})),
    ("toleration", "spec.policy.tolerations[1]", tolerating({"key": "a"}, {"key": "a", "operator": "Equal"})),
    ("strategy", "spec.strategy.type", placement(strategy={"type": "Recreate"})),
    ("strategy", ROLLING, placement(strategy={"type": "External", "rollingUpdate": {"maxUnavailable": 0}})),
    *(("strategy", f"{ROLLING}.maxUnavailable", rolling(maxUnavailable=bad)) for bad in (-1, "0", "101%", "-5%")),
    (
        "strategy",
        "spec.strategy.applyStrategy.serverSideApplyConfig",
        placement(strategy={"applyStrategy": {"serverSideApplyConfig": {}}}),
    ),
    *(("reserved-namespace", f"{SELECTOR}.name", selecting(name)) for name in ("default", "kube-a", "fleet-a")),
]
WARNED = [
    ("dead-term", TERM, requiring(DEAD, {})),
    ("dead-term", PREFERENCE, pick_n(1, prefer(DEAD))),
    ("value-without-number", f"{EXPRESSION}.values[0]", requiring(nodes("Gt Gi"))),
    ("property-not-numeric", f"{EXPRESSION}.name", named("k8s.io/k8s-version")),
    ("property-not-numeric", f"{PREFERENCE}.propertySorter.name", pick_n(1, prefer(sorter("k8s.io/k8s-version")))),
    *(
        ("property-unknown", f"{EXPRESSION}.name", named(name))
        for name in (
            "kubernetes-fleet.io/node-cuont",
            "kubernetes-fleet.io/Node-Count",
            "resource.kubernetes-fleet.io/total-cpu",
            "kubernetes.azure.com/vm-size/Standard_D4s_v3/count",
        )
    ),
    ("topology-key", f"{SPREAD}[0].topologyKey", spreading(topologyKey="")),
    *(("rollout-stalls", f"{ROLLING}.maxUnavailable", rolling(maxUnavailable=zero)) for zero in (0, "0%")),
]
CLEAN = [
    placement(name="a" * 63),
    placement({}),
    placement(affinity(preferred=[])),
    pick_fixed(),
    pick_fixed("a.b", "a" * 63),
    pick_n(0, prefer({}, -100), prefer(sorter(), 100)),
    spreading(maxSkew=1, whenUnsatisfiable="ScheduleAnyway"),
    named("example.com/node-count"),
    named("Tier_1/a/b"),
    named(f"{'a' * 63}.{'b' * 63}/c"),
    named("kubernetes.azure.com/vm-sizes/Standard_D4s_v3/count"),
    requiring(where()),
    requiring(nodes("Gt 0", "Gt 0")),
    requiring(nodes("Gt 1n", "Lt 2n")),
    requiring(nodes("Ge 5", "Le 5", "Ne 6", "Eq 5")),
    requiring(nodes("Ge 5", "Le 6", "Ne 5")),
    requiring(where((NODES, "Gt", "9"), (f"{RESOURCES}total-cpu", "Lt", "1"))),
    requiring(labelled(("env", "Exists"), ("env", "NotIn", "a"))),
    requiring(labelled(("env", "In", "a", "b"), ("env", "NotIn", "a"), ("tier", "DoesNotExist"))),
    tolerating({"operator": "Exists"}, {"key": "a"}, {"key": "a", "effect": "NoSchedule"}),
    rolling(maxUnavailable="100%", maxSurge=0),
    placement(strategy={"applyStrategy": {"type": "ServerSideApply", "serverSideApplyConfig": {"force": True}}}),
    selecting("kube-system", selectionScope="NamespaceOnly"),
    selecting("default-apps"),
    selecting("default", group="example.com"),
    selecting("kube-admin", "ClusterRole"),
    selecting("", **labelled(env="prod")),
    placement(namespace="shop", resourceSelectors=[selector("default")]),
]


@pytest.mark.parametrize(("rule", "field", "document"), DENIED)
def test_fault_is_denied_once(rule, field, document):
    assert found(judge(document, complete=False)) == [("deny", f"fleet.{rule}", field)]


@pytest.mark.parametrize(("rule", "field", "document"), DENIED)
def test_stored_fault_does_not_block_an_update(rule, field, document):
    assert found(judge(document, old=document, complete=False)) == [("warn", f"fleet.{rule}", field)]


@pytest.mark.parametrize(("rule", "field", "document"), WARNED)
def test_doubt_is_a_warning(rule, field, document):
    assert found(judge(document, complete=False)) == [("warn", f"fleet.{rule}", field)]


@pytest.mark.parametrize("document", CLEAN)
def test_near_miss_is_clean(document):
    assert found(judge(document, complete=False)) == []


@pytest.mark.parametrize("version", ["v1", "v1beta1"])
@pytest.mark.parametrize("namespace", [None, "shop"])
def test_both_kinds_are_judged_in_each_version(version, namespace):
    assert judge(placement(affinity([nodes("Gt")]), namespace=namespace, version=version)).denied


EXTERNAL = placement(strategy={"type": "External"})


@pytest.mark.parametrize(
    ("old", "new", "denied_by"),
    [
        (placement(), pick_n(1), "type-immutable"),
        (pick_fixed("a"), placement(), "type-immutable"),
        (placement(), placement({"placementType": "PickAll"}), None),
        (tolerating({"key": "a"}), placement({}), "tolerations-append-only"),
        (tolerating({"key": "a"}), tolerating({"key": "a", "effect": "NoSchedule"}), "tolerations-append-only"),
        (tolerating({"key": "a", "operator": "Equal"}), tolerating({"key": "b"}, {"key": "a"}), None),
        (tolerating({"key": "a b"}), tolerating({"key": "a"}), None),
        (tolerating({"key": "a"}, {"key": "a"}), tolerating({"key": "a"}), None),
        (EXTERNAL, placement(), "external-is-final"),
        (placement(), EXTERNAL, None),
        (requiring(nodes("Gt 10", "Lt 5")), requiring({}, nodes("Lt 5", "Ne 1", "Gt 10")), None),
        (requiring(nodes("Gt 10", "Lt 5")), requiring(nodes("Gt 9", "Lt 5")), "property-contradiction"),
        (requiring(nodes("Gt 10", "Gt 8", "Lt 5")), requiring(nodes("Gt 8", "Lt 5")), None),
        (requiring(DEAD, {}), requiring(DEAD), "dead-term"),
        (requiring(labelled(("env", "In", "dev"), ("env", "Exists"), env="prod")), requiring(DEAD), None),
        (pick_fixed("A"), pick_fixed("b", "A"), None),
        (pick_fixed("a", "a"), pick_fixed("a", "a", "a"), "cluster-names"),
        (placement({"numberOfClusters": 1}), placement({"numberOfClusters": 2}), None),
    ],
)
def test_update_is_denied_only_for_what_it_adds(old, new, denied_by):
    denials = [rule for severity, rule, _ in found(judge(new, old=old, complete=False)) if severity == "deny"]
    assert denials == ([f"fleet.{denied_by}"] if denied_by else [])


def test_only_emptying_the_names_warns():
    emptied = [("warn", "fleet.fixed-emptied", "spec.policy.clusterNames")]
    assert found(judge(pick_fixed(), old=pick_fixed("a"), complete=False)) == emptied
    assert found(judge(pick_fixed(), old=pick_fixed(), complete=False)) == []
    assert found(judge(pick_fixed("a"), old=pick_fixed("a", "b"), complete=False)) == []


@pytest.mark.parametrize("namespace", [None, "shop"])
def test_only_a_new_placement_without_a_policy_is_patched(namespace):
    def patch(document, old=None):
        return ENGINE.mutate(request_for(document, old), state_with([])).patch

    bare = placement(namespace=namespace)
    assert patch(bare) == [{"op": "add", "path": "/spec/policy", "value": {"placementType": "PickAll"}}]
    assert patch(bare, old=bare) == []
    assert patch(placement({}, namespace=namespace)) == []
