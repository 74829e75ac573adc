import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.engine.batch import Batch, Stored
from policies.engine.manifest import Manifest
from policies.engine.phrasing import effect_as_json
from policies.engine.planning import plan
from tests.changes import batch_of, moves, plan_of
from tests.engine.deliveries import DEPOTS_TODAY, FAMILY, delivery, depot
from tests.support import NOW, engine_with

ENGINE = engine_with(families=[FAMILY])
NORTH, SOUTH = delivery("north"), delivery("south", "parcels")
STATE = [*DEPOTS_TODAY, NORTH, SOUTH]
CONFIG_MAP = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "other", "namespace": "post"}}


def planned(apply=(), delete=(), state=STATE):
    return plan_of(state, apply, delete, engine=ENGINE)


@pytest.mark.parametrize(
    ("apply", "delete", "expected"),
    [
        pytest.param([delivery("south")], [], {"Delivery/post/mail": (["n1", "n2", "n3"], ["s1"])}, id="an edit"),
        pytest.param([delivery("south", "new")], [], {"Delivery/post/new": ([], ["s1"])}, id="a new subject"),
        pytest.param([], [SOUTH], {"Delivery/post/parcels": (["s1"], [])}, id="a deleted subject"),
        pytest.param([], [depot("s1", "south")], {"Delivery/post/parcels": (["s1"], [])}, id="an unchanged subject"),
        pytest.param([depot("w1", "west")], [], {}, id="nothing moves"),
    ],
)
def test_effects(apply, delete, expected):
    assert moves(planned(apply, delete)) == expected


def test_the_greatest_loss_comes_first_and_later_effects_last():
    state = [*STATE, delivery("north", "slow", later=True)]
    apply = [delivery("west", "slow", later=True), delivery("west", "parcels"), delivery("south")]
    assert [effect.subject.name for effect in planned(apply, state=state).effects] == ["mail", "parcels", "slow"]


def test_an_effect_as_json():
    (effect,) = planned(
        [delivery("south", "parcels", parcels=4)], state=[*STATE, delivery("south", "parcels", parcels=2)]
    ).effects
    assert effect_as_json(effect) == {
        "apiVersion": "post.example/v1",
        "kind": "Delivery",
        "namespace": "post",
        "name": "parcels",
        "about": "clusters",
        "when": "now",
        "certain": True,
        "before": ["s1"],
        "after": ["s1"],
        "amounts": {"before": {"s1": 2}, "after": {"s1": 4}},
        "causes": ["Delivery/post/parcels"],
        "message": "1 cluster; changes s1 2 -> 4",
    }


def test_dependents_gain_and_lose_findings_and_a_reworded_one_is_neither():
    state = [*STATE, delivery("west", "waiting"), delivery("east", "still-waiting")]
    dependents = planned([depot("s1", "west"), depot("x1", "x")], state=state).dependents
    assert [(each.manifest.key[1], len(each.new), len(each.resolved)) for each in dependents] == [
        ("parcels", 1, 0),
        ("waiting", 0, 1),
    ]


def test_a_change_that_is_not_modelled_is_not_called_no_change():
    result = planned([delivery("north", unread="x"), CONFIG_MAP, SOUTH])
    assert [each.name for each in result.without_effect] == ["mail"]
    assert [each.name for each in result.unmodelled] == ["other"]


def test_without_the_state_nothing_is_predicted_and_the_plan_says_so():
    batch = Batch(ENGINE, [Manifest(NORTH, ENGINE)], [], Stored(manifests=[], complete=False), NOW)
    result = plan(batch)
    assert (result.effects, result.without_effect) == ((), ())
    assert [[each.name for each in objects] for objects in result.unpredicted.values()] == [["mail"]]


def test_a_placeholder_makes_an_effect_uncertain():
    (effect,) = planned([delivery("${ZONE}")]).effects
    assert "${ZONE}" in effect.doubt


def test_a_bug_in_a_predictor_is_reported():
    result = plan(batch_of(STATE, [delivery("bug")], engine=ENGINE))
    assert ([crash.where for crash in result.crashes], result.without_effect) == (["Post"], ())


ZONES = st.sampled_from(["north", "south", "west"])
OBJECTS = st.lists(
    st.builds(depot, st.sampled_from("abc"), ZONES) | st.builds(delivery, ZONES, st.sampled_from("xyz")),
    unique_by=lambda document: document["metadata"]["name"],
)


@given(OBJECTS, OBJECTS, OBJECTS)
def test_planning_the_dependents_equals_planning_everything_and_leaves_the_state_alone(state, apply, delete):
    batch = batch_of(state, apply, delete, engine=ENGINE)
    objects = dict(batch.state.objects)
    narrow, wide = plan(batch), plan_of(state, apply, delete, engine=ENGINE, exhaustive=True)
    assert narrow.effects == wide.effects
    assert [each.manifest.identity for each in narrow.dependents] == [
        each.manifest.identity for each in wide.dependents
    ]
    assert batch.state.objects == objects


def test_a_new_object_in_an_assumed_namespace_may_have_other_effects():
    (reason,) = planned([delivery("south", metadata={"namespace": ""})]).unpredicted
    assert "--namespace" in reason


def test_of_two_equal_losses_the_one_that_leaves_less_comes_first():
    state = [*STATE, depot("s2", "south")]
    effects = planned(delete=[depot("n1", "north"), depot("s1", "south")], state=state).effects
    assert [effect.subject.name for effect in effects] == ["parcels", "mail"]
