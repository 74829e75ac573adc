"""Deleting and editing a class that is in use."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.engine import Ref
from policies.karpenter.kinds import NODE_CLAIM
from policies.karpenter.tables import NodeLinks
from tests.karpenter.builders import GONE, aks, claim, class_ref, deny, named, pool, reference, warn
from tests.support import ENGINE, found, judge, request_for, state_with

BY_POOL, BY_CLAIM = deny("delete-used-by-pool", "metadata.name"), deny("delete-used-by-claim", "metadata.name")
CLAIMS = [claim(), claim(reference("EC2NodeClass"), "on-aws")]


@pytest.mark.parametrize(
    ("state", "expected"),
    named(
        {
            "a pool and a claim": ([pool(), claim()], BY_CLAIM + BY_POOL),
            "a claim without a group": ([claim(reference(group=""))], BY_CLAIM),
            "terminating users": ([pool(metadata=GONE), claim(metadata=GONE)], []),
            "pools of other classes": (
                [pool(reference(name="other")), pool(reference(group="example.com"), "foreign")],
                [],
            ),
            "claims of other kinds": (
                [claim(reference("KaitoNodeClass")), claim(reference("EC2NodeClass"), "on-aws")],
                [],
            ),
            "beside a damaged pool": ([pool() | {"spec": {"template": 3}}, claim()], BY_CLAIM),
        }
    ),
)
def test_deletion_is_judged_by_its_users_alone(state, expected):
    assert found(judge(aks(vnetSubnetID="bad"), state, delete=True)) == expected


def test_collection_delete_names_a_few_users():
    state = state_with([claim(name=f"c{n:02}") for n in range(40)])
    decision = ENGINE.validate(request_for(aks(), operation="DELETE", name=""), state)
    assert list(decision.rests_on) == [Ref(NODE_CLAIM, ("", name)) for name in ("c00", "c01", "c02")]
    assert "40 NodeClaims (c00, c01, c02" in decision.findings[0].message


def test_override_lets_a_deletion_pass():
    overridden = aks(metadata={"annotations": {"kube-usher/override": "nodeclass.delete-used-by-pool"}})
    assert judge(overridden, [pool()], delete=True).verdict == "warn"
    assert judge(overridden, [pool(), claim()], delete=True).denied


@pytest.mark.parametrize(
    ("metadata", "removed", "state", "warns"),
    named(
        {
            "a claim is left": (GONE, "karpenter.azure.com/termination", [claim(metadata=GONE)], True),
            "only a pool is left": (GONE, "karpenter.azure.com/termination", [pool()], False),
            "another finalizer": (GONE, "example.com/other", [claim()], False),
            "not terminating": ({}, "karpenter.azure.com/termination", [claim()], False),
        }
    ),
)
def test_finalizer_removal(metadata, removed, state, warns):
    decision = judge(aks(metadata=metadata), state, old=aks(metadata=metadata | {"finalizers": [removed]}))
    assert found(decision) == warn("finalizer-removed", "metadata.finalizers") * warns


def test_explanation_lists_the_users():
    (grid,) = judge(aks(), [pool(), claim(), claim(name="old", metadata=GONE)]).explanation
    assert grid.rows == [
        ("NodePool", "live", "1", "pool"),
        ("NodeClaim", "live", "1", "claim"),
        ("NodeClaim", "terminating", "1", "old"),
    ]


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(["x", "y", None]), st.booleans())))
def test_index_agrees_with_a_scan(events):
    state, claims = state_with([]), {}
    for name, target, live in events:
        claims[name] = (target, live)
        document = target and json.dumps(claim(reference(name=target), name, {} if live else GONE)).encode()
        state.put(Ref(NODE_CLAIM, ("", name)), document)
    links = state.index(NodeLinks)
    assert links.named_classes() == {class_ref(target) for target, _ in claims.values() if target}
    for target in "xy":
        indexed = {(name, row.live) for row, names in links.claims_of(class_ref(target)).items() for name in names}
        assert indexed == {(name, live) for name, (named, live) in claims.items() if named == target}
