"""Staged strategies and runs."""

from policies.engine.batch import judge_stored
from policies.engine.manifest import Manifest
from tests.changes import batch_of, plan_of
from tests.fleet.builders import (
    EXTERNAL,
    binding,
    in_shop,
    labelled,
    member,
    pick_fixed,
    pick_n,
    placed,
    placement,
    requiring,
    stage,
    staged,
    staged_run,
    under_way,
    with_metadata,
    with_spec,
)
from tests.fleet.support import admit, cases, rows_of
from tests.support import ENGINE, NOW, found, judge, state_with

A, B, C = FLEET = [
    member("a", {"ring": "canary"}),
    member("b", {"ring": "main", "order": "+2"}),
    member("c", {"ring": "main", "order": "-1"}),
]
CANARY, REST = stage("canary", ring="canary"), stage("rest", ("ring", "NotIn", "canary"), sort="order")
RINGS = staged(CANARY, REST)
WAIT = {"type": "TimedWait", "waitTime": "1h0m"}
PLACEMENT_NAME, STRATEGY_NAME = "spec.placementName", "spec.stagedRolloutStrategyName"


def external(document):
    return with_spec(document, strategy=EXTERNAL)


EVERYWHERE = placed(external(placement()), "a", "b", "c")
RUNNING = [*FLEET, EVERYWHERE, RINGS, under_way(RINGS, "a", "cb")]


@cases(
    "stages, expected",
    {
        "valid": ([stage("a", after=[WAIT, {"type": "Approval"}], ring="canary"), REST], []),
        "one stage for all": ([stage("all")], []),
        "two waits": ([stage("a", after=[WAIT, WAIT])], [("deny", "invalid", "[0].afterStageTasks[1]")]),
        "wait of zero": (
            [stage("a", after=[{**WAIT, "waitTime": "0h0.0s"}])],
            [("deny", "invalid", "[0].afterStageTasks[0].waitTime")],
        ),
        "short wait": ([stage("a", after=[{**WAIT, "waitTime": "0.05s"}])], []),
        "bad selector": ([stage("a", ring="a b")], [("deny", "invalid", "[0].labelSelector.matchLabels[ring]")]),
        "no stages": ([], [("warn", "selector", "")]),
        "no selector": ([{"name": "a"}], [("warn", "selector", "[0]")]),
        "all beside another": ([CANARY, stage("all")], [("warn", "selector", "[1].labelSelector")]),
        "respelt": ([CANARY, stage("b", ("ring", "In", "canary"))], [("warn", "selector", "[1].labelSelector")]),
    },
)
def test_strategy(stages, expected):
    wanted = [(severity, f"fleet.stage-{rule}", f"spec.stages{field}") for severity, rule, field in expected]
    assert found(judge(staged(*stages))) == wanted
    assert found(judge(staged(*stages, namespace="shop"))) == wanted


@cases(
    "index, denied",
    {"empty": ("", False), "0": ("0", False), "10": ("10", False), "padded": ("01", True), "word": ("latest", True)},
)
def test_snapshot_index(index, denied):
    assert judge(staged_run(resourceSnapshotIndex=index), complete=False).denied == denied


@cases(
    "state, fields",
    {
        "valid": ([EVERYWHERE, RINGS], []),
        "fresh pick": ([external(placement()), RINGS], []),
        "nothing exists": ([], [PLACEMENT_NAME, STRATEGY_NAME]),
        "the other scope": ([in_shop(external(placement())), RINGS], [PLACEMENT_NAME]),
        "not External": ([placement(), RINGS], [PLACEMENT_NAME]),
        "PickN short": ([external(pick_n(4)), RINGS], [PLACEMENT_NAME]),
        "unknown name": ([external(pick_fixed("a", "x")), RINGS], [PLACEMENT_NAME]),
        "edit not scheduled yet": ([with_metadata(EVERYWHERE, generation=2), RINGS], [PLACEMENT_NAME]),
        "on no cluster": ([external(pick_n(0)), RINGS], [PLACEMENT_NAME]),
        "only removes": ([placed(external(pick_n(0))), RINGS, binding("a", "Unscheduled")], []),
        "cluster in no stage": ([EVERYWHERE, staged(CANARY)], [STRATEGY_NAME]),
        "cluster in two stages": ([EVERYWHERE, staged(CANARY, stage("all"))], [STRATEGY_NAME]),
        "sorting label missing": ([EVERYWHERE, staged(stage("all", sort="order"))], [STRATEGY_NAME]),
        "faults on other clusters": ([external(pick_fixed("a")), staged(CANARY)], []),
    },
)
def test_new_run(state, fields):
    assert found(judge(staged_run(), [*FLEET, *state])) == [("warn", "fleet.run-fails", field) for field in fields]


def test_without_bindings_a_run_of_an_edited_placement_may_only_be_removing_clusters():
    emptied = placed(external(pick_n(0)), generation=2)
    emptied["status"]["conditions"][0]["observedGeneration"] = 2
    assert found(admit(staged_run(), [*FLEET, emptied, RINGS])) == []
    assert admit(staged_run(), [*FLEET, placed(external(pick_n(0))), RINGS]).verdict == "warn"


def test_run_is_judged_with_the_placement_that_the_same_change_edits():
    stored = placed(external(pick_fixed("a", "b")), "a", "b")
    for names, rules in ((["a"], []), (["a", "c"], ["fleet.run-fails"])):
        judged = batch_of([*FLEET, stored, staged(CANARY)], [staged_run(), external(pick_fixed(*names))]).judge()
        assert [finding.rule for finding in next(judged).decision.findings] == rules


def test_audit_leaves_a_run_alone_once_it_has_started():
    runs = [under_way(RINGS), under_way(RINGS, conditions=["Succeeded"]), staged_run()]
    judged = judge_stored(ENGINE, [Manifest(run, ENGINE) for run in runs], state_with(FLEET), NOW)
    assert [each.decision.verdict for each in judged] == ["allow", "allow", "warn"]


def test_explanation_gives_the_order():
    rows = rows_of(judge(staged_run(), [*FLEET, EVERYWHERE, RINGS]).explanation)
    assert {name: row["Clusters, in order"] for name, row in rows.items()} == {"canary": "a", "rest": "c, b"}


@cases(
    "new, old, interrupts",
    {
        "new policy": (external(requiring(labelled())), EVERYWHERE, True),
        "new apply strategy": (
            with_spec(placement(), strategy={**EXTERNAL, "applyStrategy": {"type": "ReportDiff"}}),
            EVERYWHERE,
            True,
        ),
        "history limit": (with_spec(external(placement()), revisionHistoryLimit=3), EVERYWHERE, False),
        "the strategy is edited": (staged(CANARY), RINGS, False),
        "cluster changes its stage": (member("b", {"ring": "canary"}), B, True),
        "clusters change their order": (member("b", {"ring": "main", "order": "-5"}), B, True),
        "order stays": (member("b", {"ring": "main", "order": "7"}), B, False),
        "cluster joins": (member("d", {"ring": "canary"}), None, True),
        "tainted cluster joins": (member("d", taints=[{"key": "new"}]), None, False),
    },
)
def test_change_during_a_run(new, old, interrupts):
    assert [each.rule for each in judge(new, RUNNING, old=old).findings] == ["fleet.run-interrupted"] * interrupts
    ended = [*RUNNING[:-1], under_way(RINGS, "a", "cb", conditions=["Initialized", "Succeeded"])]
    assert found(judge(new, ended, old=old)) == []


def test_plan_says_that_deleting_a_cluster_ends_the_run():
    (effect,) = plan_of(RUNNING, delete=[A]).effects
    assert effect.latest.note == "the staged update run release fails"
