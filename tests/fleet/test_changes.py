"""What a change moves at once and later, what is uncertain, and what the guard makes of it."""

from tests.changes import moves, plan_of
from tests.fleet.builders import (
    EXTERNAL,
    NODES,
    WEB,
    binding,
    deployment,
    in_shop,
    labelled,
    member,
    namespace_object,
    nodes,
    pick_fixed,
    pick_n,
    placed,
    prefer,
    requiring,
    selector,
    with_metadata,
    with_spec,
)
from tests.fleet.support import admit, cases
from tests.support import engine_with, found, judge

PROD, DEV = {"env": "prod"}, {"env": "dev"}
A, B, C = FLEET = [member(name, PROD) for name in "abc"]
IN_PROD = requiring(labelled(env="prod"))
TYPO = requiring(labelled(env="prd"))
ON_ALL = placed(IN_PROD, "a", "b", "c")
LEAVING = with_metadata(A, deletionTimestamp="2027-01-15T07:00:00Z")
GUARDED = engine_with({"guard": {"clustersLost": 0}})


def moved(state, apply=(), delete=(), when="now"):
    """The clusters of the one placement before and after, as strings of their one-letter names."""
    found_moves = list(moves(plan_of(state, apply, delete), when).values())
    assert len(found_moves) <= 1
    return tuple(map("".join, found_moves[0])) if found_moves else None


def doubts(state, apply=(), delete=()):
    return [effect.doubt for effect in plan_of(state, apply, delete).effects if effect.when == "now"]


@cases(
    "changed",
    {
        "relabelled": member("a", DEV),
        "tainted": member("a", PROD, taints=[{"key": "gpu"}]),
        "stale": member("a", PROD, heartbeat="2027-01-15T07:00:00Z"),
        "leaving": LEAVING,
    },
)
def test_cluster_that_no_longer_passes_is_lost_only_with_the_next_policy(changed):
    assert moved([*FLEET, ON_ALL], [changed]) is None
    assert moved([*FLEET, ON_ALL], [changed], when="later") == ("abc", "bc")


def test_later_leaves_out_what_was_due_to_be_lost_before():
    state = [member("a", DEV), B, C, ON_ALL]
    assert moved(state, [member("b", DEV)], when="later") == ("abc", "ac")
    assert moved(state, [member("a", {"env": "test"})], when="later") is None


def test_later_pickn_moves_to_a_better_cluster():
    state = [*FLEET, placed(pick_n(1, prefer(labelled(gpu="yes"))), "a")]
    assert moved(state, [member("b", {"gpu": "yes"})], when="later") == ("a", "b")
    assert moved(state, [member("b", {"gpu": "no"})], when="later") is None


@cases(
    "stored, kept",
    {
        "smallest name first": (placed(pick_n(3), "a", "b", "c"), "c"),
        "stored affinity score": (placed(pick_n(3), "a", "b", "c", scores={"a": (5, 0)}), "a"),
        "topology score before it": (placed(pick_n(3), "a", "b", "c", scores={"a": (5, -1), "c": (0, -1)}), "b"),
    },
)
def test_lowering_the_count_goes_by_the_stored_scores(stored, kept):
    assert moved([*FLEET, stored], [pick_n(1)]) == ("abc", kept)


def test_bindings_win_over_the_status_and_scheduled_goes_before_bound():
    bindings = [binding("a"), binding("b", "Scheduled"), binding("c", "Unscheduled")]
    assert moved([*FLEET, placed(pick_n(2), "c"), *bindings], [pick_n(1)]) == ("ab", "a")


def test_deleted_binding_is_replaced():
    state = [*FLEET, placed(pick_n(1), "a"), binding("a")]
    assert moved(state, delete=[binding("a")]) == ("a", "c")


def test_under_spread_only_the_first_pick_favours_the_old_clusters():
    fleet = [member(name, {"zone": zone}) for name, zone in zip("abcd", "xyxy", strict=True)]
    stored = placed(pick_n(2, spread=[{"topologyKey": "zone"}]), "a", "b")
    assert moved([*fleet, stored], [pick_n(2, spread=[{"topologyKey": "zone", "maxSkew": 2}])]) == ("ab", "bc")


@cases(
    "edited, outcome",
    {
        "metadata": (with_metadata(IN_PROD, labels={"a": "b"}), None),
        "a default spelt out": (with_spec(IN_PROD, revisionHistoryLimit=10, strategy={"rollingUpdate": {}}), None),
        "the strategy": (with_spec(IN_PROD, strategy={"rollingUpdate": {"maxSurge": 1}}), ("ab", "bc")),
    },
)
def test_edit_outside_the_policy_lets_the_scheduler_catch_up(edited, outcome):
    assert moved([LEAVING, B, C, placed(IN_PROD, "a", "b")], [edited]) == outcome


def test_new_cluster_that_is_not_eligible_sets_off_a_run_only_if_it_reports_something():
    state = [LEAVING, B, placed(IN_PROD, "a", "b")]
    assert moved(state, [member("d", PROD, joined="False")]) is None
    assert moved(state, [member("d", PROD, {NODES: 3}, joined="False")]) == ("ab", "b")


def test_cluster_read_as_v1_is_not_taken_to_lack_the_namespace():
    collecting = member("a", PROD, conditions=[{"type": "NamespaceCollectionSucceeded", "status": "True"}])
    as_v1 = {**collecting, "apiVersion": "cluster.kubernetes-fleet.io/v1"}
    stored, edited = placed(in_shop(IN_PROD), "a"), in_shop(requiring())
    assert moved([collecting, stored], [edited]) == ("a", "")
    assert moved([as_v1, stored], [edited]) is None
    assert found(judge(edited, [as_v1], stored, engine=GUARDED)) == []
    (doubt,) = doubts([as_v1], [edited])
    assert "v1beta1" in doubt
    assert doubts([as_v1], [IN_PROD]) == [""]


def test_deleting_the_newest_heartbeat_revives_no_stale_cluster():
    stale = member("b", PROD, heartbeat="2027-01-15T06:00:00Z")
    assert moved([A, stale, placed(pick_n(1), "a")], delete=[A]) == ("a", "")


def test_deleting_a_namespace_removes_its_placements():
    shop = namespace_object("shop")
    assert moved([*FLEET, shop, placed(in_shop(IN_PROD), "a", "b", "c")], delete=[shop]) == ("abc", "")


def test_creating_the_missing_namespace_lets_a_placement_start():
    selectors = [selector(selectionScope="NamespaceWithResourceSelectors"), WEB]
    stuck = placed(with_spec(IN_PROD, resourceSelectors=selectors), reason="InvalidResourceSelectors")
    assert moved([*FLEET, namespace_object("default"), stuck], [namespace_object("shop")]) == ("", "abc")


def test_namespace_among_the_inputs_does_not_make_the_others_missing():
    other = namespace_object("other")
    narrow = with_spec(IN_PROD, resourceSelectors=[selector(selectionScope="NamespaceWithResourceSelectors"), WEB])
    assert plan_of([*FLEET, ON_ALL], [other]).dependents == ()
    assert moved(FLEET, [other, narrow]) == ("", "abc")
    assert moved([*FLEET, other], [narrow]) is None


def test_policy_edit_waits_while_the_selection_fails():
    assert moved([*FLEET, ON_ALL], [with_spec(TYPO, resourceSelectors=[selector("default")])]) is None
    assert moved([*FLEET, placed(IN_PROD, "a", reason="InvalidResourceSelectors")], [TYPO]) is None
    twice = with_spec(in_shop(TYPO), resourceSelectors=[WEB, WEB])
    assert moved([*FLEET, deployment(), placed(in_shop(IN_PROD), "a")], [twice]) is None


def test_failed_cycle_removes_nothing():
    fleet = [A, member("b", PROD, {NODES: "many"})]
    assert moved([*fleet, placed(IN_PROD, "a", "b")], [requiring(nodes("Gt 9"))]) is None


@cases(
    "state, apply",
    {
        "status behind the generation": ([placed(IN_PROD, "a", generation=2)], [TYPO]),
        "last cycle unfinished": ([placed(pick_n(1), reason="SchedulePending"), binding("a")], [pick_n(2)]),
        "selectors mended": (
            [
                placed(
                    with_spec(IN_PROD, resourceSelectors=[selector("default")]), "a", reason="InvalidResourceSelectors"
                )
            ],
            [TYPO],
        ),
        "overlap on an unseen object": (
            [placed(in_shop(IN_PROD), "a")],
            [with_spec(in_shop(TYPO), resourceSelectors=[WEB, WEB])],
        ),
        "labels that may match the namespace default": (
            [ON_ALL],
            [with_spec(TYPO, resourceSelectors=[selector("", **labelled(("team", "NotIn", "web")))])],
        ),
        "cluster or count first": ([placed(pick_n(1), "a")], [member("d", PROD), pick_n(2)]),
        "two clusters for one place": (
            [placed(pick_n(4), "a", "b", "c", reason="SchedulingPolicyUnfulfilled")],
            [member("d"), member("e")],
        ),
    },
)
def test_effect_is_uncertain(state, apply):
    (doubt,) = doubts([*FLEET, *state], apply)
    assert doubt


def test_two_deleted_clusters_are_replaced_with_certainty():
    state = [*FLEET, member("d"), member("e"), placed(pick_n(2), "a", "b")]
    assert doubts(state, delete=[A, B]) == [""]


def test_causes_name_only_the_clusters_that_matter():
    (effect,) = plan_of([*FLEET, placed(pick_fixed("a", "b"), "a", "b")], [member("c", DEV)], [A]).effects
    assert [cause.path for cause in effect.causes] == ["MemberCluster/a"]


def test_under_external_the_note_says_that_the_resources_stay():
    stored = placed(with_spec(pick_n(2), strategy=EXTERNAL), "a", "b")
    (effect,) = plan_of([*FLEET, stored], [with_spec(pick_n(1), strategy=EXTERNAL)]).effects
    assert "until the next staged update run" in effect.latest.note


def test_stored_placement_gains_a_finding_from_a_relabel():
    (dependent,) = plan_of([A, placed(IN_PROD, "a")], [member("a", DEV)]).dependents
    assert [finding.rule for finding in dependent.new] == ["fleet.no-match"]


@cases(
    "new, old, empties",
    {
        "label typo": (TYPO, ON_ALL, True),
        "count of 0": (pick_n(0), placed(pick_n(1), "a"), True),
        "misspelt name": (pick_fixed("x"), placed(pick_fixed("a"), "a"), True),
        "names emptied": (pick_fixed(), placed(pick_fixed("a"), "a"), False),
        "same policy that no longer matches": (with_spec(TYPO, revisionHistoryLimit=3), placed(TYPO, "a"), False),
        "selection fails": (with_spec(TYPO, resourceSelectors=[selector("default")]), ON_ALL, False),
        "it was nowhere": (TYPO, placed(IN_PROD), False),
    },
)
def test_real_write_warns_only_if_it_would_empty_the_placement(new, old, empties):
    rules = [finding.rule for finding in admit(new, FLEET, old, details=()).findings]
    assert ("change.loses-everything" in rules) == empties


def test_guard_sees_the_placements_of_a_deleted_cluster():
    decision = admit(A, [*FLEET, ON_ALL], engine=GUARDED, operation="DELETE")
    assert found(decision) == [("deny", "change.too-wide", "")]
    assert found(admit(A, [*FLEET, placed(IN_PROD, "b")], engine=GUARDED, operation="DELETE")) == []
    assert found(admit(member("a", DEV), [*FLEET, ON_ALL], A, engine=GUARDED)) == []


def test_guard_only_warns_where_the_status_is_not_exact():
    behind = placed(pick_n(2), "a", "b", generation=2)
    assert found(admit(pick_n(1), FLEET, behind, engine=GUARDED)) == [("warn", "change.too-wide", "")]
    assert admit(pick_n(1), FLEET, placed(pick_n(2), "a", "b"), engine=GUARDED).denied


def test_guard_finds_the_loss_among_more_placements_than_the_budget_covers():
    fleet = [member(f"c{i}", PROD) for i in range(400)]
    idle = [placed(with_metadata(requiring(nodes(*["Ge 0"] * 50)), name=f"p{i}")) for i in range(60)]
    decision = admit(A, [A, *fleet, *idle, placed(pick_fixed("a"), "a")], engine=GUARDED, operation="DELETE")
    assert decision.denied
    assert "change.too-wide" in dict(decision.unchecked)


def test_cluster_that_the_status_hides_may_be_lost():
    stored = placed(pick_fixed("a", "b", "c"), "b", "c", reason="SchedulingPolicyUnfulfilled")
    hint = {"type": "Scheduled", "message": 'Cluster "a" is not eligible for resource placement yet'}
    stored["status"]["placementStatuses"].append({"conditions": [hint]})
    assert admit(pick_fixed("b", "c"), FLEET, stored, engine=GUARDED).verdict == "warn"
    assert admit(pick_fixed("c"), FLEET, stored, engine=GUARDED).denied
