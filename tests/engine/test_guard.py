import pytest

from policies.engine.budget import Budget
from policies.engine.overrides import OVERRIDE
from policies.engine.request import User
from tests.changes import batch_of
from tests.engine.deliveries import CONTROLLER, DEPOT, DEPOTS_TODAY, FAMILY, Post, delivery, depot
from tests.support import engine_with, request_for, state_with

TOO_WIDE, LOSES_EVERYTHING = "change.too-wide", "change.loses-everything"
NORTH = delivery("north")
TERMINATING = {"deletionTimestamp": "2027-01-01T00:00:00Z"}


def guarded(limit=2, **config):
    return engine_with({"guard": {"clustersLost": limit}, **config}, [FAMILY])


def admit(engine, new, old=NORTH, state=None, **fields):
    state = state or state_with([*DEPOTS_TODAY, NORTH], engine)
    decision = engine.validate(request_for(new, old, engine=engine, **fields), state, details=())
    assert decision.crashes == ()
    return decision


def of_guard(decision):
    return [(each.severity, each.rule) for each in decision.findings if each.rule.startswith("change.")]


@pytest.mark.parametrize(
    ("limit", "new", "expected"),
    [
        pytest.param(2, delivery("south"), [("deny", TOO_WIDE)], id="past the limit"),
        pytest.param(3, delivery("south"), [], id="at the limit"),
        pytest.param(0, delivery("north", parcels=5), [], id="nothing is lost"),
        pytest.param(2, delivery("south", later=True), [], id="lost only later"),
        pytest.param(2, delivery("south", doubt="who knows"), [("warn", TOO_WIDE)], id="uncertain"),
        pytest.param(2, delivery("south", doubt="who knows", surelyLost=3), [("deny", TOO_WIDE)], id="near certain"),
        pytest.param(3, delivery("nroth"), [("warn", LOSES_EVERYTHING)], id="emptied within the limit"),
        pytest.param(
            2, delivery("south", metadata={"annotations": {OVERRIDE: TOO_WIDE}}), [("warn", TOO_WIDE)], id="overridden"
        ),
    ],
)
def test_an_update(limit, new, expected):
    assert of_guard(admit(guarded(limit), new)) == expected


def test_a_deletion_counts_and_is_not_an_update_that_loses_everything():
    assert of_guard(admit(guarded(), NORTH, old=None, operation="DELETE")) == [("deny", TOO_WIDE)]
    assert of_guard(admit(guarded(3), NORTH, old=None, operation="DELETE")) == []


def test_a_write_is_refused_for_what_it_takes_from_another_object_which_is_then_read_live():
    decision = admit(guarded(0), DEPOTS_TODAY[0], old=None, operation="DELETE", origin="check")
    assert of_guard(decision) == [("deny", TOO_WIDE)]
    assert [str(ref) for ref in decision.rests_on] == ["Delivery post/mail"]


def test_at_admission_a_tenants_placement_blocks_no_write_outside_its_namespace():
    assert of_guard(admit(guarded(0), DEPOTS_TODAY[0], old=None, operation="DELETE")) == [("warn", TOO_WIDE)]


@pytest.mark.parametrize(
    "username",
    [
        pytest.param(CONTROLLER, id="the upstream's controller"),
        pytest.param("system:serviceaccount:kube-system:namespace-controller", id="the deletion of a namespace"),
        pytest.param("system:serviceaccount:kube-system:generic-garbage-collector", id="the deletion of an owner"),
    ],
)
def test_controllers_are_never_stopped(username):
    assert of_guard(admit(guarded(), NORTH, old=None, operation="DELETE", user=User(username=username))) == []


def test_a_terminating_object_is_never_stopped():
    new, old = delivery("south", metadata=TERMINATING), delivery("north", metadata=TERMINATING)
    assert of_guard(admit(guarded(), new, old)) == []


def test_on_a_stale_cache_it_warns():
    engine = guarded()
    state = state_with([*DEPOTS_TODAY, NORTH], engine)
    state.stale.add(DEPOT)
    assert of_guard(admit(engine, delivery("south"), state=state)) == [("warn", TOO_WIDE)]


def test_without_the_state_or_the_budget_it_is_not_checked():
    engine = guarded()
    for decision in (
        admit(engine, delivery("south"), state=state_with([], engine, complete=False)),
        admit(engine, delivery("south"), budget=Budget(1)),
    ):
        assert of_guard(decision) == []
        assert TOO_WIDE in dict(decision.unchecked)


@pytest.mark.parametrize(
    ("mode", "expected"), [pytest.param("warn", [("warn", TOO_WIDE)], id="warn"), pytest.param("off", [], id="off")]
)
def test_it_takes_modes(mode, expected):
    assert of_guard(admit(guarded(rules={TOO_WIDE: mode}), delivery("south"))) == expected


def test_without_a_guard_a_real_write_is_predicted_only_if_it_may_lose_everything():
    engine, runs = engine_with(families=[FAMILY]), Post.runs
    assert of_guard(admit(engine, delivery("south"))) == []
    assert Post.runs == runs
    assert of_guard(admit(engine, delivery("nroth"))) == [("warn", LOSES_EVERYTHING)]


def test_several_writes_that_pass_the_limit_together_are_refused_once():
    moved = [depot(name, "west") for name in ("n1", "n2")]
    results = batch_of([*DEPOTS_TODAY, NORTH], moved, engine=guarded(1)).judge()
    assert [of_guard(result.decision) for result in results] == [[("deny", TOO_WIDE)], []]


def test_deleting_a_namespace_takes_its_objects_along():
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "post"}}
    results = batch_of([*DEPOTS_TODAY, NORTH], delete=[namespace, NORTH], engine=guarded()).judge()
    assert [of_guard(result.decision) for result in results] == [[], []]


def test_a_namespace_that_is_only_assumed_leads_to_no_denial():
    stored, written = (delivery(zone, metadata={"namespace": at}) for zone, at in (("north", "default"), ("south", "")))
    (result,) = batch_of([*DEPOTS_TODAY, stored], [written], engine=guarded()).judge()
    assert of_guard(result.decision) == [("warn", TOO_WIDE)]


def test_an_update_that_loses_everything_is_reported_though_a_deletion_has_a_share_in_it():
    moved = [depot(name, "west") for name in ("n2", "n3")]
    results = batch_of([*DEPOTS_TODAY, NORTH], moved, DEPOTS_TODAY[:1], engine=guarded(9)).judge()
    assert [of_guard(result.decision) for result in results] == [[("warn", LOSES_EVERYTHING)], [], []]


def test_a_write_that_the_webhook_never_sees_is_called_so_and_can_be_overridden():
    node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n", "labels": {"rack": "a"}}}
    member = {"type": "Node", "selector": {"labelMatch": {"matchLabels": {"rack": "a"}}}}
    rack = {"apiVersion": "topology.volcano.sh/v1alpha1", "kind": "HyperNode", "metadata": {"name": "a"}}
    state, engine = [node, rack | {"spec": {"tier": 1, "members": [member]}}], engine_with({"guard": {"nodesLost": 0}})

    def finding_on(metadata):
        (result,) = batch_of(state, [node | {"metadata": {"name": "n", **metadata}}], engine=engine).judge()
        return result.decision.findings[0]

    assert "only the command line stops it" in finding_on({}).message
    assert [finding_on(each).severity for each in ({}, {"annotations": {OVERRIDE: TOO_WIDE}})] == ["deny", "warn"]


def test_a_loss_that_a_placeholder_seems_to_cause_is_not_checked():
    (result,) = batch_of([*DEPOTS_TODAY, NORTH], [delivery("${ZONE}")], engine=guarded()).judge()
    assert of_guard(result.decision) == []
    assert dict(result.decision.unchecked).keys() >= {TOO_WIDE, LOSES_EVERYTHING}
