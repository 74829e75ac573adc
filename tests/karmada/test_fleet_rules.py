import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.engine import Ref
from policies.engine.manifest import Manifest
from policies.karmada.tables import DEPLOYMENTS, WorkloadIndex
from policies.kube.deployments import DEPLOYMENT
from tests.karmada.build import (
    AGGREGATED,
    DYNAMIC,
    ENGINE,
    STOCK_MODELS,
    WEB,
    admit,
    binding,
    by,
    cluster,
    deployment,
    expression,
    findings,
    fleet,
    graded,
    judge,
    named,
    policy,
    static,
    table,
    term,
)

TWO = fleet(a=2, b=3)
ANY = {"apiVersion": "apps/v1", "kind": "Deployment"}
SERVICE = {"apiVersion": "v1", "kind": "Service", "name": "web"}
TAINTED = cluster("a", taints=[{"key": "x", "effect": "NoSchedule"}])
GPU_JOB = deployment(requests={"ephemeral-storage": 1})
DISK = cluster("b", summary={"allocatable": {"ephemeral-storage": 9, "pods": 9}})
GRADED_DISK = cluster(
    summary={"allocatable": {"ephemeral-storage": 2, "pods": 9}, "allocatableModelings": [{"grade": 5, "count": 1}]},
    resourceModels=STOCK_MODELS,
)
CLAIM = "propagationpolicy.karmada.io/name"
NO_ROOM = "warn no-room spec.placement"
NO_CLUSTER = "warn no-cluster spec.placement"
OVERFULL = "warn share-exceeds-room spec.placement"
UNMATCHED = "warn no-deployment spec.resourceSelectors[0]"


def selecting(*selectors, kind="PropagationPolicy", **placement):
    return policy({"resourceSelectors": list(selectors)}, kind, **placement)


def everywhere(selector):
    return selecting(selector, kind="ClusterPropagationPolicy")


CASES = {
    "no cluster is known": (policy(clusterAffinity=named("x")), []),
    "unknown name": (
        policy(clusterAffinity=named("a", "x")),
        [*TWO, deployment()],
        "warn unknown-cluster clusterAffinity.clusterNames",
    ),
    "unknown names in weights": (
        policy(clusterAffinity=named("a", "x"), replicaScheduling=static(a=1, x=1, z=1)),
        [*TWO, deployment()],
        "warn unknown-cluster clusterAffinity.clusterNames",
        "warn unknown-cluster replicaScheduling.weightPreference.staticWeightList[2].targetCluster.clusterNames",
    ),
    "unknown exclusion": (policy(clusterAffinity={"exclude": ["x"]}), [*TWO, deployment()]),
    "no such Deployment": (policy(), [*TWO, deployment(namespace="other")], UNMATCHED),
    "name beats labels": (selecting(WEB | {"labelSelector": expression("a", "Exists")}), [*TWO, deployment()]),
    "labels match none": (
        selecting(ANY | {"labelSelector": expression("a", "Exists")}),
        [*TWO, deployment()],
        UNMATCHED,
    ),
    "any namespace": (everywhere(WEB), [*TWO, deployment(namespace="other")]),
    "reserved namespace": (
        everywhere(WEB | {"namespace": "kube-system"}),
        [*TWO, deployment(namespace="kube-system")],
        "warn never-propagated spec.resourceSelectors[0]",
    ),
    "another kind": (selecting(SERVICE), TWO),
    "all tainted": (policy(), [TAINTED, deployment()], NO_CLUSTER),
    "all tainted, nothing selected yet": (policy(), [TAINTED], NO_CLUSTER, UNMATCHED),
    "kind is not served": (selecting(SERVICE | {"kind": "Widget"}), TWO, NO_CLUSTER),
    "another kind is already there": (selecting(SERVICE), [TAINTED, binding({"a": 0}, "web-service")]),
    "another scheduler": (policy({"schedulerName": "other"}), [TAINTED, deployment()]),
    "denied, and not warned about too": (
        policy(clusterAffinity=named("a", exclude=["a"])),
        [*TWO, deployment()],
        "deny all-excluded clusterAffinity",
    ),
    "too few clusters": (
        policy(spreadConstraints=[by("cluster", 3, 3)]),
        [*TWO, deployment()],
        "warn too-few-groups spreadConstraints[0].minGroups",
    ),
    "enough clusters": (policy(spreadConstraints=[by("cluster", 2, 3)]), [*TWO, deployment()]),
    "too few regions": (
        policy(spreadConstraints=[by("cluster", 1, 2), by("region", 2, 2)]),
        [cluster("a", region="r"), cluster("b", region="r"), deployment()],
        "warn too-few-groups spreadConstraints[1].minGroups",
    ),
    "fits exactly": (policy(replicaScheduling=DYNAMIC), [*TWO, deployment(5)]),
    "one too many": (policy(replicaScheduling=AGGREGATED), [*TWO, deployment(6)], NO_ROOM),
    "holds the rest": (policy(replicaScheduling=DYNAMIC), [*TWO, deployment(9), binding({"a": 4})]),
    "holds it elsewhere": (
        policy(replicaScheduling=DYNAMIC, clusterAffinity=named("b")),
        [*TWO, deployment(4), binding({"a": 4})],
        NO_ROOM,
    ),
    "terms do not add up": (
        policy(replicaScheduling=DYNAMIC, clusterAffinities=[term("t", "a"), term("u", "b")]),
        [*TWO, deployment(4)],
        NO_ROOM,
    ),
    "second term fits": (
        policy(replicaScheduling=DYNAMIC, clusterAffinities=[term("t", "a"), term("u", "b")]),
        [*TWO, deployment(3)],
    ),
    "one of several": (
        selecting(ANY, replicaScheduling=DYNAMIC),
        [*TWO, deployment(), deployment(6, name="x")],
        NO_ROOM,
    ),
    "claimed by another": (policy(replicaScheduling=DYNAMIC), [*TWO, deployment(6, annotations={CLAIM: "other"})]),
    "claimed by this one": (
        policy(replicaScheduling=DYNAMIC),
        [*TWO, deployment(6, annotations={CLAIM: "web"})],
        NO_ROOM,
    ),
    "duplicate too large": (policy(), [*TWO, deployment(3)], OVERFULL),
    "duplicate already runs": (policy(), [*TWO, deployment(9), binding({"a": 9, "b": 9})]),
    "share too large": (policy(replicaScheduling=static(a=3, b=1)), [*TWO, deployment(4)], OVERFULL),
    "too large either way": (policy(replicaScheduling={}), [*fleet(a=1, b=1), deployment(3)], OVERFULL),
    "too large only by a tie": (policy(replicaScheduling={}), [*TWO, deployment(5)]),
    "too large in any region": (
        policy(spreadConstraints=[by("cluster", 1, 1), by("region", 1, 1)]),
        [cluster("a", 1, region="r"), cluster("b", 1, region="s"), deployment(2)],
        OVERFULL,
    ),
    "unmodelled": (
        policy(replicaScheduling=DYNAMIC),
        [graded("a", {5: 1}), DISK, GPU_JOB],
        "warn unmodelled-resource spec.placement",
    ),
    "unmodelled, but not eligible": (policy(clusterAffinity=named("b")), [graded("a", {5: 1}), DISK, GPU_JOB]),
    "unmodelled, but running": (policy(replicaScheduling=DYNAMIC), [graded("a", {5: 1}), GPU_JOB, binding({"a": 1})]),
    "unmodelled under Duplicated": (policy(), [GRADED_DISK, GPU_JOB]),
    "only the models hide the room": (
        policy(replicaScheduling=DYNAMIC),
        [GRADED_DISK, GPU_JOB],
        "warn unmodelled-resource spec.placement",
    ),
    "weights miss": (
        policy(replicaScheduling=static(b=1), clusterAffinity=named("a")),
        [*TWO, deployment()],
        "warn weights-match-nothing replicaScheduling.weightPreference",
    ),
    "one weight hits": (policy(replicaScheduling=static(b=1)), [*TWO, deployment()]),
}


@pytest.mark.parametrize("name", CASES)
def test_policy_against_the_fleet(name):
    document, state, *expected = CASES[name]
    assert findings(judge(document, state)) == expected


@table(
    "state, advises_it",
    {
        "the other cluster has room": ([*fleet(a=1, b=9), deployment(4)], True),
        "no cluster has room": ([*fleet(a=1, b=1), deployment(4)], False),
        "the models lack the resource": ([GRADED_DISK, deployment(4, {"ephemeral-storage": 1})], False),
    },
)
def test_dynamic_weights_are_advised_only_where_they_work(state, advises_it):
    (finding,) = judge(policy(replicaScheduling={}), state).findings
    assert ("dynamicWeight" in finding.message) == advises_it
    assert bool(judge(policy(replicaScheduling=DYNAMIC), state).facts["assignment"]) == advises_it


def test_a_misspelt_cluster_gets_the_nearest_name():
    finding, _ = judge(policy(clusterAffinity=named("Europe")), [cluster("europe"), deployment()]).findings
    assert 'did you mean "europe"' in finding.message


def test_nothing_is_concluded_from_incomplete_state():
    decision = judge(policy(clusterAffinity=named("x")), [*TWO, deployment()], complete=False)
    assert (decision.findings, decision.facts, decision.preview) == ((), {}, "")


@pytest.mark.parametrize(
    ("selectors", "has_facts"),
    [([WEB, SERVICE], True), ([WEB, WEB], True), ([ANY], False), ([SERVICE], False)],
    ids=["with a Service", "named twice", "two Deployments", "none"],
)
def test_facts_are_for_one_deployment(selectors, has_facts):
    assert bool(judge(selecting(*selectors), [*TWO, deployment(), deployment(name="x")]).facts) == has_facts


def test_a_malformed_cluster_leaves_the_others_alone():
    broken = cluster("x", labels={"a": 1}, resourceModels=[{"grade": "x", "ranges": [{"min": "?"}]}], taints="none")
    broken["status"]["resourceSummary"] = {"allocatable": {"pods": []}, "allocatableModelings": [None]}
    assert judge(policy(), [*TWO, broken, deployment()]).facts["maxReplicas"] == {"a": 2, "b": 3, "x": 0}


@pytest.mark.parametrize(
    ("document", "state"),
    [
        (selecting(ANY), [*TWO, *(deployment(name=f"d{i}") for i in range(1500))]),
        (selecting(*[ANY] * 3100), [*TWO, *(deployment(name=f"d{i}") for i in range(100))]),
        (
            policy(replicaScheduling=DYNAMIC, clusterAffinities=[term(f"t{i}") for i in range(2000)]),
            [deployment(), *(cluster(f"c{i}", 0) for i in range(100))],
        ),
    ],
    ids=["many objects", "many selectors", "many terms"],
)
def test_work_that_admission_leaves_out_is_listed_as_unchecked(document, state):
    decision = admit(document, state, details=("facts",))
    assert "karmada.no-room" in dict(decision.unchecked)
    assert (decision.findings, decision.facts) == ((), {})


labels = st.dictionaries(st.sampled_from(["name", "namespace"]), st.sampled_from("ab"))
writes = st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from("ab"), st.none() | labels))


@given(writes, st.sampled_from(["", "a"]), st.sampled_from(["", "a"]), labels)
def test_the_index_finds_what_a_scan_finds(history, namespace, name, wanted):
    state = ENGINE.new_state()
    for where, called, written in history:
        text = Manifest(deployment(namespace=where, name=called, labels=written), ENGINE).text
        state.put(Ref(DEPLOYMENT, (where, called)), None if written is None else text)

    def matching(rows):
        found = [row for row in rows if namespace in ("", row.id.key[0]) and name in ("", row.id.key[1])]
        return {row.id.key: row for row in found if wanted.items() <= row.labels.items()}

    candidates = state.index(WorkloadIndex).candidates("Deployment", namespace, name, wanted)
    assert matching(candidates) == matching(state.rows(DEPLOYMENTS).values())


@table(
    "state, is_advised",
    {
        "it fits in one cluster": ([*fleet(a=4, b=4), deployment(4)], True),
        "it does not": ([*fleet(a=3, b=3), deployment(4)], False),
        "the workload is not known": (fleet(a=4, b=4), False),
        "the fleet is not known": ([deployment(4)], False),
    },
)
def test_dividing_by_room_is_advised_for_a_spread_only_if_it_schedules(state, is_advised):
    decision = judge(policy(replicaScheduling={}, spreadConstraints=[by("cluster", 1, 1)]), state)
    (message,) = (each.message for each in decision.findings if "group counts" in each.message)
    assert ("dynamicWeight" in message) == is_advised
