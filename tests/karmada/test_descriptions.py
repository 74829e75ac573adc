import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.engine import Grid
from tests.karmada.build import (
    AGGREGATED,
    DYNAMIC,
    WEB,
    binding,
    by,
    cluster,
    deployment,
    fields,
    fleet,
    graded,
    judge,
    named,
    policy,
    static,
    term,
)

GUIDE = fleet(a=6, b=4, c=10)
REGIONS = [cluster("a", region="east"), cluster("b", region="west")]
ONE_REGION = [by("region", 1, 1), by("cluster", 1, 1)]
SERVICE = {"apiVersion": "v1", "kind": "Service"}


@pytest.mark.parametrize(
    ("document", "state", "expected"),
    [
        (policy(replicaScheduling=AGGREGATED), [*GUIDE, deployment(12)], "2 of 3 clusters: a=5, c=7"),
        (
            policy(replicaScheduling=DYNAMIC),
            [*GUIDE, deployment(21)],
            "0 of 3 clusters; there is room for 20 of 21 replicas",
        ),
        (policy(clusterAffinity=named("a", "b")), GUIDE, "2 of 3 clusters: a, b"),
        (policy({"resourceSelectors": [SERVICE, WEB]}), [cluster(), deployment()], "1 of 1 cluster: a=1"),
        (
            policy(replicaScheduling=static(a=1, b=1)),
            [*GUIDE, deployment(3)],
            "2 of 3 clusters: a=1..2, b=1..2; a tie falls by the Deployment's UID and cannot be predicted",
        ),
        (
            policy(spreadConstraints=ONE_REGION),
            [*REGIONS, deployment()],
            "among 2 of 2 clusters: a, b; which regions score best cannot be predicted",
        ),
        (
            policy({"resourceSelectors": [WEB | {"name": ""}]}),
            [cluster(), deployment(), deployment(2, name="api")],
            "Deployment default/api on 1 of 1 cluster: a=2; Deployment default/web on 1 of 1 cluster: a=1",
        ),
        (
            policy(),
            [cluster(), deployment(annotations={"clusterpropagationpolicy.karmada.io/name": "web"})],
            'Deployment default/web stays with the policy "web"',
        ),
        (policy({"schedulerName": "other"}), GUIDE, 'the scheduler "other" decides, which cannot be predicted'),
    ],
)
def test_preview(document, state, expected):
    assert judge(document, state).preview == expected


@pytest.mark.parametrize(("bound", "change"), [([], "; gains c; loses a"), ([binding({"b": 1})], "; gains c")])
def test_the_preview_of_an_update_names_what_moves(bound, change):
    old, new = policy(clusterAffinity=named("a", "b")), policy(clusterAffinity=named("b", "c"))
    assert judge(new, [*GUIDE, deployment(), *bound], old=old).preview == f"2 of 3 clusters: b=1, c=1{change}"


def test_an_uncertain_move_is_not_stated_as_certain():
    decision = judge(policy(spreadConstraints=ONE_REGION), [*REGIONS, deployment(), binding({"a": 1})], old=policy())
    assert decision.preview.endswith("; may gain b")


def grids(decision):
    return [block.rows for block in decision.explanation if isinstance(block, Grid)]


def test_explain_gives_each_clusters_first_reason():
    prod = {"env": "prod"}
    state = [
        graded("chosen", {2: 1, 3: 6}, labels=prod, region="east"),
        graded("small", {2: 4}, labels=prod, region="east"),
        cluster("staging", labels={"env": "staging"}),
        cluster("tainted", taints=[{"key": "team", "value": "ml", "effect": "NoSchedule"}]),
        cluster("west", labels=prod, region="west"),
        deployment(2, {"cpu": 3, "memory": "20Gi"}),
    ]
    affinity = {"labelSelector": {"matchLabels": prod}, **fields("region", "In", "east")}
    clusters, grades = grids(judge(policy(clusterAffinity=affinity, replicaScheduling=DYNAMIC), state, complete=False))
    assert clusters == [
        ("chosen", "yes", "2", "6", ""),
        ("small", "no", "", "0", "no room: its best nodes are sure of cpu 2, memory 16Gi, wants cpu 3, memory 20Gi"),
        ("staging", "no", "", "", 'label env is "staging", wants In [prod]'),
        ("tainted", "no", "", "", 'taint "team=ml:NoSchedule" is not tolerated'),
        ("west", "no", "", "", 'region is "west", wants In [east]'),
    ]
    assert grades[:3] == [
        ("chosen", "2", "cpu 2, memory 16Gi", "1", "0", "0"),
        ("chosen", "3", "cpu 4, memory 32Gi", "6", "1", "6"),
        ("chosen", "all", "1000000000 pod slots", "", "", "6"),
    ]


names = st.lists(st.sampled_from("abcd"), max_size=3)
counts = st.integers(-1, 3)
terms = st.builds(
    lambda name, own, overflow: term(name, *own, overflowAffinities=[term("more", *overflow)] if overflow else []),
    st.sampled_from("tu"),
    names,
    names,
)
placements = st.fixed_dictionaries(
    {
        "clusterAffinities": st.lists(terms, max_size=2),
        "spreadConstraints": st.lists(st.builds(by, st.sampled_from(["cluster", "region"]), counts, counts), max_size=2)
        | st.sampled_from([[], [by("cluster", 1, 2)], ONE_REGION]),
        "replicaScheduling": st.sampled_from(
            [None, {}, {"weightPreference": {}}, DYNAMIC, AGGREGATED, static(a=2, b=0)]
        ),
    }
)


@given(placements, st.lists(st.integers(0, 6), min_size=4, max_size=4), st.integers(0, 12), names)
def test_explain_agrees_with_the_facts(placement, room, replicas, holders):
    state = [
        cluster(name, cpu, region=region) for name, cpu, region in zip("abcd", room, ["r", "r", "s", ""], strict=True)
    ]
    state += [deployment(replicas), binding(dict.fromkeys(holders, 2))]
    decision = judge(policy(**placement), state, old=policy())
    rows, facts = grids(decision)[0], decision.facts
    assert all(bool(reason) == (chosen != "yes") for _, chosen, _, _, reason in rows)
    if "clusters" in facts:
        assert [name for name, _, _, fitting, _ in rows if fitting] == facts["clusters"]
    if "assignment" in facts:
        assert {name: int(share) for name, chosen, share, _, _ in rows if chosen == "yes"} == facts["assignment"]
    if facts.get("assignment") and placement["replicaScheduling"] is not None:
        assert sum(facts["assignment"].values()) == replicas
