"""What a placement selects. Each fault comes with what its message advises, which must be clean."""

from tests.fleet.builders import READER, WEB, deployment, labelled, member, namespace_object, placement, selector
from tests.fleet.support import cases
from tests.support import found, judge

STATE = [
    member("a"),
    namespace_object("default"),
    namespace_object("shop", team="shop"),
    namespace_object("web", team="web"),
    deployment(labels={"app": "web"}),
]
NARROW = {"selectionScope": "NamespaceWithResourceSelectors"}
ONLY = {"selectionScope": "NamespaceOnly"}
MAPS = selector("", "ConfigMap")
POD = selector("web", "Pod")


def hub_wide(*selectors):
    return placement(resourceSelectors=list(selectors))


def namespaced(*selectors):
    return placement(namespace="shop", resourceSelectors=list(selectors))


BY_TEAM = selector("", **labelled(team="shop"))
FAULTS = {
    "every namespace": ("deny", "reserved-namespace", 0, hub_wide(selector("")), hub_wide(BY_TEAM)),
    "reserved by labels": (
        "warn",
        "reserved-namespace",
        0,
        hub_wide(selector("", **labelled(("team", "NotIn", "web")))),
        hub_wide(BY_TEAM),
    ),
    "one object twice": ("deny", "selector-overlap", 1, hub_wide(READER, READER), hub_wide(READER)),
    "twice among others": ("warn", "selector-overlap", 2, namespaced(WEB, MAPS, WEB), namespaced(WEB, MAPS)),
    "one and then all": ("warn", "selector-overlap", 1, namespaced(selector("a", "ConfigMap"), MAPS), namespaced(MAPS)),
    "namespace by name and label": ("warn", "selector-overlap", 1, hub_wide(selector(), BY_TEAM), hub_wide(BY_TEAM)),
    "known object by name and label": (
        "warn",
        "selector-overlap",
        1,
        namespaced(WEB, {**WEB, "name": "", **labelled(app="web")}),
        namespaced(WEB, {**WEB, "name": "", **labelled(app="api")}),
    ),
    "cluster-scoped kind in a namespace": ("deny", "selector-scope", 0, namespaced(READER), hub_wide(READER)),
    "namespaced kind": ("deny", "selector-scope", 1, hub_wide(selector(), WEB), hub_wide(selector(**NARROW), WEB)),
    "namespaced kind by a skipped name": (
        "deny",
        "selector-scope",
        0,
        hub_wide(selector("default", "ServiceAccount")),
        hub_wide(selector()),
    ),
    "Pod": ("warn", "selector-skipped", 0, namespaced(POD), namespaced(WEB)),
    "Node in a namespace": ("warn", "selector-skipped", 0, namespaced(selector("a", "Node")), namespaced(WEB)),
    "the default account": (
        "warn",
        "selector-skipped",
        0,
        namespaced(selector("default", "ServiceAccount")),
        namespaced(selector("web", "ServiceAccount")),
    ),
    "misspelt namespace": ("warn", "namespace-missing", 0, hub_wide(selector("shpo")), hub_wide(selector("shop"))),
    "misspelt label": ("warn", "namespace-missing", 0, hub_wide(selector("", **labelled(team="x"))), hub_wide(BY_TEAM)),
}


@cases("severity, rule, index, faulty, mended", FAULTS)
def test_fault_is_found_once_and_the_advice_works(severity, rule, index, faulty, mended):
    assert found(judge(faulty, STATE)) == [(severity, f"fleet.{rule}", f"spec.resourceSelectors[{index}]")]
    assert not judge(faulty, STATE, old=faulty).denied
    decision = judge(mended, STATE)
    assert (decision.findings, decision.preview) == ((), "1 of 1 cluster: a")


@cases(
    "document",
    {
        "every namespace without its contents": hub_wide(selector("", **ONLY)),
        "in a reserved namespace": placement(namespace="kube-system"),
        "kind of unknown scope": hub_wide(selector("a", "Widget", group="example.com")),
        "unknown kind in a built-in group": hub_wide(selector("a", "Widget", group="apps")),
        "one name in two versions": namespaced(WEB, {**WEB, "version": "v2"}),
        "envelope": namespaced(selector("a", "ResourceEnvelope", group="placement.kubernetes-fleet.io")),
        "the label that the API server adds": hub_wide(
            selector("", **labelled(("kubernetes.io/metadata.name", "In", "web")))
        ),
    },
)
def test_valid_neighbour_is_clean(document):
    assert found(judge(document, STATE)) == []


def test_missing_namespace_suggests_the_nearest():
    (finding,) = judge(hub_wide(selector("shpo")), STATE).findings
    assert 'did you mean "shop"' in finding.message
