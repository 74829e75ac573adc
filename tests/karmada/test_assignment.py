from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.engine import Ref
from policies.engine.budget import ADMISSION_STEPS, Budget
from policies.engine.manifest import Manifest
from policies.karmada.kinds import CLUSTER
from policies.karmada.model.filters import affinity_filters, matching
from policies.karmada.model.regions import Region, Wanted, choose
from policies.karmada.tables import MEMBERS, FleetIndex
from policies.karmada.views.placement import Affinity, FieldSelector
from policies.kube.filters import passing
from policies.kube.labels import LabelSelector, Requirement
from tests.karmada.build import (
    AGGREGATED,
    DYNAMIC,
    ENGINE,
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
    ids=["1 replica", "3 replicas", "7 replicas", "12 replicas", "all that fit", "one too many"],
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
    ids=["duplicated", "equal weights", "static weights", "the largest weight counts", "no weight matches"],
)
def test_strategies_that_ignore_capacity(scheduling, expected):
    assert assignment(GUIDE, 30, scheduling) == expected


@pytest.mark.parametrize(
    ("uid", "expected"), [("a", {"a": 1}), ("b", {"c": 1}), ("", UNKNOWN)], ids=["even hash", "odd hash", "no UID"]
)
def test_the_uid_breaks_the_last_tie(uid, expected):
    assert assignment(GUIDE, 1, {}, uid) == expected


@pytest.mark.parametrize(("count", "expected"), [(12, {"c00": 3}), (13, UNKNOWN)], ids=["12 clusters", "13 clusters"])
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
    ids=[
        "unchanged",
        "dynamic grows",
        "aggregated grows",
        "dynamic shrinks",
        "aggregated shrinks",
        "its cluster is gone",
        "rebalanced",
        "rebalanced earlier",
        "unreadable time",
        "evicted",
    ],
)
def test_with_a_binding(bound, replicas, scheduling, expected):
    assert assignment([*GUIDE, bound], replicas, scheduling) == expected


def test_terms_are_tried_from_the_one_in_the_binding():
    state = [*GUIDE, binding({"b": 1}, status={"schedulerObservingAffinityName": "second"})]
    assert assignment(state, 1, clusterAffinities=[term("first", "a"), term("second", "b")]) == {"b": 1}


@pytest.mark.parametrize(
    ("replicas", "expected"),
    [(3, {"b": 3}), (9, {"a": 5, "b": 4}), (11, {"a": 6, "b": 4, "c": 1}), (21, {})],
    ids=["the term", "one group", "two groups", "too many"],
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
    ids=[
        "the roomiest",
        "held first",
        "held has room",
        "held gives way",
        "both are needed",
        "too little room",
        "too few clusters",
        "ignored by weights",
        "not ignored by an empty preference",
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
        ((1, 1), (1, 1), {"c": 1}),
        ((1, 1), (3, 3), {}),
        ((3, 3), (1, 3), {}),
    ],
    ids=[
        "one a region",
        "more clusters",
        "every region is needed",
        "the best region",
        "too few clusters",
        "too few regions",
    ],
)
def test_spread_by_region(regions, clusters, expected):
    assert assignment(REGIONS, 1, spreadConstraints=[by("region", *regions), by("cluster", *clusters)]) == expected


@pytest.mark.parametrize(
    ("replicas", "expected"), [(5, ["a", "b", "c"]), (11, ["e"])], ids=["first term", "second term"]
)
def test_a_term_fails_if_the_chosen_regions_lack_room(replicas, expected):
    document = policy(
        replicaScheduling=DYNAMIC,
        spreadConstraints=[by("region", 1, 1), by("cluster", 1, 1)],
        clusterAffinities=[term("first", "a", "b", "c"), term("second", "e")],
    )
    state = [*REGIONS, cluster("e", region="north"), deployment(replicas)]
    assert judge(document, state).facts.get("clusters") == expected


def test_room_never_adds_a_region():
    state = [cluster("a", 6, region="east"), cluster("b", 6, region="west")]
    assert assignment(state, 10, DYNAMIC, spreadConstraints=[by("region", 1, 2), by("cluster", 1, 2)]) == {}


def listing_every_set(regions, wanted):
    """The choice as Karmada makes it."""

    def sufficient(chosen):
        clusters = sum(len(region.clusters) for region in chosen)
        return wanted.least_regions <= len(chosen) <= wanted.most_regions and clusters >= wanted.least_clusters

    def rank(chosen):
        clusters = sum(len(region.clusters) for region in chosen)
        return -sum(region.score for region in chosen), -clusters, [line.index(region) for region in chosen]

    line = sorted(regions, key=lambda region: (len(region.clusters), -region.score, region.name))
    sets = [chosen for size in range(1, len(line) + 1) for chosen in combinations(line, size)]
    candidates = [chosen for chosen in sets if sufficient(chosen) and not sufficient(chosen[:-1])]
    best = sorted(min(candidates, key=rank, default=()), key=lambda region: (-region.score, region.name))
    return next((best[:count] for count in range(len(best) + 1) if sufficient(best[:count])), [])


@given(
    st.lists(st.tuples(st.integers(1, 4), st.integers(0, 3)), max_size=7),
    st.integers(1, 3),
    st.integers(0, 3),
    st.integers(1, 9),
)
def test_regions_are_chosen_as_if_every_set_were_listed(shapes, least, spare, clusters):
    regions = [Region(f"r{i}", ["cluster"] * size, score) for i, (size, score) in enumerate(shapes)]
    wanted = Wanted(least, least + spare, clusters)
    assert choose(regions, wanted, Budget()) == listing_every_set(regions, wanted)


def test_many_regions_fit_the_budget_of_admission():
    regions = [Region(f"r{i}", ["cluster"] * (1 + i % 5), i) for i in range(60)]
    assert len(choose(regions, Wanted(20, 30, 25), Budget(ADMISSION_STEPS))) == 20


requirements = st.builds(
    Requirement,
    st.sampled_from(["region", "zone"]),
    st.sampled_from(["In", "NotIn", "Exists", "DoesNotExist"]),
    st.lists(st.sampled_from("xy"), max_size=2).map(tuple),
)
expressions = st.lists(requirements, max_size=2).map(tuple)
some_names = st.lists(st.sampled_from("abcz"), max_size=2).map(tuple)
affinities = st.builds(
    Affinity,
    expressions.map(lambda each: LabelSelector({}, each)),
    expressions.map(FieldSelector),
    some_names,
    some_names,
)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([None, "", "x", "y"]))), affinities)
def test_the_fleets_indexes_find_what_the_filters_pass(history, affinity):
    state = ENGINE.new_state()
    for name, value in history:
        written = cluster(name, labels={"region": value} if value else {}, region=value, zone=value)
        state.put(Ref(CLUSTER, ("", name)), None if value is None else Manifest(written, ENGINE).text)
    members = sorted(state.rows(MEMBERS).values(), key=lambda member: member.name)
    assert matching(affinity, state.index(FleetIndex).fleet) == passing(affinity_filters(affinity), members)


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
    ids=[
        "any taint",
        "any value",
        "exact",
        "any key",
        "another value",
        "another key",
        "another effect",
        "unknown operator",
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
    ids=[
        "empty",
        "provider In",
        "empty value",
        "provider NotIn",
        "no values",
        "zone In",
        "zone NotIn",
        "zone without values",
        "names and exclude",
    ],
)
def test_affinities(affinity, expected):
    state = [cluster("a", provider="p", zones=["z1", "z2"]), cluster("b", zone="z1"), cluster("c")]
    assert "".join(assignment(state, 1, clusterAffinity=affinity)) == expected
