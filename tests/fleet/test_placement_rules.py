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
    in_shop,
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
from tests.fleet.support import cases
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


DENIED = {
    "long name": ("name-length", "metadata.name", placement(name="a" * 64)),
    "unknown type": ("policy-shape", "spec.policy.placementType", placement({"placementType": "pickAll"})),
    "names on PickAll": ("policy-shape", "spec.policy.clusterNames", placement({"clusterNames": ["a"]})),
    "spread on PickAll": ("policy-shape", SPREAD, placement({"topologySpreadConstraints": [{"topologyKey": "zone"}]})),
    "count on PickAll": ("policy-shape", "spec.policy.numberOfClusters", placement({"numberOfClusters": 0})),
    "affinity on PickFixed": ("policy-shape", "spec.policy.affinity", pick_fixed("a", affinity={})),
    "tolerations on PickFixed": (
        "policy-shape",
        "spec.policy.tolerations",
        pick_fixed("a", tolerations=[{"key": "a"}]),
    ),
    "PickN without a count": ("policy-shape", "spec.policy.numberOfClusters", placement({"placementType": "PickN"})),
    "negative count": ("policy-shape", "spec.policy.numberOfClusters", pick_n(-1)),
    "skew of 0": ("policy-shape", f"{SPREAD}[0].maxSkew", spreading(maxSkew=0)),
    "unknown whenUnsatisfiable": (
        "policy-shape",
        f"{SPREAD}[0].whenUnsatisfiable",
        spreading(whenUnsatisfiable="Never"),
    ),
    "preference on PickAll": ("pickall-preference", PREFERRED, placement(affinity(preferred=[prefer({})]))),
    "cluster name in capitals": ("cluster-names", "spec.policy.clusterNames[0]", pick_fixed("East")),
    "long cluster name": ("cluster-names", "spec.policy.clusterNames[0]", pick_fixed("a" * 64)),
    "repeated cluster name": ("cluster-names", "spec.policy.clusterNames[1]", pick_fixed("a", "a")),
    "101 cluster names": ("cluster-names", "spec.policy.clusterNames", pick_fixed(*(f"c{i}" for i in range(101)))),
    "bad label value in a term": (
        "label-selector",
        f"{TERM}.labelSelector.matchLabels[env]",
        requiring(labelled(env="a b")),
    ),
    "bad label value in a preference": (
        "label-selector",
        f"{PREFERENCE}.labelSelector.matchLabels[env]",
        pick_n(1, prefer(labelled(env="-"))),
    ),
    "bad label value in a resource selector": (
        "label-selector",
        f"{SELECTOR}.labelSelector.matchLabels[env]",
        selecting("", **labelled(env="-")),
    ),
    "labels beside a name": ("label-selector", f"{SELECTOR}.labelSelector", selecting("shop", labelSelector={})),
    "sorter in a required term": ("term-shape", f"{TERM}.propertySorter", requiring(sorter())),
    "property selector in a preference": ("term-shape", f"{PREFERENCE}.propertySelector", pick_n(1, prefer(where()))),
    "weight out of range": ("term-shape", f"{PREFERRED}[0].weight", pick_n(1, prefer({}, -101))),
    "unknown sort order": (
        "term-shape",
        f"{PREFERENCE}.propertySorter.sortOrder",
        pick_n(1, prefer(sorter(order="Up"))),
    ),
    "1,001 terms": ("list-too-long", REQUIRED, requiring(*[labelled(env="a b")] * 1001)),
    "11 terms": ("term-shape", f"{REQUIRED}.clusterSelectorTerms", requiring(*[{}] * 11)),
    "no list of terms": (
        "term-shape",
        f"{REQUIRED}.clusterSelectorTerms",
        placement({"affinity": {"clusterAffinity": {REQUIRED_KEY: {}}}}),
    ),
    "no list of expressions": (
        "term-shape",
        f"{TERM}.propertySelector.matchExpressions",
        requiring({"propertySelector": {}}),
    ),
    **{
        f"property name {name!r}": ("property-name", f"{EXPRESSION}.name", named(name))
        for name in ("", "a/", "/a", "a b", "a" * 64, RESOURCES, f"{RESOURCES}cpu", f"{RESOURCES}total-")
    },
    "unknown capacity type": (
        "property-name",
        f"{PREFERENCE}.propertySorter.name",
        pick_n(1, prefer(sorter(f"{RESOURCES}free-cpu"))),
    ),
    "hyphen in a selected resource": (
        "resource-name-hyphen",
        f"{EXPRESSION}.name",
        named(f"{RESOURCES}total-hugepages-2Mi"),
    ),
    "hyphen in a sorted resource": (
        "resource-name-hyphen",
        f"{PREFERENCE}.propertySorter.name",
        pick_n(1, prefer(sorter(f"{RESOURCES}total-a-b"))),
    ),
    "operator in lower case": ("property-operator", f"{EXPRESSION}.operator", requiring(nodes("gt 1"))),
    "no value": ("property-value-count", f"{EXPRESSION}.values", requiring(nodes("Gt"))),
    "two values": ("property-value-count", f"{EXPRESSION}.values", requiring(nodes("Eq 1 2"))),
    "value that is not a quantity": ("property-value", f"{EXPRESSION}.values[0]", requiring(nodes("Gt 8GB"))),
    "empty value": ("property-value", f"{EXPRESSION}.values[0]", requiring(where((NODES, "Gt", "")))),
    **{
        f"{pair[0]} with {pair[1]}": ("property-contradiction", TERM, requiring(nodes(*pair), {}))
        for pair in (("Eq 1", "Eq 2"), ("Eq 1k", "Ne 1e3"), ("Ge 5", "Lt 5"), ("Ge 6", "Le 5"), ("Eq 5", "Gt 5"))
    },
    "two values for one label": ("dead-term", TERM, requiring(DEAD)),
    "Exists with DoesNotExist": ("dead-term", TERM, requiring(labelled(("env", "Exists"), ("env", "DoesNotExist")))),
    "NotIn removes every value": (
        "dead-term",
        TERM,
        requiring(labelled(("env", "In", "a", "b"), ("env", "NotIn", "a"), ("env", "NotIn", "b"))),
    ),
    "Ne removes the only value": ("dead-term", TERM, requiring(nodes("Ge 5", "Le 5", "Ne 5000m"))),
    "bad toleration key": ("toleration", f"{TOLERATION}.key", tolerating({"key": "a b", "operator": "Exists"})),
    "Equal without a key": ("toleration", f"{TOLERATION}.key", tolerating({"value": "a"})),
    "bad toleration value": ("toleration", f"{TOLERATION}.value", tolerating({"key": "a", "value": "a b"})),
    "Exists with a value": (
        "toleration",
        f"{TOLERATION}.value",
        tolerating({"key": "a", "operator": "Exists", "value": "b"}),
    ),
    "unknown toleration operator": ("toleration", f"{TOLERATION}.operator", tolerating({"key": "a", "operator": "In"})),
    "unknown toleration effect": (
        "toleration",
        f"{TOLERATION}.effect",
        tolerating({"key": "a", "effect": "NoExecute"}),
    ),
    "repeated toleration": (
        "toleration",
        "spec.policy.tolerations[1]",
        tolerating({"key": "a"}, {"key": "a", "operator": "Equal"}),
    ),
    "unknown strategy": ("strategy", "spec.strategy.type", placement(strategy={"type": "Recreate"})),
    "rollingUpdate under External": (
        "strategy",
        ROLLING,
        placement(strategy={"type": "External", "rollingUpdate": {"maxUnavailable": 0}}),
    ),
    **{
        f"maxUnavailable {bad!r}": ("strategy", f"{ROLLING}.maxUnavailable", rolling(maxUnavailable=bad))
        for bad in (-1, "0", "101%", "-5%")
    },
    "server-side settings on client-side apply": (
        "strategy",
        "spec.strategy.applyStrategy.serverSideApplyConfig",
        placement(strategy={"applyStrategy": {"serverSideApplyConfig": {}}}),
    ),
    **{
        f"reserved namespace {name}": ("reserved-namespace", f"{SELECTOR}.name", selecting(name))
        for name in ("default", "kube-a", "fleet-a")
    },
}
WARNED = {
    "dead term beside a live one": ("dead-term", TERM, requiring(DEAD, {})),
    "dead preference": ("dead-term", PREFERENCE, pick_n(1, prefer(DEAD))),
    "suffix without a number": ("value-without-number", f"{EXPRESSION}.values[0]", requiring(nodes("Gt Gi"))),
    "selector on a text property": ("property-not-numeric", f"{EXPRESSION}.name", named("k8s.io/k8s-version")),
    "sorter on a text property": (
        "property-not-numeric",
        f"{PREFERENCE}.propertySorter.name",
        pick_n(1, prefer(sorter("k8s.io/k8s-version"))),
    ),
    **{
        f"misspelt {name}": ("property-unknown", f"{EXPRESSION}.name", named(name))
        for name in (
            "kubernetes-fleet.io/node-cuont",
            "kubernetes-fleet.io/Node-Count",
            "resource.kubernetes-fleet.io/total-cpu",
            "kubernetes.azure.com/vm-size/Standard_D4s_v3/count",
        )
    },
    "empty topology key": ("topology-key", f"{SPREAD}[0].topologyKey", spreading(topologyKey="")),
    **{
        f"maxUnavailable {zero}": ("rollout-stalls", f"{ROLLING}.maxUnavailable", rolling(maxUnavailable=zero))
        for zero in (0, "0%")
    },
}
CLEAN = {
    "name of 63 characters": placement(name="a" * 63),
    "empty policy": placement({}),
    "no preferences on PickAll": placement(affinity(preferred=[])),
    "PickFixed without names": pick_fixed(),
    "unusual cluster names": pick_fixed("a.b", "a" * 63),
    "extreme weights": pick_n(0, prefer({}, -100), prefer(sorter(), 100)),
    "lenient spread": spreading(maxSkew=1, whenUnsatisfiable="ScheduleAnyway"),
    "custom property": named("example.com/node-count"),
    "property with several slashes": named("Tier_1/a/b"),
    "property with a long prefix": named(f"{'a' * 63}.{'b' * 63}/c"),
    "count of a VM size": named("kubernetes.azure.com/vm-sizes/Standard_D4s_v3/count"),
    "no expressions": requiring(where()),
    "repeated expression": requiring(nodes("Gt 0", "Gt 0")),
    "narrowest range": requiring(nodes("Gt 1n", "Lt 2n")),
    "bounds that leave one value": requiring(nodes("Ge 5", "Le 5", "Ne 6", "Eq 5")),
    "Ne at the edge of a range": requiring(nodes("Ge 5", "Le 6", "Ne 5")),
    "bounds on different properties": requiring(where((NODES, "Gt", "9"), (f"{RESOURCES}total-cpu", "Lt", "1"))),
    "Exists with NotIn": requiring(labelled(("env", "Exists"), ("env", "NotIn", "a"))),
    "NotIn leaves a value": requiring(
        labelled(("env", "In", "a", "b"), ("env", "NotIn", "a"), ("tier", "DoesNotExist"))
    ),
    "distinct tolerations": tolerating({"operator": "Exists"}, {"key": "a"}, {"key": "a", "effect": "NoSchedule"}),
    "extreme allowances": rolling(maxUnavailable="100%", maxSurge=0),
    "server-side settings": placement(
        strategy={"applyStrategy": {"type": "ServerSideApply", "serverSideApplyConfig": {"force": True}}}
    ),
    "reserved namespace without its contents": selecting("kube-system", selectionScope="NamespaceOnly"),
    "name that starts like default": selecting("default-apps"),
    "Namespace of another group": selecting("default", group="example.com"),
    "reserved name of another kind": selecting("kube-admin", "ClusterRole"),
    "namespaces by label": selecting("", **labelled(env="prod")),
}


@cases("rule, field, document", DENIED)
def test_fault_is_denied_once(rule, field, document):
    assert found(judge(document, complete=False)) == [("deny", f"fleet.{rule}", field)]


@cases("rule, field, document", DENIED)
def test_stored_fault_does_not_block_an_update(rule, field, document):
    assert found(judge(document, old=document, complete=False)) == [("warn", f"fleet.{rule}", field)]


@cases("rule, field, document", WARNED)
def test_doubt_is_a_warning(rule, field, document):
    assert found(judge(document, complete=False)) == [("warn", f"fleet.{rule}", field)]


@cases("document", CLEAN)
def test_near_miss_is_clean(document):
    assert found(judge(document, complete=False)) == []


@pytest.mark.parametrize("version", ["v1", "v1beta1"])
@pytest.mark.parametrize("namespace", [None, "shop"])
def test_both_kinds_are_judged_in_each_version(version, namespace):
    assert judge(placement(affinity([nodes("Gt")]), namespace=namespace, version=version)).denied


EXTERNAL = placement(strategy={"type": "External"})


@cases(
    "old, new, denied_by",
    {
        "no policy to PickN": (placement(), pick_n(1), "type-immutable"),
        "PickFixed to no policy": (pick_fixed("a"), placement(), "type-immutable"),
        "PickAll spelt out": (placement(), placement({"placementType": "PickAll"}), None),
        "toleration removed": (tolerating({"key": "a"}), placement({}), "tolerations-append-only"),
        "toleration narrowed": (
            tolerating({"key": "a"}),
            tolerating({"key": "a", "effect": "NoSchedule"}),
            "tolerations-append-only",
        ),
        "toleration added and moved": (
            tolerating({"key": "a", "operator": "Equal"}),
            tolerating({"key": "b"}, {"key": "a"}),
            None,
        ),
        "bad toleration mended": (tolerating({"key": "a b"}), tolerating({"key": "a"}), None),
        "repeated toleration dropped": (tolerating({"key": "a"}, {"key": "a"}), tolerating({"key": "a"}), None),
        "strategy dropped": (EXTERNAL, placement(), "external-is-final"),
        "External added": (placement(), EXTERNAL, None),
        "contradiction moved": (requiring(nodes("Gt 10", "Lt 5")), requiring({}, nodes("Lt 5", "Ne 1", "Gt 10")), None),
        "bound edited within a contradiction": (
            requiring(nodes("Gt 10", "Lt 5")),
            requiring(nodes("Gt 9", "Lt 5")),
            "property-contradiction",
        ),
        "one of two contradictions mended": (
            requiring(nodes("Gt 10", "Gt 8", "Lt 5")),
            requiring(nodes("Gt 8", "Lt 5")),
            None,
        ),
        "last live term removed": (requiring(DEAD, {}), requiring(DEAD), "dead-term"),
        "bystander removed from a dead term": (
            requiring(labelled(("env", "In", "dev"), ("env", "Exists"), env="prod")),
            requiring(DEAD),
            None,
        ),
        "good name added beside a bad one": (pick_fixed("A"), pick_fixed("b", "A"), None),
        "name repeated once more": (pick_fixed("a", "a"), pick_fixed("a", "a", "a"), "cluster-names"),
        "misplaced count edited": (placement({"numberOfClusters": 1}), placement({"numberOfClusters": 2}), None),
    },
)
def test_update_is_denied_only_for_what_it_adds(old, new, denied_by):
    denials = [rule for severity, rule, _ in found(judge(new, old=old, complete=False)) if severity == "deny"]
    assert denials == ([f"fleet.{denied_by}"] if denied_by else [])


def test_only_emptying_the_names_warns():
    emptied = [("warn", "fleet.fixed-emptied", "spec.policy.clusterNames")]
    assert found(judge(pick_fixed(), old=pick_fixed("a"), complete=False)) == emptied
    assert found(judge(pick_fixed(), old=pick_fixed(), complete=False)) == []
    assert found(judge(pick_fixed("a"), old=pick_fixed("a", "b"), complete=False)) == []


PICK_ALL = {"placementType": "PickAll"}
ADDS_POLICY = [{"op": "add", "path": "/spec/policy", "value": PICK_ALL}]


@cases(
    "document, old, patch",
    {
        "new ClusterResourcePlacement": (placement(), None, ADDS_POLICY),
        "new ResourcePlacement": (placement(namespace="shop"), None, []),
        "written policy": (placement({}), None, []),
        "omitted again": (placement(), placement(PICK_ALL), ADDS_POLICY),
        "omitted where an earlier usher wrote it": (in_shop(placement()), in_shop(placement(PICK_ALL)), ADDS_POLICY),
        "never written": (in_shop(placement()), in_shop(placement()), []),
        "the stored policy holds more": (placement(), placement({**PICK_ALL, **affinity([{}])}), []),
    },
)
def test_default_policy(document, old, patch):
    assert ENGINE.mutate(request_for(document, old), state_with([])).patch == patch


@cases(
    "document",
    {
        name: DENIED[name][2]
        for name in (
            "preference on PickAll",
            "sorter in a required term",
            "property selector in a preference",
            "rollingUpdate under External",
            "server-side settings on client-side apply",
            "repeated toleration",
            "bad toleration key",
            "bad toleration value",
            "Eq 1 with Eq 2",
        )
    }
    | {"impossible name beside a possible one": pick_fixed("a", "East")},
)
def test_what_a_resource_placement_survives_only_warns_there(document):
    ((severity, rule, field),) = found(judge(document, complete=False))
    assert severity == "deny"
    assert found(judge(in_shop(document), complete=False)) == [("warn", rule, field)]


@cases(
    "document",
    {
        name: DENIED[name][2]
        for name in ("repeated cluster name", "cluster name in capitals", "Exists with a value", "names on PickAll")
    }
    | {"contradiction in the only term": requiring(nodes("Eq 1", "Eq 2"))},
)
def test_what_breaks_a_resource_placement_is_denied_there_too(document):
    assert judge(in_shop(document), complete=False).denied


@cases(
    "old, new, verdict",
    {
        "no policy to PickN": (placement(), pick_n(1), "warn"),
        "PickAll to PickN": (placement(PICK_ALL), pick_n(1), "deny"),
        "toleration removed": (tolerating({"key": "a"}), placement({}), "warn"),
        "strategy dropped": (EXTERNAL, placement(), "warn"),
        "strategy emptied": (EXTERNAL, placement(strategy={}), "deny"),
    },
)
def test_edit_of_a_resource_placement(old, new, verdict):
    assert judge(in_shop(new), old=in_shop(old), complete=False).verdict == verdict


@pytest.mark.parametrize("field", ["clusterNames", "topologySpreadConstraints"])
def test_empty_list_of_another_type(field):
    assert found(judge(placement({field: []}), complete=False)) == []
    expected = [("warn", "fleet.policy-shape", f"spec.policy.{field}")]
    assert found(judge(in_shop(placement({field: []})), complete=False)) == expected


@cases(
    "document, rule",
    {
        "sorter under PickAll": (
            placement(affinity(preferred=[prefer(sorter(f"{RESOURCES}total-ephemeral-storage"))])),
            "fleet.pickall-preference",
        ),
        "label selector under PickAll": (
            placement(affinity(preferred=[prefer(labelled(("env", "Is", "prod")))])),
            "fleet.pickall-preference",
        ),
        "allowance under External": (
            placement(strategy={"type": "External", "rollingUpdate": {"maxSurge": "2"}}),
            "fleet.strategy",
        ),
    },
)
def test_fault_inside_an_ignored_field_does_not_deny_a_resource_placement(document, rule):
    assert [finding[:2] for finding in found(judge(in_shop(document), complete=False))] == [("warn", rule)]
    assert judge(document, complete=False).denied
