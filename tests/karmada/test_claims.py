"""Claims and dependencies: each warning, its valid neighbours, and its advice followed."""

from policies.engine import ObjectId
from policies.karmada.predictor import BindingPredictor
from tests import support
from tests.changes import batch_of
from tests.karmada.build import (
    ENGINE,
    WEB,
    admit,
    attached,
    by,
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
ELSEWHERE = "warn dependency-elsewhere spec.propagateDeps"
UNMET = policy({"resourceSelectors": [SETTINGS]}, name="settings", spreadConstraints=[by("cluster", 3, 3)])
SHARING = [*TWO, MOUNTING, deployment(pod=MOUNTING["spec"]["template"]["spec"], name="api"), config_map()]


def carrying(on):
    return selecting(API, name="api", on=on, propagateDeps=True)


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
            [ELSEWHERE],
        ),
        "its own policy fails, so it stays where it is needed": (
            selecting(WEB),
            [*TWO, MOUNTING, UNMET, *running(UNMET, {"a": 0}, config_map())],
            [],
        ),
        "its own policy fails, so it stays elsewhere": (
            selecting(WEB),
            [*TWO, MOUNTING, UNMET, *running(UNMET, {"b": 0}, config_map())],
            [ELSEWHERE],
        ),
        "another workload takes it there": (selecting(WEB), [*SHARING, carrying("a")], []),
        "another workload takes it elsewhere": (selecting(WEB), [*SHARING, carrying("b")], [ELSEWHERE]),
        "another workload takes it where its policy does not": (
            selecting(WEB),
            [*SHARING, carrying("a"), selecting(SETTINGS, name="settings", on="b")],
            [],
        ),
        "the policy that would take it along loses the workload": (
            selecting(WEB),
            [*SHARING, carrying("a"), selecting(API, name="first", priority=1)],
            [LEFT_BEHIND],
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


@table(
    "spec, required_by",
    {
        "it starts to follow": ({"propagateDeps": True}, []),
        "it follows another workload": ({}, attached(config_map(), api="a")["spec"]["requiredBy"]),
    },
)
def test_a_released_dependency_that_follows_a_workload_is_no_orphan(spec, required_by):
    old = selecting(WEB, SETTINGS)
    state = [*TWO, *running(old, {"a": 1}, MOUNTING), *running(old, {"a": 0}, config_map(), requiredBy=required_by)]
    assert findings(admit(selecting(WEB, **spec), state, old)) == []


def test_explain_says_that_a_released_dependency_follows_its_workload():
    bound = attached(config_map(), web="a")
    bound["spec"] |= {"placement": {}, "clusters": [{"name": "a"}]}
    batch = batch_of([*TWO, config_map(uid="b"), bound], engine=ENGINE)
    blocks = BindingPredictor(batch.change).explain(ObjectId("", "ConfigMap", "default", "settings"))
    assert next(blocks) == "No policy holds it. It keeps its clusters, and follows the workloads that need it."


@table("state", {"unclaimed": [*TWO, BASE, deployment()], "claimed": HELD})
@table("kind, can_win", {"namespaced": ("PropagationPolicy", True), "cluster-wide": (CLUSTER_WIDE, False)})
def test_priority_is_advised_only_where_it_can_win(state, kind, can_win):
    engine = engine_with(featureGates={"PropagationPolicyPreemption": True})
    document = selecting(WEB | {"namespace": "default"}, kind=kind, priority=-1)
    (finding,) = judge(document, state, engine).findings
    assert ("priority" in finding.message) == can_win


def test_the_server_lists_a_dependency_that_it_cannot_see_as_not_checked():
    decision = admit(selecting(WEB), [*TWO, MOUNTING, config_map()])
    assert decision.findings == ()
    assert dict(decision.unchecked).keys() == {"karmada.dependency-not-propagated", "karmada.dependency-elsewhere"}
