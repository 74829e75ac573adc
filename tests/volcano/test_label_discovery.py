"""What label discovery builds, and what an edit creates and deletes."""

import pytest

from policies.engine.phrasing import describe_effect
from tests.changes import batch_of, moves, plan_of
from tests.support import engine_with, found, judge
from tests.volcano.gangs import discovery, gpu_node, job, named_cases, task
from tests.volcano.objects import child, config_map, hypernode, named, node

SUBJECT = "ConfigMap/volcano-system/volcano-controller-configmap"
R1, R2, S1 = "hypernode-gpu-tier1-aaaaa", "hypernode-gpu-tier1-bbbbb", "hypernode-gpu-tier2-ccccc"


def discovered(name, *members, tier=1, **labels):
    (key,) = labels
    labels["volcano.sh/network-topology-source"] = "label"
    return hypernode(name, *members, tier=tier, tierName=key, labels=labels)


NODES = [node("n1", rack="r1", spine="s1"), node("n2", rack="r1", spine="s1"), node("n3", rack="r2", spine="s1")]
BUILT = [
    discovered(R1, named("n1"), named("n2"), rack="r1"),
    discovered(R2, named("n3"), rack="r2"),
    discovered(S1, child(R1), child(R2), tier=2, spine="s1"),
]
SETTLED = [*NODES, *BUILT, discovery(gpu=["spine", "rack"])]


def with_text(edit):
    document = discovery(gpu=["spine", "racks"])
    return document | {"data": {key: edit(text) for key, text in document["data"].items()}}


EDITS = {
    "misspelt first key": (discovery(gpu=["spine", "racks"]), []),
    "misspelt upper key": (discovery(gpu=["spines", "rack"]), [R1, R2]),
    "type with a repeated key": (discovery(gpu=["rack", "rack"]), []),
    "renamed type": (
        discovery(GPU_2=["rack"]),
        ["hypernode-gpu-2-tier1-* (rack=r1)", "hypernode-gpu-2-tier1-* (rack=r2)"],
    ),
    "key changes its tier": (discovery(gpu=["spine"]), ["hypernode-gpu-tier1-* (spine=s1)"]),
    "new rack": (node("n4", rack="r3"), ["hypernode-gpu-tier1-* (rack=r3)", R1, R2, S1]),
    "rack empties": (node("n3", rack="r1", spine="s1"), [R1, S1]),
}
QUIET = {
    "type for absent hardware": (discovery(gpu=["spine", "rack"], npu=["pod", "board"]),),
    "source is disabled": (with_text(lambda text: text.replace("true", "false")),),
    "file does not parse": (with_text(lambda text: f"{text}]"),),
    "an earlier source fails": (
        with_text(lambda text: text.replace("- config", "- {source: x, enabled: y}\n- config")),
    ),
    "a tenant's copy": (discovery("tenant", gpu=["racks"]),),
    "another label": (node("n1", rack="r1", spine="s1", team="x"),),
    "one Node loses the upper key": (node("n1", rack="r1"),),
}


@pytest.mark.parametrize(("edit", "after"), named_cases(EDITS))
def test_a_plan_shows_what_is_created_and_deleted(edit, after):
    assert moves(plan_of(SETTLED, [edit])) == {SUBJECT: ([R1, R2, S1], after)}
    assert moves(plan_of(SETTLED, [edit], exhaustive=True)) == {SUBJECT: ([R1, R2, S1], after)}


@pytest.mark.parametrize("edit", named_cases(QUIET))
def test_edits_that_move_nothing(edit):
    assert moves(plan_of(SETTLED, [edit])) == {}


def test_no_change_plans_nothing():
    assert not plan_of([*NODES, discovery(gpu=["spine", "rack"])], exhaustive=True).effects


def test_a_node_that_moves_changes_the_amounts():
    (effect,) = plan_of(SETTLED, [node("n2", rack="r2", spine="s1")]).effects
    assert (effect.resized, effect.after.amounts) == ((R1, R2), {R1: 1, R2: 2, S1: 3})


def test_a_relabelled_node_brings_a_second_parent_into_a_plan():
    (dependent,) = plan_of(SETTLED, [node("n2", rack="r1", spine="s2")]).dependents
    (finding,) = dependent.new
    assert "rack=r1 is under spine=s1 on n1 and under spine=s2 on n2" in finding.message


def test_a_misspelt_key_is_told_with_its_spelling_and_its_deletions():
    (finding,) = judge(discovery(gpu=["spine", "racks"]), [*NODES, *BUILT]).findings
    assert f"deletes 3 HyperNodes ({R1}, {R2}, {S1})" in finding.message
    assert finding.message.endswith('did you mean "rack"?')
    assert found(judge(discovery(gpu=["spine", "rack"]), [*NODES, *BUILT])) == []


def test_a_type_that_is_denied_gets_no_second_finding():
    assert [rule for _, rule, _ in found(judge(discovery(gpu=["x", "x"]), NODES))] == ["volcano.discovery-label-type"]


def test_explain_lists_the_hypernodes():
    (grid,) = judge(discovery(gpu=["spine", "rack"]), [*NODES, BUILT[0]]).explanation
    assert [(row[0], row[3]) for row in grid.rows] == [
        ("hypernode-gpu-tier2-* (spine=s1)", "3"),
        (R1, "2"),
        ("hypernode-gpu-tier1-* (rack=r2)", "1"),
    ]


def test_without_the_nodes_the_tree_is_not_checked():
    engine = engine_with({"families": {"hypernode": {"enabled": False}}})
    for decision in (judge(discovery(gpu=["x"]), complete=False), judge(discovery(gpu=["x"]), NODES, engine=engine)):
        assert not decision.findings
        assert "volcano.discovery-missing-tier" in dict(decision.unchecked)
    assert not judge(config_map(""), complete=False).unchecked


def in_rack(name, rack, spine="s1"):
    return gpu_node(name) | node(name, rack=rack, spine=spine)


TRAIN = "Job/default/train"
PAIR = job(task(2), tier="rack")
GPU_NODES = [in_rack("n1", "r1"), in_rack("n2", "r1"), in_rack("n3", "r2")]
WITH_A_JOB = [*GPU_NODES, *BUILT, discovery(gpu=["spine", "rack"]), PAIR]
NEW_RACK = "hypernode-gpu-tier1-* (rack=r3)"
JOB_MOVES = {
    "Node moves to the other rack": ([in_rack("n2", "r2")], [], [R2]),
    "Node joins a rack": ([in_rack("n4", "r2")], [], [R1, R2]),
    "new rack": ([in_rack("n4", "r3"), in_rack("n5", "r3")], [], [NEW_RACK, R1]),
    "deleted rack is built again": ([], [BUILT[0]], ["hypernode-gpu-tier1-* (rack=r1)"]),
}


@pytest.mark.parametrize(("written", "deleted", "after"), named_cases(JOB_MOVES))
def test_jobs_are_predicted_on_the_tree_that_discovery_builds(written, deleted, after):
    for exhaustive in (False, True):
        planned = plan_of(WITH_A_JOB, written, deleted, exhaustive=exhaustive)
        assert moves(planned)[TRAIN] == ([R1], after)
        assert all(effect.causes for effect in planned.effects)
        assert not any(effect.doubt for effect in planned.effects if effect.about != "nodes")


def effect_on_the_job(state, *written):
    return next((effect for effect in plan_of(state, written).effects if effect.subject.path == TRAIN), None)


def test_a_misspelt_key_takes_the_limit_from_a_job():
    effect = effect_on_the_job(WITH_A_JOB, discovery(gpu=["spine", "racks"]))
    assert describe_effect(effect).startswith("no tier limit confines it any more")
    assert [cause.path for cause in effect.causes] == [SUBJECT]


def test_a_second_parent_makes_the_prediction_for_a_job_uncertain():
    assert "two parents" in effect_on_the_job(WITH_A_JOB, in_rack("n4", "r2", spine="s2")).doubt


def test_a_file_that_has_built_nothing_moves_no_job():
    assert effect_on_the_job([*GPU_NODES, discovery(gpu=["rack"]), PAIR], in_rack("n4", "r2")) is None


def test_a_placeholder_for_a_key_makes_the_deletions_uncertain():
    state = [*NODES, *BUILT, discovery(gpu=["${RACK}"])]
    (effect,) = plan_of(state, [discovery(gpu=["spine", "${RACK}"])]).effects
    assert "placeholder" in effect.doubt


@pytest.mark.parametrize(
    ("deleted", "doubted"),
    named_cases({"a rack": (BUILT[0], {R1: False, S1: True}), "a Node": (NODES[0], {R1: False, S1: False})}),
)
def test_only_a_loss_that_discovery_undoes_is_uncertain(deleted, doubted):
    planned = plan_of(SETTLED, [], [deleted])
    assert {each.subject.name: bool(each.doubt) for each in planned.effects if each.about == "nodes"} == doubted
    assert planned.dependents == ()


@pytest.mark.parametrize(("added", "warned"), [([], True), ([in_rack("n4", "r1")], False)], ids=["settled", "growing"])
def test_a_job_is_not_judged_on_a_tree_that_is_about_to_change(added, warned):
    cordoned = GPU_NODES[2] | {"spec": {"unschedulable": True}}
    decision = next(batch_of(WITH_A_JOB[:-1], [job(task(3)), cordoned, *added]).judge()).decision
    assert (bool(decision.findings), "hypernode.no-room" in dict(decision.unchecked)) == (warned, not warned)


def test_a_stored_job_gets_no_finding_from_a_tree_that_is_about_to_change():
    assert plan_of(WITH_A_JOB, [], [BUILT[0]]).dependents == ()
