from hypothesis import given
from hypothesis import strategies as st

from policies.engine import Grid
from policies.engine.budget import Budget
from policies.engine.change import Change
from policies.engine.manifest import Manifest
from policies.karmada.predictor import BindingPredictor
from tests.karmada.build import (
    AGGREGATED,
    DYNAMIC,
    ENGINE,
    admit,
    binding,
    by,
    cluster,
    deployment,
    fields,
    fleet,
    graded,
    judge,
    named,
    override,
    policy,
    running,
    static,
    table,
    term,
)
from tests.support import NOW, state_with

GUIDE = fleet(a=6, b=4, c=10)
REGIONS = [cluster("a", region="east"), cluster("b", region="west")]
ONE_REGION = [by("region", 1, 1), by("cluster", 1, 1)]


@table(
    "document, state, expected",
    {
        "divided": (
            policy(replicaScheduling=AGGREGATED),
            [*GUIDE, deployment(12)],
            "Deployment default/web: 2 of 3 clusters: a=5, c=7",
        ),
        "no room": (
            policy(replicaScheduling=DYNAMIC),
            [*GUIDE, deployment(21)],
            "Deployment default/web: 0 of 3 clusters; scheduling fails: there is room for 20 of 21 replicas",
        ),
        "nothing selected yet": (policy(clusterAffinity=named("a", "b")), GUIDE, "2 of 3 clusters: a, b"),
        "nothing selected yet, under spread": (
            policy(spreadConstraints=ONE_REGION),
            REGIONS,
            "among 2 of 2 clusters: a, b",
        ),
        "an open tie": (
            policy(replicaScheduling=static(a=1, b=1)),
            [*GUIDE, deployment(3)],
            "Deployment default/web: 2 of 3 clusters: a=2, b=1; "
            "uncertain: a tie falls by the object's UID, which a manifest lacks",
        ),
        "claimed by another": (
            policy(),
            [cluster(), deployment(annotations={"clusterpropagationpolicy.karmada.io/name": "web"})],
            "Deployment default/web is claimed by ClusterPropagationPolicy web",
        ),
        "another scheduler": (
            policy({"schedulerName": "other"}),
            [*GUIDE, deployment()],
            'the scheduler "other" decides, which cannot be predicted',
        ),
    },
)
def test_preview(document, state, expected):
    assert judge(document, state).preview == expected


OLD, NEW = policy(clusterAffinity=named("a", "b")), policy(clusterAffinity=named("b", "c"))


@table(
    "stored, change",
    {
        "against the old placement": ([deployment()], "gains c; loses a"),
        "against the binding": (running(OLD, {"b": 1}), "gains c"),
    },
)
def test_the_preview_of_an_update_names_what_moves(stored, change):
    preview = judge(NEW, [*GUIDE, *stored], old=OLD).preview
    assert preview == f"Deployment default/web: 2 of 3 clusters: b=1, c=1; {change}"


SECRETS = ("staging", "team=ml", "room for 7", "ephemeral-storage", "1 region")
GUARDED = [
    cluster("a", 7, labels={"env": "staging"}, region="east"),
    cluster("b", taints=[{"key": "team", "value": "ml", "effect": "NoSchedule"}]),
]


@table(
    "placement, state",
    {
        "a label": ({"clusterAffinity": {"labelSelector": {"matchLabels": {"env": "x"}}}}, [*GUARDED, deployment()]),
        "a taint": ({"clusterAffinity": named("b")}, [*GUARDED, deployment()]),
        "the fleet's room": ({"replicaScheduling": DYNAMIC}, [*GUARDED, deployment(9)]),
        "a cluster's room": ({}, [*GUARDED, deployment(9)]),
        "the regions": ({"spreadConstraints": [by("region", 2, 2), by("cluster", 1, 2)]}, [*GUARDED, deployment()]),
        "the models": (
            {"replicaScheduling": DYNAMIC},
            [graded("a", {5: 1}), deployment(requests={"ephemeral-storage": 1})],
        ),
    },
)
def test_only_a_cluster_wide_policy_is_told_the_details_of_clusters(placement, state):
    def told(kind):
        decision = admit(policy(kind=kind, **placement), state, details=("preview",))
        assert decision.findings
        text = " ".join([decision.preview, *map(str, decision.findings)])
        return [secret for secret in SECRETS if secret in text]

    assert told("ClusterPropagationPolicy")
    assert not told("PropagationPolicy")


def explained(state, kind, name):
    identity = next(
        each.identity for each in (Manifest(d, ENGINE) for d in state) if each.identity[1::2] == (kind, name)
    )
    predictor = BindingPredictor(Change([], state_with(state, ENGINE), ENGINE.config, NOW, Budget()))
    return list(predictor.current(identity)), list(predictor.explain(identity))


def test_a_cluster_lists_what_runs_on_it():
    state = [*GUIDE, OLD, *running(OLD, {"a": 2, "b": 2})]
    ((prediction,), _), (elsewhere, _) = explained(state, "Cluster", "a"), explained(state, "Cluster", "c")
    assert (prediction.subject.name, prediction.amounts, elsewhere) == ("web", {"a": 2, "b": 2}, [])


def test_a_workload_says_why_it_runs_nowhere_else():
    holder = policy(clusterAffinity={"exclude": ["c"]}, replicaScheduling={})
    (prediction,), blocks = explained([*GUIDE, holder, *running(holder, {"a": 2})], "Deployment", "web")
    assert prediction.excluded == {
        "b": "it passes the filters, but the scheduler has had no reason to move anything there",
        "c": "is in exclude",
    }
    assert blocks[0] == "PropagationPolicy default/web holds it."


def test_a_divided_job_has_its_completions_split():
    job = deployment() | {"apiVersion": "batch/v1", "kind": "Job", "spec": {"parallelism": 3, "completions": 9}}
    holder = policy(
        {"resourceSelectors": [{"apiVersion": "batch/v1", "kind": "Job"}]}, replicaScheduling=static(a=2, b=1)
    )
    _, blocks = explained([*GUIDE, holder, job], "Job", "web")
    assert blocks[-1] == "Its completions are split: a=6, b=3."


def test_a_workload_shows_how_each_copy_differs_without_its_secrets():
    pod = {"containers": [{"name": "app", "image": "example.com/app:1"}]}
    mirror = {"imageOverrider": [{"component": "Registry", "operator": "replace", "value": "mirror.example"}]}
    env = {"path": "/spec/template/spec/containers/0/env", "operator": "add", "value": [{"value": "hunter2"}]}
    broken = {"plaintext": [{"path": "/spec/paused", "operator": "remove"}]}
    overrides = override((named("a"), mirror | {"plaintext": [env]}), (named("b"), broken))
    _, blocks = explained([*GUIDE, policy(), overrides, deployment(pod=pod)], "Deployment", "web")
    assert [row[:2] for row in blocks[-1].rows] == [
        ("a", '/spec/template/spec/containers/0/image is "mirror.example/app:1"'),
        ("a", "/spec/template/spec/containers/0/env is added"),
        ("b", "no Work is written: /spec/paused is absent"),
        ("c", "none"),
    ]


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


def test_explain_shows_no_column_that_is_empty():
    decision = judge(policy(), [cluster(), deployment()])
    assert [block.columns for block in decision.explanation if isinstance(block, Grid)] == [
        ["Cluster", "Chosen", "Replicas", "Room"],
        ["Cluster", "Free", "More replicas"],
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
    grid, facts = next(block for block in decision.explanation if isinstance(block, Grid)), decision.facts
    cells = [dict(zip(grid.columns, row, strict=True)) for row in sorted(grid.rows)]
    rows = [[each.get(column, "") for column in ("Cluster", "Chosen", "Replicas", "Room", "Why not")] for each in cells]
    assert all(bool(reason) == (chosen != "yes") for _, chosen, _, _, reason in rows)
    if replicas:
        assert [name for name, _, _, fitting, _ in rows if fitting] == facts["clusters"]
    if "assignment" in facts:
        assert {name: int(share) for name, chosen, share, _, _ in rows if chosen == "yes"} == facts["assignment"]
    if facts.get("assignment") and placement["replicaScheduling"] is not None:
        assert sum(facts["assignment"].values()) == replicas
