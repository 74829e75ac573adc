"""Deleting a pool, and its class with it."""

import pytest

from policies.engine.ordering import with_apply_order
from policies.engine.phrasing import effect_as_json
from tests.changes import batch_of, moves, plan_of
from tests.karpenter.builders import (
    GONE,
    auto_class,
    auto_reference,
    deny,
    ec2,
    hashed,
    node_of,
    pool,
    pool_with,
    reference,
    stored,
    warn,
)
from tests.support import ENGINE, engine_with, found, judge, request_for, state_with

POOL, CLASS = pool_with(), stored(ec2())
NODE, ORPHAN = node_of(POOL), node_of(POOL, "orphan", ownerReferences=[])
MOVED = stored(pool_with(ref=reference("EC2NodeClass", "next")))
DRAINS = warn("pool-delete-drains", "metadata.name")


def test_a_pool_and_its_class_can_go_in_one_change():
    change = ([CLASS, stored(POOL), NODE], [], [ec2(), POOL])
    batch = batch_of(*change)
    of_class, of_pool = (each.decision for each in with_apply_order(batch, list(batch.judge())))
    assert (of_class.denied, found(of_pool)) == (False, DRAINS)
    planned = plan_of(*change)
    assert (moves(planned), planned.dependents) == ({"NodePool/pool": (["a"], [])}, ())
    assert "at once" in planned.effects[0].latest.note


@pytest.mark.parametrize(
    ("state", "expected"),
    [
        pytest.param([NODE], [], id="its pool is gone"),
        pytest.param([NODE, POOL | {"metadata": {"name": "pool", **GONE}}], [], id="its pool is terminating"),
        pytest.param([NODE, MOVED], warn("delete-used-by-claim", "metadata.name"), id="its pool has moved"),
        pytest.param([ORPHAN], deny("delete-used-by-claim", "metadata.name"), id="it has no owner"),
    ],
)
def test_deleting_the_class_of_a_claim(state, expected):
    assert found(judge(CLASS, state, delete=True)) == expected


@pytest.mark.parametrize("nodes", [[], [NODE]], ids=["an empty pool", "a pool with nodes"])
def test_the_order_of_the_two_deletions_is_given_and_works(nodes):
    batch = batch_of([CLASS, stored(POOL), *nodes], [], [ec2(), POOL])
    of_class = with_apply_order(batch, list(batch.judge()))[0].decision
    assert found(of_class) == [("warn", "object.apply-order", "metadata.name")]
    assert not judge(stored(POOL), [CLASS, *nodes], delete=True).denied
    assert found(judge(CLASS, nodes, delete=True)) == []


def test_moving_a_pool_off_a_deleted_class_says_nothing_more_of_its_nodes():
    planned = plan_of([CLASS, stored(POOL), NODE], [ec2("next"), MOVED], [ec2()])
    assert (moves(planned), planned.dependents) == ({"NodePool/pool": (["a"], [])}, ())


def test_a_running_node_is_not_told_to_change_its_immutable_reference():
    (finding,) = judge(NODE, [stored(POOL)]).findings
    assert finding.rule == "nodeclass.ref-missing"
    assert finding.message.endswith("create it again")
    assert found(judge(NODE, [stored(POOL), CLASS])) == []


def test_a_class_edit_replaces_nothing_in_a_pool_that_is_being_deleted():
    leaving = stored(pool(reference("EC2NodeClass"), metadata=GONE))
    assert moves(plan_of([CLASS, leaving, NODE], [ec2(tags={"team": "ml"})])) == {}


def test_a_claim_that_is_taken_out_of_its_pool_is_not_said_to_be_replaced():
    released = NODE | {"metadata": NODE["metadata"] | {"labels": {"karpenter.sh/nodepool": "other"}}}
    (effect,) = plan_of([CLASS, stored(POOL), NODE], [released]).effects
    assert effect.lost == ("a",)
    assert "replaced" not in effect_as_json(effect)["message"]


def test_the_pool_of_a_claim_is_read_live_before_a_denial():
    assert "NodePool pool" in map(str, judge(CLASS, [stored(POOL), NODE], delete=True).rests_on)


def test_deleting_a_pool_spares_the_claims_that_it_does_not_own():
    assert found(judge(stored(POOL), [CLASS, ORPHAN], delete=True)) == []
    assert moves(plan_of([CLASS, stored(POOL), NODE, ORPHAN], [], [POOL])) == {
        "NodePool/pool": (["a", "orphan"], ["orphan"])
    }


@pytest.mark.parametrize(("policy", "drains"), [("Background", True), ("Foreground", True), ("Orphan", False)])
def test_a_deletion_that_orphans_drains_nothing(policy, drains):
    request = request_for(stored(POOL), operation="DELETE", options={"propagationPolicy": policy})
    decision = ENGINE.validate(request, state_with([CLASS, stored(POOL), NODE]))
    assert (found(decision), any(effect.lost for effect in decision.effects)) == (DRAINS * drains, drains)


def test_another_providers_kind_named_nodeclass_is_not_auto_mode():
    foreign = pool_with(ref=auto_reference() | {"group": "example.com"})
    assert found(judge(foreign)) == found(judge(auto_class(), [foreign], delete=True)) == []


@pytest.mark.parametrize(("uid", "denied"), [("", False), ("uid-a", True)], ids=["written by hand", "a real orphan"])
def test_a_claim_with_only_the_label_goes_with_its_pool(uid, denied):
    batch = batch_of([ec2(), POOL, node_of(POOL, ownerReferences=[], uid=uid)], [], [ec2(), POOL])
    assert with_apply_order(batch, list(batch.judge()))[0].decision.denied == denied


def static(replicas):
    return pool_with(spec={"replicas": replicas})


DRIFTED = [node_of(POOL, name, annotations=hashed("NodePool", "earlier")) for name in "bcd"]
REMOVALS = {
    "the pool is deleted": ([], [static(4)], "abcd", ["deny"]),
    "replicas falls to 0": ([static(0)], [], "abcd", ["deny"]),
    "replicas falls to 1": ([static(1)], [], "bcd", ["warn"]),
    "the change deletes 3 NodeClaims": ([], DRIFTED, "bcd", ["deny"]),
}


@pytest.mark.parametrize("why", REMOVALS)
def test_nodes_that_have_drifted_count_when_they_go_at_once(why):
    written, deleted, lost, severities = REMOVALS[why]
    change = ([CLASS, stored(static(4)), NODE, *DRIFTED], written, deleted)
    (effect,) = (each for each in plan_of(*change).effects if each.about == "runningNodeClaims")
    assert effect.lost == tuple(lost)
    assert effect.latest.note.endswith(why)
    results = batch_of(*change, engine=engine_with({"guard": {"nodesReplaced": 2}})).judge()
    findings = (finding for each in results for finding in each.decision.findings)
    assert [finding.severity for finding in findings if finding.rule == "change.too-wide"] == severities
