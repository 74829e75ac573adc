"""Facts, previews, explanations and the warnings that rest on the fleet."""

import pytest

from policies.fleet.model.properties import likely_meant
from tests.changes import moves, plan_of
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
    placed,
    placement,
    prefer,
    requiring,
    sorter,
    tolerating,
    where,
)
from tests.fleet.support import admit, cases, rows_of
from tests.support import NOW, found, judge

SIZED = [member(name, properties={NODES: size}) for name, size in zip("abcd", (10, 20, 30, 50), strict=True)]
SIZED.append(member("e"))
ZONED = [member(name, {"zone": name[0]}) for name in ("a1", "a2", "a3", "b1")]
BY_ZONE = [{"topologyKey": "zone"}]
COLLECTS = [{"type": "NamespaceCollectionSucceeded", "status": "False"}]
NO_MATCH = ("fleet.no-match", "spec.policy")
SHORT = ("fleet.pickn-short", "spec.policy.numberOfClusters")
UNAVAILABLE = ("fleet.fixed-unavailable", "spec.policy.clusterNames")


def table(document, fleet, **options):
    return rows_of(judge(document, fleet, **options).explanation)


@cases(
    "weight, order, scores, ranking",
    {
        "descending": (10, "Descending", [0, 3, 5, 10, 0], "dcbea"),
        "ascending": (10, "Ascending", [10, 8, 5, 0, 0], "abced"),
        "negative weight": (-10, "Descending", [0, -3, -5, -10, 0], "eabcd"),
    },
)
def test_sorter_rounds_halves_away_from_zero_and_the_greater_name_wins_a_tie(weight, order, scores, ranking):
    document = pick_n(5, prefer(sorter(order=order), weight))
    assert judge(document, SIZED).facts["picked"] == list(ranking)
    assert [int(table(document, SIZED)[name]["Score"]) for name in "abcde"] == scores


def test_sorter_spans_clusters_that_are_filtered_out():
    document = pick_n(1, prefer(sorter(), 100), required=[nodes("Le 20")])
    assert table(document, SIZED)["b"]["Score"] == "25"


@cases(
    "fleet, constraint, picked",
    {
        "stops at the skew": (ZONED, {}, ["b1", "a3", "a2"]),
        "wider skew": (ZONED, {"maxSkew": 2}, ["b1", "a3", "a2", "a1"]),
        "lenient": (ZONED, {"whenUnsatisfiable": "ScheduleAnyway"}, ["b1", "a3", "a2", "a1"]),
        "cluster without the label": ([*ZONED, member("0")], {}, ["0", "b1", "a3", "a2"]),
        "domain without a candidate": ([*ZONED, member("c1", {"zone": "c"}, joined="False")], {}, ["b1", "a3"]),
    },
)
def test_spread_picks_one_cluster_at_a_time(fleet, constraint, picked):
    decision = judge(pick_n(4, spread=[{"topologyKey": "zone", **constraint}]), fleet)
    assert decision.facts["picked"] == picked
    assert found(decision) == ([("warn", *SHORT)] if len(picked) < 4 else [])


def test_on_update_a_cluster_that_was_picked_wins_a_tie():
    old = pick_n(1, prefer(sorter(order="Ascending")))
    assert judge(pick_n(1), SIZED).facts["picked"] == ["e"]
    assert judge(pick_n(1), SIZED, old=old).facts["picked"] == ["a"]


@cases(
    "cluster",
    {
        "not joined": member("a", joined="False"),
        "no health": member("a", healthy=None),
        "no agent": member("a", agentStatus=[], conditions=[{"type": "Joined", "status": "True"}]),
        "the first agent counts": member(
            "a", agentStatus=[{"type": "MemberAgent"}, *member("a")["status"]["agentStatus"]]
        ),
        "leaving": {**member("a"), "metadata": {"name": "a", "deletionTimestamp": "2027-01-01T00:00:00Z"}},
    },
)
def test_ineligible_cluster_qualifies_but_is_not_counted(cluster):
    decision = judge(pick_n(2), [cluster, member("b")])
    assert decision.facts == {"clusters": ["a", "b"], "picked": ["b"]}
    assert found(decision) == [("warn", *SHORT)]


IN_SHOP = placement(namespace="shop")
UNREADABLE = [member("a", {"env": "dev"}, {NODES: "many"}), member("b", {"env": "prod"}, {NODES: 3})]


@cases(
    "document, fleet, expected",
    {
        "empty fleet": (placement(), [], [NO_MATCH]),
        "briefly unhealthy": (placement(), [member("a", healthy="False")], []),
        "tainted": (placement(), [member("a", taints=[{"key": "gpu"}])], [NO_MATCH]),
        "taint tolerated": (tolerating({"operator": "Exists"}), [member("a", taints=[{"key": "gpu"}])], []),
        "namespace missing": (IN_SHOP, [member("a", conditions=COLLECTS, namespaces={"other": ""})], [NO_MATCH]),
        "namespace present": (IN_SHOP, [member("a", conditions=COLLECTS, namespaces={"shop": ""})], []),
        "namespaces not reported": (IN_SHOP, [member("a", namespaces={"other": ""})], []),
        "namespaces do not concern the cluster scope": (placement(), [member("a", conditions=COLLECTS)], []),
        "count of 0": (pick_n(0), [], []),
        "PickN on an empty fleet": (pick_n(1), [], [NO_MATCH]),
        "count reached": (pick_n(5), SIZED, []),
        "count too high": (pick_n(6), SIZED, [SHORT]),
        "PickFixed ignores taints": (pick_fixed("a"), [member("a", taints=[{"key": "gpu"}])], []),
        "named cluster has not joined": (pick_fixed("a"), [member("a", joined="Unknown")], [UNAVAILABLE]),
        "named clusters missing": (pick_fixed("a", "x", "y"), SIZED, [UNAVAILABLE]),
        "topology key in use": (pick_n(1, spread=BY_ZONE), ZONED, []),
        "topology key on no cluster": (
            pick_n(1, spread=BY_ZONE),
            SIZED,
            [("fleet.topology-key", "spec.policy.topologySpreadConstraints[0].topologyKey")],
        ),
        "property on no cluster": (
            requiring(where(("tier", "Gt", "1")), {}),
            SIZED,
            [("fleet.property-unknown", f"{EXPRESSION}.name")],
        ),
        "unusual property that is reported": (
            requiring(where((f"{NODES}s", "Gt", "1"))),
            [member("a", properties={f"{NODES}s": 2})],
            [],
        ),
        "text value reached": (
            requiring(nodes("Gt 1")),
            UNREADABLE,
            [("fleet.property-not-numeric", f"{EXPRESSION}.name")],
        ),
        "text value not reached": (requiring(labelled(env="dev"), nodes("Gt 1")), UNREADABLE, []),
        "text value not read": (placement(), UNREADABLE, []),
        "text value under a sorter of weight 0": (
            pick_n(1, prefer({**labelled(env="prod"), **sorter()}, 0)),
            UNREADABLE,
            [("fleet.property-not-numeric", f"{PREFERRED}[0].preference.propertySorter.name")],
        ),
        "placement being deleted": (
            {**placement(), "metadata": {"name": "web", "deletionTimestamp": "2027-01-01T00:00:00Z"}},
            [],
            [],
        ),
    },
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


@cases(
    "name, meant",
    {
        "storage": (f"{RESOURCES}total-storage", None),
        "pods": (f"{RESOURCES}allocatable-pods", None),
        "gpu": (f"{RESOURCES}allocatable-gpu", None),
        "misspelt memory": (f"{RESOURCES}total-memroy", f"{RESOURCES}total-memory"),
        "plural cpu": (f"{RESOURCES}available-cpus", f"{RESOURCES}available-cpu"),
        "misspelt prefix": ("resource.kubernetes-fleet.io/total-cpu", f"{RESOURCES}total-cpu"),
        "another count": ("kubernetes-fleet.io/pod-count", None),
        "missing hyphen": ("kubernetes-fleet.io/nodecount", NODES),
        "misspelt VM size": ("kubernetes.azure.com/vm-size/D2/count", "kubernetes.azure.com/vm-sizes/D2/count"),
    },
)
def test_a_shared_prefix_does_not_make_names_alike(name, meant):
    assert likely_meant(name) == meant


def test_facts_are_left_out_where_they_cannot_be_told():
    assert judge(pick_fixed("a"), SIZED, complete=False).facts == {}
    assert judge(requiring(nodes("Gt 1")), UNREADABLE).facts == {}
    assert judge(pick_n(1, prefer(sorter())), UNREADABLE).facts == {"clusters": ["a", "b"]}
    partial = judge(pick_n(9), SIZED, complete=False)
    assert (partial.facts, partial.preview, partial.findings) == ({}, "", ())


@cases(
    "old, new, preview",
    {
        "new PickAll": (None, requiring(nodes("Ge 20")), "3 of 5 clusters: b, c, d"),
        "new PickN": (None, pick_n(2, prefer(sorter())), "2 of 5 clusters: c, d"),
        "new PickFixed": (None, pick_fixed("b", "x", "a"), "2 of 5 clusters: a, b"),
        "policy edit": (
            requiring(nodes("Le 20")),
            requiring(nodes("Ge 20")),
            "3 of 5 clusters: b, c, d; gains c, d; loses a",
        ),
        "count raised": (pick_n(1), pick_n(2), "2 of 5 clusters: d, e; gains d"),
        "names emptied": (
            pick_fixed("a"),
            pick_fixed(),
            "1 of 5 clusters: a; the scheduler ignores an empty clusterNames",
        ),
        "malformed policy mended": (
            requiring(nodes("Gte 50")),
            requiring(nodes("Ge 50")),
            "1 of 5 clusters: d; gains d",
        ),
    },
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
        "dev": ("no", 'label env is "dev", wants In [prod]'),
        "small": ("no", f"{RESOURCES}available-memory is 4Gi, wants Ge 8Gi"),
        "silent": ("no", f"{RESOURCES}available-memory is not reported, wants Ge 8Gi"),
        "new": ("no", "its member agent has not joined"),
        "bare": ("no", 'it has no namespace "shop"'),
        "tainted": ("no", 'taint "gpu=a100:NoSchedule" is not tolerated'),
    }


@cases(
    "document, fleet, name, reason",
    {
        "lower score": (pick_n(1, prefer(sorter())), SIZED, "c", "score is 5, the last pick has 10"),
        "tie": (pick_n(1), SIZED, "c", "it ties with e, which has the greater name"),
        "spread": (
            pick_n(4, spread=BY_ZONE),
            ZONED,
            "a1",
            "zone=a has 2 picks and the emptiest domain 1, maxSkew is 1",
        ),
        "unknown name": (pick_fixed("x"), SIZED, "x", "no such MemberCluster is known"),
        "not named": (pick_fixed("x"), SIZED, "a", "it is not in clusterNames"),
        "text value": (
            requiring(nodes("Gt 1")),
            UNREADABLE,
            "a",
            f'fails scheduling: "{NODES}" is "many" on a, which is not a valid quantity',
        ),
    },
)
def test_explanation_of_a_cluster_that_is_left_out(document, fleet, name, reason):
    assert table(document, fleet)[name]["Reason"] == reason


def test_mistyped_cluster_breaks_no_review():
    broken = {**member("a"), "spec": {"taints": 3}, "status": {"properties": [], "agentStatus": [None, 1]}}
    assert judge(placement(), [broken, member("b")]).preview == "1 of 2 clusters: b"


@cases(
    "values, middle",
    {
        "as floats just below a half": (("0.008", "0.022", "0.036"), "12"),
        "exactly a half": (("8", "22", "36"), "13"),
        "binary suffixes": (("1Gi", "1536Mi", "2.0Gi"), "13"),
    },
)
def test_sorter_computes_with_the_floats_of_go(values, middle):
    fleet = [member(name, properties={NODES: value}) for name, value in zip("abc", values, strict=True)]
    assert table(pick_n(3, prefer(sorter(), 25)), fleet)["b"]["Score"] == middle


@cases("values", {"one value as two floats": ("0.3", "0.30"), "infinite as a float": ("1", f"{'9' * 200}e300")})
def test_float_outside_the_range_fails_the_cycle(values):
    fleet = [member(name, properties={NODES: value}) for name, value in zip("ab", values, strict=True)]
    decision = judge(pick_n(1, prefer(sorter())), fleet)
    assert "picked" not in decision.facts
    assert decision.preview.startswith("0 of 2 clusters; scheduling fails")


@cases(
    "other, is_eligible",
    {
        "heartbeat 5 minutes old": (member("b", heartbeat="2027-01-15T07:55:00Z"), True),
        "heartbeat older": (member("b", heartbeat="2027-01-15T07:54:59Z"), False),
        "heartbeat from the future": (member("b", heartbeat="2099-01-01T00:00:00Z"), True),
        "unhealthy for 5 minutes": (member("b", healthy="False", since="2027-01-15T07:55:00Z"), True),
        "unhealthy for longer": (member("b", healthy="Unknown", since="2027-01-15T07:54:59Z"), False),
    },
)
@pytest.mark.parametrize("days_later", [0, 400])
def test_the_newest_heartbeat_is_the_clock(other, is_eligible, days_later):
    planned = plan_of([member("a"), other], [placement()], now=NOW + days_later * 86_400)
    assert moves(planned) == {"ClusterResourcePlacement/web": ([], ["a", "b"] if is_eligible else ["a"])}


def test_clusters_that_are_kept_count_towards_the_count():
    document = placed(pick_n(2, required=[labelled(env="prod")]), "a", "b")
    fleet = [member("a", {"env": "prod"}), member("b", {"env": "dev"})]
    assert found(judge(document, fleet, old=document)) == []
    assert found(judge(pick_n(2, required=[labelled(env="prod")] * 2), fleet, old=document)) == [("warn", *SHORT)]


@cases(
    "document, rule",
    {
        "many expressions": (requiring(nodes(*["Ge 0"] * 3000)), "fleet.no-match"),
        "many domains": (pick_n(500, spread=[{"topologyKey": "id"}]), "fleet.pickn-short"),
    },
)
def test_work_beyond_the_budget_is_unchecked_at_admission(document, rule):
    decision = admit(document, [member(f"c{i}", {"id": str(i)}, {NODES: 1}) for i in range(500)], details=())
    assert decision.findings == ()
    assert rule in dict(decision.unchecked)
