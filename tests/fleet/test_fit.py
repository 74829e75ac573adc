"""Facts, previews, explanations and the warnings that rest on the fleet."""

import pytest

from policies.engine import Grid
from policies.fleet.model.properties import likely_meant
from policies.fleet.tables import MEMBERS
from tests.fleet.builders import (
    EXPRESSION,
    NODES,
    PREFERRED,
    RESOURCES,
    affinity,
    labelled,
    member,
    nodes,
    pick_fixed,
    pick_n,
    placement,
    prefer,
    requiring,
    sorter,
    tolerating,
    where,
)
from tests.support import found, judge, state_with

SIZED = [member(name, properties={NODES: size}) for name, size in zip("abcd", (10, 20, 30, 50), strict=True)]
SIZED.append(member("e"))
ZONED = [member(name, {"zone": name[0]}) for name in ("a1", "a2", "a3", "b1")]
BY_ZONE = [{"topologyKey": "zone"}]
COLLECTS = [{"type": "NamespaceCollectionSucceeded", "status": "False"}]
NO_MATCH = ("fleet.no-match", "spec.policy")
SHORT = ("fleet.pickn-short", "spec.policy.numberOfClusters")
UNAVAILABLE = ("fleet.fixed-unavailable", "spec.policy.clusterNames")


def table(document, fleet, **options):
    (grid,) = (block for block in judge(document, fleet, **options).explanation if isinstance(block, Grid))
    return {row[0]: dict(zip(grid.columns, row, strict=True)) for row in grid.rows}


@pytest.mark.parametrize(
    ("weight", "order", "scores", "ranking"),
    [
        (10, "Descending", [0, 3, 5, 10, 0], "dcbea"),
        (10, "Ascending", [10, 8, 5, 0, 0], "abced"),
        (-10, "Descending", [0, -3, -5, -10, 0], "eabcd"),
    ],
)
def test_sorter_rounds_halves_away_from_zero_and_the_greater_name_wins_a_tie(weight, order, scores, ranking):
    document = pick_n(5, prefer(sorter(order=order), weight))
    assert judge(document, SIZED).facts["picked"] == list(ranking)
    assert [int(table(document, SIZED)[name]["Score"]) for name in "abcde"] == scores


def test_sorter_spans_clusters_that_are_filtered_out():
    document = pick_n(1, prefer(sorter(), 100), required=[nodes("Le 20")])
    assert table(document, SIZED)["b"]["Score"] == "25"


@pytest.mark.parametrize(
    ("fleet", "constraint", "picked"),
    [
        (ZONED, {}, ["b1", "a3", "a2"]),
        (ZONED, {"maxSkew": 2}, ["b1", "a3", "a2", "a1"]),
        (ZONED, {"whenUnsatisfiable": "ScheduleAnyway"}, ["b1", "a3", "a2", "a1"]),
        ([*ZONED, member("0")], {}, ["0", "b1", "a3", "a2"]),
        ([*ZONED, member("c1", {"zone": "c"}, joined="False")], {}, ["b1", "a3"]),
    ],
)
def test_spread_picks_one_cluster_at_a_time(fleet, constraint, picked):
    decision = judge(pick_n(4, spread=[{"topologyKey": "zone", **constraint}]), fleet)
    assert decision.facts["picked"] == picked
    assert found(decision) == ([("warn", *SHORT)] if len(picked) < 4 else [])


def test_on_update_a_cluster_that_was_picked_wins_a_tie():
    old = pick_n(1, prefer(sorter(order="Ascending")))
    assert judge(pick_n(1), SIZED).facts["picked"] == ["e"]
    assert judge(pick_n(1), SIZED, old=old).facts["picked"] == ["a"]


@pytest.mark.parametrize(
    "cluster",
    [
        member("a", joined="False"),
        member("a", healthy=None),
        member("a", agentStatus=[], conditions=[{"type": "Joined", "status": "True"}]),
        member("a", agentStatus=[{"type": "MemberAgent"}, *member("a")["status"]["agentStatus"]]),
        {**member("a"), "metadata": {"name": "a", "deletionTimestamp": "2027-01-01T00:00:00Z"}},
    ],
)
def test_ineligible_cluster_qualifies_but_is_not_counted(cluster):
    decision = judge(pick_n(2), [cluster, member("b")])
    assert decision.facts == {"clusters": ["a", "b"], "picked": ["b"]}
    assert found(decision) == [("warn", *SHORT)]


IN_SHOP = placement(namespace="shop")
UNREADABLE = [member("a", {"env": "dev"}, {NODES: "many"}), member("b", {"env": "prod"}, {NODES: 3})]


@pytest.mark.parametrize(
    ("document", "fleet", "expected"),
    [
        (placement(), [], [NO_MATCH]),
        (placement(), [member("a", healthy="False")], []),
        (placement(), [member("a", taints=[{"key": "gpu"}])], [NO_MATCH]),
        (tolerating({"operator": "Exists"}), [member("a", taints=[{"key": "gpu"}])], []),
        (IN_SHOP, [member("a", conditions=COLLECTS, namespaces={"other": ""})], [NO_MATCH]),
        (IN_SHOP, [member("a", conditions=COLLECTS, namespaces={"shop": ""})], []),
        (IN_SHOP, [member("a", namespaces={"other": ""})], []),
        (placement(), [member("a", conditions=COLLECTS)], []),
        (pick_n(0), [], []),
        (pick_n(1), [], [NO_MATCH, SHORT]),
        (pick_n(5), SIZED, []),
        (pick_n(6), SIZED, [SHORT]),
        (pick_fixed("a"), [member("a", taints=[{"key": "gpu"}])], []),
        (pick_fixed("a"), [member("a", joined="Unknown")], [UNAVAILABLE]),
        (pick_fixed("a", "x", "y"), SIZED, [UNAVAILABLE]),
        (pick_n(1, spread=BY_ZONE), ZONED, []),
        (
            pick_n(1, spread=BY_ZONE),
            SIZED,
            [("fleet.topology-key", "spec.policy.topologySpreadConstraints[0].topologyKey")],
        ),
        (requiring(where(("tier", "Gt", "1")), {}), SIZED, [("fleet.property-unknown", f"{EXPRESSION}.name")]),
        (requiring(where((f"{NODES}s", "Gt", "1"))), [member("a", properties={f"{NODES}s": 2})], []),
        (requiring(nodes("Gt 1")), UNREADABLE, [("fleet.property-not-numeric", f"{EXPRESSION}.name")]),
        (requiring(labelled(env="dev"), nodes("Gt 1")), UNREADABLE, []),
        (placement(), UNREADABLE, []),
        (
            pick_n(1, prefer({**labelled(env="prod"), **sorter()}, 0)),
            UNREADABLE,
            [("fleet.property-not-numeric", f"{PREFERRED}[0].preference.propertySorter.name")],
        ),
        ({**placement(), "metadata": {"name": "web", "deletionTimestamp": "2027-01-01T00:00:00Z"}}, [], []),
    ],
)
def test_warnings_about_the_fleet(document, fleet, expected):
    assert found(judge(document, fleet)) == [("warn", *finding) for finding in expected]


def test_unknown_property_suggests_one_that_is_reported():
    fleet = [member("a", properties={"example.com/gpu-count": 8})]
    (finding,) = judge(requiring(where(("example.com/gpu-cuont", "Gt", "1")), {}), fleet).findings
    assert '"example.com/gpu-count"' in finding.message


def test_pickfixed_has_the_named_clusters_that_exist():
    fleet = [member("b", taints=[{"key": "gpu"}]), member("a", joined="False"), member("c")]
    assert judge(pick_fixed("b", "x", "a"), fleet).facts == {"clusters": ["a", "b"]}
    assert judge(pick_fixed(), fleet).facts == {"clusters": []}


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        (f"{RESOURCES}total-storage", None),
        (f"{RESOURCES}allocatable-pods", None),
        (f"{RESOURCES}allocatable-gpu", None),
        (f"{RESOURCES}total-memroy", f"{RESOURCES}total-memory"),
        (f"{RESOURCES}available-cpus", f"{RESOURCES}available-cpu"),
        ("resource.kubernetes-fleet.io/total-cpu", f"{RESOURCES}total-cpu"),
        ("kubernetes-fleet.io/pod-count", None),
        ("kubernetes-fleet.io/nodecount", NODES),
        ("kubernetes.azure.com/vm-size/D2/count", "kubernetes.azure.com/vm-sizes/D2/count"),
    ],
)
def test_a_shared_prefix_does_not_make_names_alike(name, meant):
    assert likely_meant(name) == meant


def test_facts_are_left_out_where_they_cannot_be_told():
    assert judge(pick_fixed("a"), SIZED, complete=False).facts == {}
    assert judge(requiring(nodes("Gt 1")), UNREADABLE).facts == {}
    assert judge(pick_n(1, prefer(sorter())), UNREADABLE).facts == {"clusters": ["a", "b"]}
    partial = judge(pick_n(9), SIZED, complete=False)
    assert (partial.facts, partial.preview, partial.findings) == ({}, "", ())


@pytest.mark.parametrize(
    ("old", "new", "preview"),
    [
        (None, requiring(nodes("Ge 20")), "3 of 5 clusters: b, c, d"),
        (None, pick_n(2, prefer(sorter())), "2 of 5 clusters: d, c"),
        (None, pick_fixed("b", "x", "a"), "2 of 5 clusters: a, b"),
        (requiring(nodes("Le 20")), requiring(nodes("Ge 20")), "3 of 5 clusters: b, c, d; gains c, d; loses a"),
        (pick_n(1), pick_n(2), "2 of 5 clusters: e, d; gains d"),
        (pick_fixed("a"), pick_fixed(), "0 of 5 clusters; what is already placed stays"),
        (requiring(nodes("Gte 50")), requiring(nodes("Ge 50")), "1 of 5 clusters: d"),
    ],
)
def test_preview(old, new, preview):
    assert judge(new, SIZED, old=old).preview == preview


def test_explanation_gives_the_first_reason_with_observed_and_wanted_value():
    def cluster(name, memory="16Gi", env="prod", **options):
        return member(name, {"env": env}, resourceUsage={"available": {"memory": memory} if memory else {}}, **options)

    fleet = [
        cluster("good"),
        cluster("dev", env="dev", joined="False"),
        cluster("small", "4096Mi"),
        cluster("silent", None),
        cluster("new", joined="False", taints=[{"key": "gpu"}]),
        cluster("bare", conditions=COLLECTS),
        cluster("tainted", taints=[{"key": "gpu", "value": "a100"}]),
    ]
    term = {**labelled(env="prod"), **where((f"{RESOURCES}available-memory", "Ge", "8Gi"))}
    rows = table(placement(affinity([term]), namespace="shop"), fleet, complete=False)
    assert {name: (row["Chosen"], row["Reason"]) for name, row in rows.items()} == {
        "good": ("yes", ""),
        "dev": ("no", 'label env is "dev", wants env=prod'),
        "small": ("no", f"{RESOURCES}available-memory is 4Gi, wants Ge 8Gi"),
        "silent": ("no", f"{RESOURCES}available-memory is not reported, wants Ge 8Gi"),
        "new": ("no", "its member agent has not joined"),
        "bare": ("no", 'it has no namespace "shop"'),
        "tainted": ("no", 'taint "gpu=a100:NoSchedule" is not tolerated'),
    }


@pytest.mark.parametrize(
    ("document", "fleet", "name", "reason"),
    [
        (pick_n(1, prefer(sorter())), SIZED, "c", "score is 5, the last pick has 10"),
        (pick_n(1), SIZED, "c", "it ties with e, which has the greater name"),
        (pick_n(4, spread=BY_ZONE), ZONED, "a1", "zone=a has 2 picks and the emptiest domain 1, maxSkew is 1"),
        (pick_fixed("x"), SIZED, "x", "no such MemberCluster is known"),
        (pick_fixed("x"), SIZED, "a", "it is not in clusterNames"),
        (
            requiring(nodes("Gt 1")),
            UNREADABLE,
            "a",
            f'fails scheduling: "{NODES}" is "many" on a, which is no quantity',
        ),
    ],
)
def test_explanation_of_a_cluster_that_is_left_out(document, fleet, name, reason):
    assert table(document, fleet)[name]["Reason"] == reason


def test_heartbeat_leaves_the_row_as_it_is():
    before, after = (member("a", resourceUsage={"capacity": {"cpu": cpu}}) for cpu in (8, "8000m"))
    after["status"]["agentStatus"][0]["lastReceivedHeartbeat"] = "2027-01-15T08:01:00Z"
    assert state_with([before]).rows(MEMBERS) == state_with([after]).rows(MEMBERS)


def test_mistyped_cluster_breaks_no_review():
    broken = {**member("a"), "spec": {"taints": 3}, "status": {"properties": [], "agentStatus": [None, 1]}}
    assert judge(placement(), [broken, member("b")]).preview == "1 of 2 clusters: b"


def test_extreme_quantities_are_ranked():
    fleet = [member("a", properties={NODES: f"{'9' * 200}e300"}), member("b", properties={NODES: f"-{'9' * 200}e300"})]
    assert judge(pick_n(1, prefer(sorter())), fleet).facts["picked"] == ["a"]


@pytest.mark.parametrize(
    ("document", "rule"),
    [
        (pick_n(1, *[prefer({})] * 600), "fleet.no-match"),
        (pick_n(500, spread=[{"topologyKey": "id"}]), "fleet.pickn-short"),
    ],
)
def test_forecast_that_is_too_much_work_is_unchecked_and_not_denied(document, rule):
    decision = judge(document, [member(f"c{i}", {"id": str(i)}) for i in range(500)])
    assert (decision.findings, [unchecked for unchecked, _ in decision.unchecked]) == ((), [rule])
    assert "picked" not in decision.facts
