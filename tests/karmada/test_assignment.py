from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.karmada.build import (
    AGGREGATED,
    DYNAMIC,
    binding,
    by,
    cluster,
    deployment,
    fields,
    fleet,
    judge,
    named,
    policy,
    static,
    term,
)

GUIDE = fleet(a=6, b=4, c=10)
UNKNOWN = None


def assignment(state, replicas, scheduling=None, uid="", **placement):
    document = policy(replicaScheduling=scheduling, **placement)
    return judge(document, [*state, deployment(replicas, uid=uid)]).facts.get("assignment")


@pytest.mark.parametrize(
    ("replicas", "dynamic", "aggregated"),
    [
        (1, (0, 0, 1), (0, 0, 1)),
        (3, (1, 1, 1), (0, 0, 3)),
        (7, (2, 1, 4), (0, 0, 7)),
        (12, (4, 2, 6), (5, 0, 7)),
        (20, (6, 4, 10), (6, 4, 10)),
        (21, (0, 0, 0), (0, 0, 0)),
    ],
)
def test_divisions_observed_upstream(replicas, dynamic, aggregated):
    for scheduling, shares in ((DYNAMIC, dynamic), (AGGREGATED, aggregated)):
        expected = {name: share for name, share in zip("abc", shares, strict=True) if share}
        assert assignment(GUIDE, replicas, scheduling) == expected


@pytest.mark.parametrize(
    ("scheduling", "expected"),
    [
        (None, {"a": 30, "b": 30, "c": 30}),
        ({}, {"a": 10, "b": 10, "c": 10}),
        (static(a=2, b=1), {"a": 20, "b": 10}),
        (static({"targetCluster": {}, "weight": 1}, a=4), {"a": 20, "b": 5, "c": 5}),
        (static(x=5), {"a": 10, "b": 10, "c": 10}),
    ],
)
def test_strategies_that_ignore_capacity(scheduling, expected):
    assert assignment(GUIDE, 30, scheduling) == expected


@pytest.mark.parametrize(("uid", "expected"), [("a", {"a": 1}), ("b", {"c": 1}), ("", UNKNOWN)])
def test_the_uid_breaks_the_last_tie(uid, expected):
    assert assignment(GUIDE, 1, {}, uid) == expected


@pytest.mark.parametrize(("count", "expected"), [(12, {"c00": 3}), (13, UNKNOWN)])
def test_equal_clusters_keep_their_order_only_in_a_small_fleet(count, expected):
    assert assignment([cluster(f"c{i:02}", 5) for i in range(count)], 3, AGGREGATED) == expected


def rescheduled(at):
    return {"rescheduleTriggeredAt": at, "status": {"lastScheduledTime": "2026-01-02T00:00:00Z"}}


@pytest.mark.parametrize(
    ("bound", "replicas", "scheduling", "expected"),
    [
        (binding({"a": 30, "b": 1}), 31, DYNAMIC, {"a": 30, "b": 1}),
        (binding({"a": 30}), 40, DYNAMIC, {"a": 33, "b": 2, "c": 5}),
        (binding({"b": 2}), 5, AGGREGATED, {"b": 5}),
        (binding({"a": 20, "b": 10}), 3, DYNAMIC, {"a": 2, "b": 1}),
        (binding({"a": 20, "b": 10}), 3, AGGREGATED, {"a": 3}),
        (binding({"gone": 10}), 10, DYNAMIC, {"a": 3, "b": 2, "c": 5}),
        (binding({"b": 5}, **rescheduled("2026-01-03T00:00:00Z")), 5, AGGREGATED, {"c": 5}),
        (binding({"b": 5}, **rescheduled("2026-01-01T00:00:00Z")), 5, AGGREGATED, {"b": 5}),
        (binding({"b": 5}, **rescheduled("soon")), 5, AGGREGATED, {"b": 5}),
        (binding({}, gracefulEvictionTasks=[{"fromCluster": "c"}]), 5, AGGREGATED, {"a": 5}),
    ],
)
def test_with_a_binding(bound, replicas, scheduling, expected):
    assert assignment([*GUIDE, bound], replicas, scheduling) == expected


def test_terms_are_tried_from_the_one_in_the_binding():
    state = [*GUIDE, binding({"b": 1}, status={"schedulerObservingAffinityName": "second"})]
    assert assignment(state, 1, clusterAffinities=[term("first", "a"), term("second", "b")]) == {"b": 1}


@pytest.mark.parametrize(
    ("replicas", "expected"), [(3, {"b": 3}), (9, {"a": 5, "b": 4}), (11, {"a": 6, "b": 4, "c": 1}), (21, {})]
)
def test_overflow_fills_one_tier_after_another(replicas, expected):
    terms = [term("own", "b", overflowAffinities=[term("near", "a", "b"), term("far", "c")])]
    assert assignment(GUIDE, replicas, DYNAMIC, clusterAffinities=terms) == expected


def test_without_replicas_only_an_undemanding_deployment_is_placed():
    assert assignment(GUIDE, 0) == {}
    assert judge(policy(), [*GUIDE, deployment(0, pod={})]).facts["assignment"] == {"a": 0, "b": 0, "c": 0}


@pytest.mark.parametrize(
    ("held", "replicas", "scheduling", "constraint", "expected"),
    [
        ({}, 50, None, by("cluster", 1, 2), {"a": 50, "c": 50}),
        ({"b": 1}, 9, None, by("cluster", 1, 1), {"b": 9}),
        ({"b": 1}, 5, DYNAMIC, by("cluster", 1, 1), {"b": 5}),
        ({"b": 1}, 9, DYNAMIC, by("cluster", 1, 1), {"c": 9}),
        ({"b": 1}, 16, DYNAMIC, by("cluster", 1, 2), {"a": 6, "c": 10}),
        ({}, 17, DYNAMIC, by("cluster", 1, 2), {}),
        ({}, 1, None, by("cluster", 4, 4), {}),
        ({}, 3, {}, by("cluster", 1, 1), {"a": 1, "b": 1, "c": 1}),
        ({}, 11, {"weightPreference": {}}, by("cluster", 1, 1), {}),
    ],
)
def test_spread_by_cluster(held, replicas, scheduling, constraint, expected):
    assert assignment([*GUIDE, binding(held)], replicas, scheduling, spreadConstraints=[constraint]) == expected


REGIONS = [
    cluster("a", 6, region="east"),
    cluster("b", 4, region="west"),
    cluster("c", 10, region="east"),
    cluster("d"),
]


@pytest.mark.parametrize(
    ("regions", "clusters", "expected"),
    [
        ((2, 2), (1, 0), {"b": 1, "c": 1}),
        ((2, 2), (1, 3), {"a": 1, "b": 1, "c": 1}),
        ((1, 2), (3, 3), {"a": 1, "b": 1, "c": 1}),
        ((1, 1), (1, 1), UNKNOWN),
        ((1, 1), (3, 3), {}),
        ((3, 3), (1, 3), {}),
    ],
)
def test_spread_by_region(regions, clusters, expected):
    assert assignment(REGIONS, 1, spreadConstraints=[by("region", *regions), by("cluster", *clusters)]) == expected


@pytest.mark.parametrize(("replicas", "expected"), [(4, ["a", "b", "c"]), (5, UNKNOWN), (11, ["e"])])
def test_no_term_is_named_while_the_choice_of_regions_may_defeat_it(replicas, expected):
    document = policy(
        replicaScheduling=DYNAMIC,
        spreadConstraints=[by("region", 1, 1), by("cluster", 1, 1)],
        clusterAffinities=[term("first", "a", "b", "c"), term("second", "e")],
    )
    state = [*REGIONS, cluster("e", region="north"), deployment(replicas)]
    assert judge(document, state).facts.get("clusters") == expected


@given(
    st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=3), min_size=2, max_size=4),
    st.integers(1, 2),
    st.integers(0, 4),
)
def test_room_is_not_doubted_if_some_choice_of_regions_has_it(regions, count, most):
    def room(chosen):
        ranked = [sorted(region, reverse=True) for region in chosen]
        others = sorted((each for region in ranked for each in region[1:]), reverse=True)
        return sum(region[0] for region in ranked) + sum(others[: max(most - count, 0)])

    state = [cluster(f"c{i}{j}", cpu, region=f"r{i}") for i, cpus in enumerate(regions) for j, cpu in enumerate(cpus)]
    document = policy(replicaScheduling=DYNAMIC, spreadConstraints=[by("region", count, count), by("cluster", 1, most)])
    assert judge(document, [*state, deployment(max(map(room, combinations(regions, count))))]).findings == ()


TAINTED = [cluster("a", taints=[{"key": "team", "value": "ml", "effect": "NoExecute"}])]


@pytest.mark.parametrize(
    ("toleration", "tolerated"),
    [
        ({"operator": "Exists"}, True),
        ({"key": "team", "operator": "Exists", "value": "other"}, True),
        ({"key": "team", "value": "ml", "effect": "NoExecute"}, True),
        ({"operator": "Equal", "value": "ml"}, True),
        ({"key": "team"}, False),
        ({"key": "other", "operator": "Exists"}, False),
        ({"operator": "Exists", "effect": "NoSchedule"}, False),
        ({"key": "team", "operator": "Gt", "value": "ml"}, False),
    ],
)
def test_tolerations(toleration, tolerated):
    assert assignment(TAINTED, 1, clusterTolerations=[toleration]) == ({"a": 1} if tolerated else {})


@pytest.mark.parametrize(
    ("affinity", "expected"),
    [
        ({"labelSelector": {}, "fieldSelector": {}}, "abc"),
        (fields("provider", "In", "p"), "a"),
        (fields("provider", "In", ""), ""),
        (fields("provider", "NotIn", "p"), "bc"),
        (fields("provider", "NotIn"), ""),
        (fields("zone", "In", "z1"), "ab"),
        (fields("zone", "NotIn", "z2"), "bc"),
        (fields("zone", "NotIn"), "abc"),
        (named("a", "B", "c", exclude=["c"]), "a"),
    ],
)
def test_affinities(affinity, expected):
    state = [cluster("a", provider="p", zones=["z1", "z2"]), cluster("b", zone="z1"), cluster("c")]
    assert "".join(assignment(state, 1, clusterAffinity=affinity)) == expected
