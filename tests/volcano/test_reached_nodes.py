"""What `plan`, previews and the guard say of the Nodes that HyperNodes reach."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from policies.engine.explaining import Explainer
from policies.engine.request import User
from policies.volcano.hypernode.kinds import HYPERNODE, NODE, node_id
from tests.changes import moves, plan_of, recorded, recorded_cases, replay
from tests.support import ENGINE, NOW, engine_with, found, judge, request_for, state_with
from tests.volcano.objects import child, hypernode, labelled, named, node, pattern
from tests.volcano.test_topology import hypernodes, nodes, reached

MACHINES = [node("a1", rack="a"), node("a2", rack="a"), node("b1", rack="b"), node("b2", rack="b"), node("spare")]
RACK_A, RACK_B = (hypernode(f"rack-{rack}", labelled(rack=rack)) for rack in "ab")
SPINE_1, SPINE_2 = hypernode("spine-1", child("rack-a"), tier=2), hypernode("spine-2", child("rack-b"), tier=2)
CORE = hypernode("core", child("spine-1"), child("spine-2"), tier=3)
CLUSTER = [*MACHINES, RACK_A, RACK_B, SPINE_1, SPINE_2, CORE]
DETACHING = hypernode("core", child("spine-1"), tier=3)


def by_subject(planned):
    return {effect.subject.name: effect for effect in planned.effects}


@pytest.mark.parametrize("case", recorded_cases("topology"))
def test_agrees_with_the_tree_that_volcano_built(case):
    assert not replay("topology", case)


def test_the_delay_is_mentioned_wherever_a_running_scheduler_kept_a_node():
    cases = [case for case in recorded("topology") if case.get("lingering")]
    assert cases
    for case in cases:
        effects = plan_of(case["state"], case.get("apply", ()), case.get("delete", ())).effects
        noted = {effect.subject.path for effect in effects if "running scheduler" in effect.latest.note}
        lingering = {subject for subject in case["lingering"] if "rack" in subject}
        assert lingering, case["id"]
        assert lingering <= noted, case["id"]


NOTES = {
    "a detached spine": ([DETACHING], [], "core", "spine-2 has no parent now"),
    "a deleted rack": ([], [RACK_B], "core", "rack-b is deleted"),
    "a rack that moves": (
        [hypernode("spine-1", child("rack-a"), child("rack-b"), tier=2), hypernode("spine-2", named("spare"), tier=2)],
        [],
        "spine-2",
        "rack-b is under spine-1 now",
    ),
    "a narrower selector": ([hypernode("rack-a", named("a1"))], [], "rack-a", "1 Node is in no HyperNode now"),
    "a removed Node": ([], [MACHINES[0]], "rack-a", ""),
}


@pytest.mark.parametrize(("written", "deleted", "subject", "note"), NOTES.values(), ids=NOTES)
def test_the_note_says_what_becomes_of_what_leaves(written, deleted, subject, note):
    assert by_subject(plan_of(CLUSTER, written, deleted))[subject].latest.note == note


def test_each_effect_names_only_the_writes_that_move_it():
    written = [
        node("a1", rack="b"),
        node("b2", rack="b", new="x"),
        hypernode("rack-b", labelled(rack="b"), named("spare")),
    ]
    causes = {
        name: [each.name for each in effect.causes] for name, effect in by_subject(plan_of(CLUSTER, written)).items()
    }
    assert causes == {
        "rack-a": ["a1"],
        "spine-1": ["a1"],
        "rack-b": ["a1", "rack-b"],
        "spine-2": ["a1", "rack-b"],
        "core": ["rack-b"],
    }


def test_a_rack_that_is_emptied_gains_a_finding():
    (dependent,) = plan_of(CLUSTER, [node("a1", rack="typo"), node("a2", rack="typo")]).dependents
    assert (dependent.manifest.identity.name, [each.rule for each in dependent.new]) == (
        "rack-a",
        ["hypernode.no-node"],
    )


def test_no_change_plans_nothing():
    planned = plan_of(CLUSTER, CLUSTER, exhaustive=True)
    assert (planned.effects, planned.dependents) == ((), ())


def _by_name(documents):
    return {(each["kind"], each["metadata"]["name"]): each for each in documents}


_tiered = st.builds(lambda each, tier: each | {"spec": each["spec"] | {"tier": tier}}, hypernodes, st.integers(1, 2))


@settings(max_examples=120)
@given(st.lists(nodes | _tiered, min_size=5, max_size=14), st.lists(nodes | _tiered, max_size=3), st.integers(0, 2))
def test_a_plan_equals_a_walk_over_everything_before_and_after(stored, written, deletions):
    before, written = _by_name(stored), _by_name(written)
    deleted = {key: each for key, each in list(before.items())[:deletions] if key not in written}
    after = {key: each for key, each in (before | written).items() if key not in deleted}

    def walk(objects, name):
        cluster = {
            kind: {key[1]: each for key, each in objects.items() if key[0] == kind.name} for kind in (NODE, HYPERNODE)
        }
        return sorted(reached(name, cluster))

    change = list(before.values()), list(written.values()), list(deleted.values())
    planned, exhaustive = plan_of(*change), plan_of(*change, exhaustive=True)
    walked = {
        f"HyperNode/{name}": (walk(before, name), walk(after, name)) for kind, name in before | after if kind != "Node"
    }
    assert moves(planned) == {subject: pair for subject, pair in walked.items() if pair[0] != pair[1]}
    assert planned.effects == exhaustive.effects
    assert all(effect.causes for effect in planned.effects)
    assert [(each.manifest.identity, each.new, each.resolved) for each in planned.dependents] == [
        (each.manifest.identity, each.new, each.resolved) for each in exhaustive.dependents
    ]


PREVIEWS = {
    "a new leaf": (hypernode("x", pattern("spare")), "1 Node: spare"),
    "no change in its Nodes": (hypernode("rack-a", pattern("^a")), "2 Nodes: a1, a2"),
    "a detached spine": (DETACHING, "2 Nodes (was 4): a1, a2; loses b1, b2; spine-2 has no parent now"),
}


@pytest.mark.parametrize(("subject", "preview"), PREVIEWS.values(), ids=PREVIEWS)
def test_preview(subject, preview):
    assert judge(subject, CLUSTER).preview == preview


GUARDED = engine_with({"guard": {"nodesLost": 1}})
VOLCANO = User(username="system:serviceaccount:volcano-system:volcano-controllers")


@pytest.mark.parametrize("cached", [[CORE], [DETACHING], []], ids=["the old version", "the new one", "neither"])
def test_the_guard_refuses_a_wide_loss_whatever_the_cache_holds(cached):
    state = state_with([*CLUSTER[:-1], *cached], GUARDED)
    assert found(GUARDED.validate(request_for(DETACHING, old=CORE), state)) == [("deny", "change.too-wide", "")]
    assert found(GUARDED.validate(request_for(DETACHING, old=CORE, user=VOLCANO), state)) == []


def test_the_guard_lets_a_loss_within_the_limit_pass():
    request = request_for(hypernode("rack-a", named("a1")), old=RACK_A)
    assert found(GUARDED.validate(request, state_with(CLUSTER, GUARDED))) == []


def explained(name, cluster):
    return Explainer(ENGINE, state_with(cluster), NOW, verbose=False).standing(node_id(name))


def test_a_node_is_explained_by_the_hypernodes_that_reach_it():
    reasons = {each.subject.name: each.targets["a1"].reason for each in explained("a1", CLUSTER).target_of}
    assert reasons == {"rack-a": "selected by labels rack=a", "spine-1": "through rack-a", "core": "through spine-1"}


def test_a_node_outside_the_tree_is_told_its_near_miss():
    standing = explained("stray", [*CLUSTER, node("stray", rack="A")])
    assert standing.blocks == ('No HyperNode selects this Node: the label rack is "A", but rack-a selects "a".',)
