"""What a plan takes an apply to keep of the stored object, and when it calls a manifest unchanged."""

import json

import pytest

from policies.engine.batch import Batch, Stored
from policies.engine.manifest import Manifest
from policies.engine.planning import plan
from tests.changes import ABOUT, plan_of, recorded
from tests.engine.deliveries import DEPOTS_TODAY, FAMILY, delivery, depot
from tests.support import NOW, engine_with

ENGINE = engine_with(families=[FAMILY])
LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration"


def live(document, last_applied=None):
    annotations = {"annotations": {LAST_APPLIED: json.dumps(last_applied)}} if last_applied else {}
    return document | {"metadata": document["metadata"] | {"uid": "u"} | annotations}


def planned(stored, written, base=None, *, others=DEPOTS_TODAY, whole=True):
    state = Stored(manifests=[Manifest(document, ENGINE, whole=whole) for document in (*others, stored)])
    earlier = [Manifest(base, ENGINE)] if base else []
    return plan(Batch(ENGINE, [Manifest(written, ENGINE)], [], state, NOW, base=earlier))


SCALED, UNSCALED, MOVED = delivery("north", parcels=9), delivery("north"), delivery("south")


@pytest.mark.parametrize(
    ("stored", "written", "base", "parcels"),
    [
        pytest.param(live(SCALED, UNSCALED), MOVED, None, 9, id="the last applied manifest never set it"),
        pytest.param(live(SCALED), MOVED, UNSCALED, 9, id="the base never set it"),
        pytest.param(live(SCALED, SCALED), MOVED, None, None, id="the last applied manifest set it"),
        pytest.param(live(SCALED, UNSCALED), MOVED, SCALED, None, id="the base set it"),
        pytest.param(live(SCALED), MOVED, None, None, id="nothing shows who set it"),
        pytest.param(live(SCALED), MOVED, delivery("west"), None, id="the state is older than the base"),
        pytest.param(live(SCALED, UNSCALED), live(MOVED), None, None, id="it was cut from a copy of the object"),
    ],
)
def test_a_field_that_the_manifest_lacks_stays_if_somebody_else_set_it(stored, written, base, parcels):
    (effect,) = planned(stored, written, base).effects
    assert effect.after.targets["s1"].amount == parcels


def test_a_label_that_the_base_never_set_stays():
    base = depot("s1", "south") | {"metadata": {"name": "s1"}}
    edited = depot("s1", "south") | {"metadata": {"name": "s1", "labels": {"owner": "me"}}}
    assert planned(live(depot("s1", "south")), edited, base, others=[MOVED]).effects == ()


def test_a_label_that_a_manifest_adds_is_a_change_to_a_snapshot():
    bare = depot("s1", "south") | {"metadata": {"name": "s1"}}
    (effect,) = planned(live(bare, bare), depot("s1", "south"), others=[MOVED], whole=False).effects
    assert effect.gained == ("s1",)


def test_a_manifest_that_equals_a_snapshot_as_far_as_that_goes_is_not_called_unchanged():
    result = planned(live(UNSCALED), delivery("north", colour="red"), whole=False)
    assert (result.effects, list(result.unpredicted.values())) == ((), [(Manifest(UNSCALED, ENGINE).identity,)])


def test_an_apply_that_undoes_a_manual_edit_is_planned_though_the_base_is_the_same():
    (effect,) = planned(live(MOVED), UNSCALED, UNSCALED).effects
    assert effect.lost == ("s1",)


@pytest.mark.parametrize("name", ABOUT)
def test_applying_a_recorded_state_to_itself_plans_nothing(name):
    for case in recorded(name)[::10]:
        manifests = [{key: value for key, value in each.items() if key != "status"} for each in case["state"]]
        result = plan_of(case["state"], manifests)
        assert (result.effects, result.dependents, result.without_effect, result.unmodelled) == ((), (), (), ())


def test_a_placeholder_that_the_base_has_too_keeps_its_stored_value():
    templated = delivery("${ZONE}")
    assert planned(live(UNSCALED), templated, templated).changed == 0
    (effect,) = planned(live(SCALED), delivery("${ZONE}", parcels=2), delivery("${ZONE}", parcels=9)).effects
    assert (effect.doubt, effect.lost, len(effect.resized)) == ("", (), 3)


def test_a_new_placeholder_is_not_taken_for_the_stored_value():
    (effect,) = planned(live(UNSCALED), delivery("${OTHER}"), delivery("${ZONE}")).effects
    assert "${OTHER}" in effect.doubt


@pytest.mark.parametrize(
    "written",
    [
        pytest.param(MOVED | {"apiVersion": "post.example/v9"}, id="a version that usher does not know"),
        pytest.param(delivery("south", name=""), id="a name that is yet to be generated"),
    ],
)
def test_an_object_that_no_predictor_is_shown_still_counts_as_changed(written):
    result = planned(UNSCALED, written)
    assert (result.changed, len(result.unmodelled)) == (1, 1)
