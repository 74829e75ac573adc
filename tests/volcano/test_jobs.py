"""Tier limits of Jobs and PodGroups, and the fit test."""

import random
from collections import Counter

import pytest

from policies.engine import Grid, Ref
from policies.engine.budget import ADMISSION_STEPS, Budget
from policies.engine.manifest import Manifest
from policies.engine.phrasing import describe_effect
from policies.volcano.hypernode.kinds import NODE
from tests.changes import moves, plan_of
from tests.support import ENGINE, engine_with, found, judge, request_for, state_with
from tests.volcano.gangs import (
    GPU,
    cluster,
    gpu_node,
    job,
    named_cases,
    partitioned,
    pod_group,
    racks,
    scheduler,
    scheduler_with,
    task,
    within,
)
from tests.volcano.objects import child, hypernode, labelled, node

OWN = "spec.networkTopology"
PARTITIONS = "spec.tasks[0].partitionPolicy.networkTopology"
SUB_GROUP = "spec.subGroupPolicy[0].networkTopology"
TOPOLOGY = "network-topology-aware"
CLUSTER = cluster()
TAINTED = cluster(spec={"taints": [{"key": "repair", "value": "ticket", "effect": "NoExecute"}]})
CORDONED = cluster(spec={"unschedulable": True})
TRAIN = "Job/default/train"


def affinity(*terms):
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": list(terms)}}
    return {"affinity": {"nodeAffinity": required}}


def term(key, operator, *values, of="matchExpressions"):
    return {of: [{"key": key, "operator": operator, "values": list(values)}]}


def pair_with(**pod):
    return job(task(2, pod=pod))


def init(cpu, **fields):
    return {"resources": {"requests": {"cpu": cpu}}, **fields}


def owned(document, api_version):
    return document | {
        "metadata": document["metadata"] | {"ownerReferences": [{"apiVersion": api_version, "kind": "Job"}]}
    }


def predicates(**fields):
    return scheduler_with("gang", TOPOLOGY, {"name": "predicates", **fields})


SIDECAR = init(40, restartPolicy="Always")
WARNED = {
    "hard partitions without a tier": (
        job(task(2, partitionPolicy={"partitionSize": 2, "networkTopology": {}}), tier=None),
        CLUSTER,
        "no-tier-limit",
        PARTITIONS,
    ),
    "unknown tier name": (job(task(9), tier="Rack"), CLUSTER, "unknown-tier-name", f"{OWN}.highestTierName"),
    "unknown tier name of a sub-group": (
        pod_group(tier=None, subGroupPolicy=[{"networkTopology": within("Rack")}]),
        CLUSTER,
        "unknown-tier-name",
        f"{SUB_GROUP}.highestTierName",
    ),
    "no plugin comes first": (job(task(9, {}), tier=0), [*CLUSTER, scheduler_with("gang")], "limit-not-enforced", OWN),
    "too low comes before no requests": (job(task(9, {}), tier=0), CLUSTER, "limit-below-tiers", OWN),
    "sub-group below every tier": (
        pod_group({GPU: 99}, subGroupPolicy=[{"networkTopology": within(0)}]),
        CLUSTER,
        "limit-below-tiers",
        SUB_GROUP,
    ),
    "requests of zero": (job(task(2, {"cpu": 0})), CLUSTER, "limit-without-requests", OWN),
    "only partitions have a limit": (job(partitioned(1, 3), tier=None), CLUSTER, "no-room", PARTITIONS),
    "tasks share the Nodes": (job(task(2), task(1, name="other")), CLUSTER, "no-room", OWN),
    "overhead": (job(task(2, {"cpu": 60}, pod={"overhead": {"cpu": 5}})), CLUSTER, "no-room", OWN),
    "init container after a sidecar": (pair_with(initContainers=[SIDECAR, init(30)]), CLUSTER, "no-room", OWN),
    "too many Pods": (job(task(221, {"cpu": "1m"})), CLUSTER, "no-room", OWN),
    "resource that no Node lists": (job(task(1, {"example.com/fpga": 1})), CLUSTER, "no-room", OWN),
    "toleration of another value": (pair_with(tolerations=[{"key": "repair", "value": "x"}]), TAINTED, "no-room", OWN),
    "toleration of another effect": (
        pair_with(tolerations=[{"operator": "Exists", "effect": "NoSchedule"}]),
        TAINTED,
        "no-room",
        OWN,
    ),
    "a RuntimeClass does not lift a cordon": (pair_with(runtimeClassName="gpu"), CORDONED, "no-room", OWN),
    "the taint of a cordon alone": (
        job(task(2)),
        cluster(spec={"taints": [{"key": "node.kubernetes.io/unschedulable", "effect": "NoSchedule"}]}),
        "no-room",
        OWN,
    ),
    "number too small": (pair_with(**affinity(term("gen", "Gt", "4"))), cluster(gen="4"), "no-room", OWN),
    "Nodes excluded by name": (
        pair_with(**affinity(term("metadata.name", "In", "a-1", of="matchFields"))),
        CLUSTER,
        "no-room",
        OWN,
    ),
    "rejected scheduler file": (job(task(3)), [*CLUSTER, scheduler("tiers: 1")], "no-room", OWN),
    "PodGroup in empty racks": (pod_group(), [*racks("a"), gpu_node("z-1")], "no-room", OWN),
    "PodGroup of another kind of Job": (owned(pod_group({GPU: 17}), "batch/v1"), CLUSTER, "no-room", OWN),
}
SILENT = {
    "soft with an unknown name": (job(task(9), networkTopology={"mode": "soft", **within("Rack")}), CLUSTER),
    "finished": (job(task(9), tier="Rack") | {"status": {"state": {"phase": "Aborted"}}}, CLUSTER),
    "PodGroup of a Job": (owned(pod_group({GPU: 99}), "batch.volcano.sh/v1alpha1"), CLUSTER),
    "sub-groups are not sized": (
        pod_group({GPU: 99}, tier=None, subGroupPolicy=[{"networkTopology": within(1)}]),
        CLUSTER,
    ),
    "PodGroup counts cordoned Nodes": (pod_group({GPU: 16}), CORDONED),
    "no Nodes": (job(task(9)), racks("a")),
    "only a shared GPU": (job(task(2, {"volcano.sh/vgpu-number": 1})), CLUSTER),
    "memory of a shared NPU": (job(task(2, {GPU: 1, "huawei.com/Ascend310P-memory": 4096})), CLUSTER),
    "PodGroup with memory of a shared NPU": (pod_group({"huawei.com/Ascend910B3-memory": 4096}), CLUSTER),
    "only Pod-level requests": (job(task(2, {}, pod={"resources": {"requests": {"cpu": 999}}})), CLUSTER),
    "init container before a sidecar": (pair_with(initContainers=[init(30), SIDECAR]), CLUSTER),
    "oversubscribed": (job(task(2, {"cpu": 70})), cluster(annotations={"volcano.sh/oversubscription-cpu": "6000"})),
    "temporary taint": (
        job(task(2)),
        cluster(spec={"taints": [{"key": "node.kubernetes.io/x", "effect": "NoExecute"}]}),
    ),
    "soft taint": (job(task(2)), cluster(spec={"taints": [{"key": "x", "effect": "PreferNoSchedule"}]})),
    "tolerated": (pair_with(tolerations=[{"key": "repair", "value": "ticket"}]), TAINTED),
    "second term": (pair_with(**affinity(term("rack", "In", "z"), term("gen", "Lt", "5"))), cluster(gen="4")),
    "one Node excluded by name": (
        pair_with(**affinity(term("metadata.name", "NotIn", "a-1", of="matchFields"))),
        CLUSTER,
    ),
    "nodeName": (job(task(9, pod={"nodeName": "a-1"})), CLUSTER),
    "default scheduler": (job(task(9, pod={"schedulerName": "default-scheduler"})), CLUSTER),
    "minimum that upstream refuses": (job(task(1), minAvailable=2), CLUSTER),
    "minimum of a task": (job(task(9, minAvailable=2)), CLUSTER),
    "partition limit above the job's": (job(partitioned(2, 1, tier=2)), CLUSTER),
    "partitions across the virtual root": (job(partitioned(2, 2), tier=None), [*racks("a", "b")[:2], *CLUSTER[3:]]),
    "no gang plugin": (job(task(9)), [*CLUSTER, scheduler_with("predicates", TOPOLOGY)]),
    "gang switched off": (
        job(task(9)),
        [*CLUSTER, scheduler_with({"name": "gang", "enableJobReady": False}, TOPOLOGY)],
    ),
    "no predicates plugin": (job(task(2)), [*CORDONED, scheduler_with("gang", TOPOLOGY)]),
    "predicates switched off": (job(task(2)), [*TAINTED, predicates(enablePredicate=False)]),
    "taints switched off": (
        job(task(2)),
        [*TAINTED, predicates(arguments={"predicate.TaintTolerationEnable": "false"})],
    ),
    "a tenant's copy of the file": (job(task(2)), [*CLUSTER, predicates(), scheduler_with(namespace="tenant")]),
    "stored cycle": (
        job(partitioned(1, 2), tier=2),
        [*CLUSTER[3:], hypernode("a", labelled(rack="a")), hypernode("x", child("a"), child("x"), tier=2)],
    ),
}


@pytest.mark.parametrize(("subject", "state", "rule", "field"), named_cases(WARNED))
def test_one_finding(subject, state, rule, field):
    assert found(judge(subject, state)) == [("warn", f"hypernode.{rule}", field)]


@pytest.mark.parametrize(("subject", "state"), named_cases(SILENT))
def test_no_finding(subject, state):
    assert found(judge(subject, state)) == []


def test_without_state_nothing_is_concluded():
    decision = judge(job(task(9), tier="rack"), complete=False)
    assert not decision.findings
    assert "hypernode.no-room" in dict(decision.unchecked)


def test_the_message_names_the_best_candidate_and_its_advice_works():
    state = [*CLUSTER, gpu_node("b-3"), gpu_node("b-4", spec={"unschedulable": True})]
    (finding,) = judge(job(task(4)), state).findings
    assert finding.message == (
        "needs 4 Pods in one rack; of today's Nodes the best, b, has room for 3 (1 Node is cordoned),"
        " so it would stay pending; tier 2 is the lowest that could hold it"
    )
    assert moves(plan_of(state, [job(task(4), tier=2)])) == {TRAIN: ([], ["spine"])}


def test_the_advice_names_the_lowest_limit_for_partitions_and_it_works():
    (finding,) = judge(job(partitioned(1, 3), tier=2), CLUSTER).findings
    assert finding.message.endswith("tier 2 is the lowest limit for its partitions that could hold it")
    assert found(judge(job(partitioned(1, 3, tier=2), tier=2), CLUSTER)) == []


def test_partitions_that_only_the_whole_cluster_holds_are_advised_to_be_soft():
    no_spine = [*CLUSTER[:2], *CLUSTER[3:]]
    (finding,) = judge(job(partitioned(1, 3), tier=None), no_spine).findings
    assert finding.message.endswith("set their mode: soft")
    assert found(judge(job(partitioned(1, 3, networkTopology={"mode": "soft"}), tier=None), no_spine)) == []


def test_more_replicas_leave_the_stored_minimum_as_it_is():
    assert found(judge(job(task(9)), CLUSTER, old=job(task(2)))) == []
    assert judge(job(task(9), minAvailable=9), CLUSTER, old=job(task(2))).findings


def test_the_advice_raises_both_limits_where_one_is_not_enough():
    (finding,) = judge(job(partitioned(1, 3)), CLUSTER).findings
    assert finding.message.endswith(
        "tier 2 is the lowest that could hold it, as the limit of both the Job and its partitions"
    )
    assert found(judge(job(partitioned(1, 3, tier=2), tier=2), CLUSTER)) == []


def test_a_stored_job_is_told_that_a_new_limit_takes_a_new_job():
    (finding,) = judge(job(task(3)), CLUSTER, old=job(task(3))).findings
    assert finding.message.endswith("create the Job again")


MINIMUMS = {
    "another template": (job(task(1, minAvailable=1), minAvailable=1), job(task(16, {GPU: 4})), True),
    "an amount that Volcano respelt": (job(task(1, {GPU: "8"}, minAvailable=1), minAvailable=1), job(task(16)), False),
    "fewer minPartitions": (
        job(partitioned(4, 1, minPartitions=4) | {"minAvailable": 4}, minAvailable=4),
        job(partitioned(4, 1, minPartitions=2)),
        False,
    ),
    "more partitions": (job(partitioned(2, 1) | {"minAvailable": 2}, minAvailable=2), job(partitioned(4, 1)), True),
    "the job's is dropped": (job(task(4, minAvailable=4), minAvailable=4), job(task(4, minAvailable=2)), False),
}


@pytest.mark.parametrize(("old", "new", "is_pending"), named_cases(MINIMUMS))
def test_which_stored_minimums_an_edit_keeps(old, new, is_pending):
    assert found(judge(new, CLUSTER, old=old)) == [("warn", "hypernode.no-room", OWN)] * is_pending


def test_explain_shows_each_candidate_with_its_room():
    (grid,) = judge(job(task(3), tier=2), [*CLUSTER[:-1], gpu_node("b-2", 4)]).explanation
    assert isinstance(grid, Grid)
    assert [(row[0], *row[3:]) for row in grid.rows] == [
        ("spine", "yes", f"needs 3 Pods; has room for 3 (1 Node has too little {GPU} for one Pod)"),
        ("a", "no", "needs 3 Pods; has room for 2"),
        ("b", "no", f"needs 3 Pods; has room for 1 (1 Node has too little {GPU} for one Pod)"),
    ]


def test_a_plan_blames_only_the_nodes_that_matter():
    cordoned, relabelled = gpu_node("a-1", spec={"unschedulable": True}), gpu_node("b-1", team="x")
    (effect,) = plan_of([*CLUSTER, job(task(2))], [cordoned, relabelled]).effects
    assert (effect.lost, [cause.path for cause in effect.causes]) == (("a",), ["Node/a-1"])


@pytest.mark.parametrize(
    "change",
    named_cases(
        {
            "plugin removed": ([scheduler_with("gang", "predicates")],),
            "tier renamed": ([hypernode(name, labelled(rack=name), tierName="row") for name in "ab"],),
            "made soft": ([job(task(2), networkTopology={"mode": "soft"})],),
            "topology removed": ([job(task(2), tier=None)],),
        }
    ),
)
def test_a_plan_says_that_a_limit_is_taken_away(change):
    (effect,) = plan_of([*CLUSTER, predicates(), job(task(2), tier="rack")], change).effects
    assert describe_effect(effect).startswith("no tier limit confines it any more")
    assert effect.causes


@pytest.mark.parametrize(
    ("written", "deleted"),
    named_cases(
        {
            "wrong type": ([scheduler("tiers: 1")], []),
            "unknown action": ([scheduler_with("gang", TOPOLOGY, actions="alocate")], []),
            "no action": ([scheduler_with("gang", TOPOLOGY, actions="")], []),
            "missing comma": ([scheduler_with("gang", TOPOLOGY, actions="enqueue allocate")], []),
            "hierarchy": (
                [scheduler_with("gang", TOPOLOGY, "proportion", {"name": "drf", "enableHierarchy": True})],
                [],
            ),
            "with a new Node": ([scheduler_with("gang", TOPOLOGY, actions="alocate"), gpu_node("a-3")], []),
            "deleted": ([], [scheduler_with("gang")]),
        }
    ),
)
def test_a_scheduler_that_loses_its_file_keeps_its_settings(written, deleted):
    planned = plan_of([*CLUSTER, scheduler_with("gang"), job(task(2))], written, deleted)
    assert (TRAIN in moves(planned), planned.dependents) == (False, ())


@pytest.mark.parametrize(
    ("action", "listed"), named_cases({"vendor's": ("place", []), "listed near miss": ("alocate", ["alocate"])})
)
def test_a_file_with_a_private_action_loads(action, listed):
    engine = engine_with({"families": {"volcano": {"actions": listed}}})
    planned = plan_of([*CLUSTER, predicates(), job(task(2))], [scheduler_with("gang", actions=action)], engine=engine)
    assert moves(planned) == {TRAIN: (["a", "b"], [])}


def test_a_tier_name_on_two_tiers_makes_the_plan_uncertain():
    state = [*CLUSTER, hypernode("core", child("spine"), tier=3, tierName="rack")]
    (effect,) = plan_of(state, [job(task(4), tier="rack")]).effects
    assert effect.doubt


def test_the_answer_follows_node_events():
    state, request = state_with(CLUSTER), request_for(job(task(3)))
    assert ENGINE.validate(request, state).findings
    state.put(Ref(NODE, ("", "a-3")), Manifest(gpu_node("a-3"), ENGINE).text)
    assert not ENGINE.validate(request, state).findings
    state.put(Ref(NODE, ("", "a-3")), Manifest(gpu_node("a-3", spec={"unschedulable": True}), ENGINE).text)
    assert ENGINE.validate(request, state).findings


def test_answers_after_many_events_equal_those_of_a_fresh_state():
    rng, stored = random.Random(2), {each["metadata"]["name"]: each for each in CLUSTER}
    state = state_with(CLUSTER)
    subjects = [job(task(2)), job(partitioned(2, 2), tier=2), job(partitioned(2, 1), tier=None), pod_group({GPU: 20})]
    for _ in range(100):
        name = rng.choice(["a-1", "a-2", "a-3", "b-1", "b-2"])
        stored[name] = gpu_node(name, rng.choice([4, 8, 8]))
        stored[name]["metadata"]["labels"]["rack"] = rng.choice("aabbz")
        if rng.random() < 0.2:
            del stored[name]
        state.put(Ref(NODE, ("", name)), Manifest(stored[name], ENGINE).text if name in stored else None)
        request = request_for(rng.choice(subjects))
        followed, fresh = (
            ENGINE.validate(request, each, details=("explanation",)) for each in (state, state_with(stored.values()))
        )
        assert followed.explanation == fresh.explanation


@pytest.mark.parametrize("capacity", [False, True], ids=["metadata only", "whole Nodes"])
def test_the_server_tests_the_fit_only_on_request_and_never_refuses(capacity):
    engine = engine_with({"families": {"hypernode": {"capacity": capacity}}, "rules": {"hypernode.*": "deny"}})
    state = engine.new_state(watched_only=True)
    for document in CLUSTER:
        Manifest(document, engine).store(state)
    state.complete.update(state.tables)
    decision = engine.validate(request_for(job(task(3)), engine=engine), state)
    assert found(decision) == ([("warn", "hypernode.no-room", OWN)] if capacity else [])
    assert ("hypernode.no-room" in dict(decision.unchecked)) != capacity


def test_a_costly_job_is_left_unchecked_at_admission():
    nodes = [gpu_node(f"a-{i}", host=str(i)) for i in range(300)]
    costly = job(*(task(1, name=f"t{i}", pod=affinity(*[term("host", "In", "z")] * 20)) for i in range(100)))
    request = request_for(costly, budget=Budget(ADMISSION_STEPS))
    decision = ENGINE.validate(request, state_with([*racks("a"), *nodes]), details=())
    assert "hypernode.no-room" in dict(decision.unchecked)


def can_pack(pods, free):
    """Tries every Node for every Pod."""
    if not pods:
        return True
    (size, pool), *rest = pods
    return any(
        can_pack(rest, [*free[:i], (gpus - size, node_pool), *free[i + 1 :]])
        for i, (gpus, node_pool) in enumerate(free)
        if gpus >= size and pool in (None, node_pool)
    )


def test_a_gang_that_can_be_packed_is_never_refused():
    rng, answers = random.Random(1), Counter()
    for _ in range(300):
        free = [(rng.choice([2, 4, 8]), rng.choice("xy")) for _ in range(rng.randint(1, 4))]
        tasks = [(rng.randint(1, 3), rng.randint(1, 5), rng.choice([None, "x"])) for _ in range(rng.randint(1, 2))]
        state = [*racks("a"), *(gpu_node(f"a-{i}", gpus, pool=pool) for i, (gpus, pool) in enumerate(free))]
        subject = job(*(task(n, {GPU: size}, pod=pool and {"nodeSelector": {"pool": pool}}) for n, size, pool in tasks))
        packs = can_pack([(size, pool) for n, size, pool in tasks for _ in range(n)], free)
        is_refused = bool(ENGINE.validate(request_for(subject), state_with(state), details=()).findings)
        assert not (packs and is_refused), (free, tasks)
        # With one task the test is exact.
        assert len(tasks) > 1 or packs != is_refused, (free, tasks)
        answers[is_refused] += 1
    assert min(answers[True], answers[False]) > 50


MODE, TIER = "volcano.sh/network-topology-mode", "volcano.sh/network-topology-highest-tier"
ANNOTATED = {
    "a number": ({TIER: "1"}, CLUSTER, None),
    "soft in capitals": ({MODE: "SOFT", TIER: "rack"}, CLUSTER, None),
    "has a PodGroup": ({MODE: "hard", "scheduling.k8s.io/group-name": "a"}, CLUSTER, None),
    "any other mode is hard": ({MODE: "preferred"}, CLUSTER, MODE),
    "a tier name": ({TIER: "rack"}, CLUSTER, TIER),
    "below every tier": ({TIER: "0"}, CLUSTER, TIER),
    "no plugin": ({TIER: "1"}, [*CLUSTER, scheduler_with("gang")], TIER),
    "no HyperNodes": ({TIER: "0"}, [node("a")], None),
}


@pytest.mark.parametrize(("annotations", "state", "faulty"), named_cases(ANNOTATED))
def test_annotations_of_plain_pods(annotations, state, faulty):
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", "annotations": annotations}}
    workload = {"apiVersion": "apps/v1", "kind": "StatefulSet", "metadata": {"name": "a"}, "spec": {"template": pod}}
    for subject, path in ((pod, ""), (workload, "spec.template.")):
        expected = [("warn", "hypernode.tier-annotation", f"{path}metadata.annotations[{faulty}]")] if faulty else []
        assert found(judge(subject, state)) == expected
