"""Claims and dependencies: each warning, its valid neighbours, and its advice followed."""

from tests import support
from tests.changes import batch_of
from tests.karmada.build import (
    ENGINE,
    WEB,
    admit,
    config_map,
    deployment,
    engine_with,
    findings,
    fleet,
    judge,
    named,
    plan,
    policy,
    running,
    table,
)

TWO = fleet(a=9, b=9)
ANY = {"apiVersion": "apps/v1", "kind": "Deployment"}
API = WEB | {"name": "api"}
SETTINGS = {"apiVersion": "v1", "kind": "ConfigMap", "name": "settings"}
CLUSTER_WIDE = "ClusterPropagationPolicy"
KEPT = "warn claimed-elsewhere spec.resourceSelectors[0]"
NEVER = "never-propagated spec.resourceSelectors[0]"


def selecting(*selectors, name="web", kind="PropagationPolicy", on="a", **spec):
    return policy({"resourceSelectors": list(selectors), **spec}, kind, name=name, clusterAffinity=named(*on))


BASE = selecting(ANY, name="base")
HELD = [*TWO, BASE, *running(BASE, {"a": 1})]
ROLE = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole"}


def needing(**pod):
    return deployment(pod=pod)


MOUNTING = needing(volumes=[{"configMap": {"name": "settings"}}])
LEFT_BEHIND = "warn dependency-not-propagated spec.propagateDeps"


@table(
    "document, state, expected",
    {
        "it names a claimed object": (selecting(WEB), HELD, [KEPT]),
        "an equal catch-all": (selecting(ANY, name="another"), HELD, []),
        "a lower catch-all": (selecting(ANY, kind=CLUSTER_WIDE, priority=9), HELD, []),
        "it names an object that another wins": (
            selecting(WEB),
            [*TWO, selecting(ANY, name="base", priority=1), deployment()],
            [KEPT],
        ),
        "it wins an unclaimed object": (selecting(WEB), [*TWO, BASE, deployment()], []),
        "only cluster-scoped kinds": (selecting(ROLE), [], [f"deny {NEVER}"]),
        "a cluster-scoped kind among others": (selecting(ROLE, WEB), [], [f"warn {NEVER}"]),
        "a cluster-scoped kind in a namespace": (
            selecting(ROLE | {"namespace": "default"}, kind=CLUSTER_WIDE),
            [],
            [f"warn {NEVER}"],
        ),
        "a cluster-scoped kind in a cluster-wide policy": (selecting(ROLE, kind=CLUSTER_WIDE), [], []),
        "a system priority class": (
            selecting(
                WEB,
                schedulePriority={
                    "priorityClassSource": "KubePriorityClass",
                    "priorityClassName": "system-node-critical",
                },
            ),
            [],
            [],
        ),
        "a dependency stays behind": (selecting(WEB), [*TWO, MOUNTING, config_map()], [LEFT_BEHIND]),
        "it follows once advised": (selecting(WEB, propagateDeps=True), [*TWO, MOUNTING, config_map()], []),
        "an optional dependency": (
            selecting(WEB),
            [*TWO, needing(volumes=[{"configMap": {"name": "settings", "optional": True}}]), config_map()],
            [],
        ),
        "a projected dependency": (
            selecting(WEB),
            [*TWO, needing(volumes=[{"projected": {"sources": [{"configMap": {"name": "settings"}}]}}]), config_map()],
            [LEFT_BEHIND],
        ),
        "the root certificate": (
            selecting(WEB),
            [*TWO, needing(volumes=[{"configMap": {"name": "kube-root-ca.crt"}}]), config_map("kube-root-ca.crt")],
            [],
        ),
        "another policy sends it to too few clusters": (
            selecting(WEB, on="ab"),
            [*TWO, MOUNTING, config_map(), selecting(SETTINGS, name="settings")],
            ["warn dependency-elsewhere spec.propagateDeps"],
        ),
    },
)
def test_policy_among_others(document, state, expected):
    assert findings(judge(document, state)) == expected


def test_the_scope_of_another_familys_kind_is_known():
    decision = support.judge(selecting({"apiVersion": "karpenter.sh/v1", "kind": "NodePool"}), TWO)
    assert findings(decision) == [f"deny {NEVER}"]


def test_with_the_gate_a_preempting_policy_gets_the_object():
    engine = engine_with(featureGates={"PropagationPolicyPreemption": True})
    decision = judge(selecting(WEB, on="b", preemption="Always", priority=1), HELD, engine)
    assert (decision.findings, decision.facts["assignment"]) == ((), {"b": 1})


def test_without_the_gate_dependencies_do_not_follow():
    engine = engine_with(featureGates={"PropagateDeps": False})
    assert findings(judge(selecting(WEB, propagateDeps=True), [*TWO, MOUNTING, config_map()], engine)) == [LEFT_BEHIND]


@table("apply, delete", {"edited": ([selecting(API, name="base")], []), "deleted": ([], [BASE])})
def test_a_change_that_frees_the_object_gets_no_warning_and_moves_it(apply, delete):
    state, written = [*HELD, deployment(name="api")], [selecting(WEB, on="b"), *apply]
    assert not [
        each for judged in batch_of(state, written, delete, engine=ENGINE).judge() for each in judged.decision.findings
    ]
    moved = {effect.subject.name: list(effect.after.targets) for effect in plan(state, written, delete).effects}
    assert moved["web"] == ["b"]


def test_the_server_knows_other_kinds_by_their_bindings():
    old = selecting(WEB, SETTINGS)
    state = [*TWO, *running(old, {"a": 1}), *running(old, {"a": 0}, config_map())]
    assert findings(admit(selecting(WEB), state, old)) == ["warn released spec.resourceSelectors"]
    assert findings(admit(selecting(SETTINGS, name="second"), [*state, old])) == [KEPT]


def test_the_server_lists_a_dependency_that_it_cannot_see_as_not_checked():
    decision = admit(selecting(WEB), [*TWO, MOUNTING, config_map()])
    assert decision.findings == ()
    assert dict(decision.unchecked).keys() == {"karmada.dependency-not-propagated", "karmada.dependency-elsewhere"}
