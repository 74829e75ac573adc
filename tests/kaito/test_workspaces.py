"""Preferred nodes and tuning types, and what a plan says of KAITO."""

import pytest

from tests.changes import moves, plan_of
from tests.kaito.builders import KARPENTER, declaring, gates, kaito, workspace
from tests.karpenter.builders import aks, pool
from tests.support import found, judge

PREFERRED = {
    "no controller": ([], True),
    "0.8.0": ([kaito(tag="0.8.0")], True),
    "an unknown release": ([kaito(tag="nightly")], True),
    "0.7.2": ([kaito(tag="0.7.2")], False),
    "a release before all that usher judges": ([kaito(tag="0.2.2")], False),
    "an old ragengine": ([kaito(tag="0.7.2", role="ragengine")], True),
    "an old look-alike": ([kaito(tag="0.7.2", metadata={"namespace": "tenant"})], True),
}


@pytest.mark.parametrize(("state", "warns"), PREFERRED.values(), ids=PREFERRED)
def test_preferred_nodes(state, warns):
    expected = ("warn", "kaito.preferred-nodes", "resource.preferredNodes")
    assert found(judge(workspace(preferredNodes=["gpu-1"]), state)) == [expected] * warns


AWS_TYPE = workspace(instanceType="g5.xlarge", tuning=True)
TUNING = {
    "an AWS type on arc": (AWS_TYPE, [kaito(cloud="arc")], True),
    "inference": (workspace(instanceType="g5.xlarge"), [kaito()], False),
    "no type, on the user's own nodes": (workspace(tuning=True), [kaito()], False),
    "one of two clouds fits": (AWS_TYPE, [kaito(), kaito(cloud="aws", metadata={"name": "second"})], False),
    "a hidden cloud": (AWS_TYPE, [kaito(cloud=None, envFrom=[{}])], False),
}


@pytest.mark.parametrize(("document", "state", "warns"), TUNING.values(), ids=TUNING)
def test_tuning_instance_type(document, state, warns):
    assert found(judge(document, state)) == [("warn", "kaito.tuning-instance-type", "resource.instanceType")] * warns


def test_a_plan_shows_the_gates_that_change():
    assert moves(plan_of([kaito()], [kaito(gates("vLLM=false"))])) == {
        "Deployment/kaito-workspace/workspace": (
            ["enableInferenceSetController", "vLLM"],
            ["enableInferenceSetController"],
        )
    }


CHANGES = {
    "KAITO drops a class": ([kaito(KARPENTER, declaring("other"))], [], {"Workspace"}),
    "KAITO moves to another cloud": ([kaito(cloud="aws")], [], {"Workspace", "AKSNodeClass", "NodePool"}),
    "the class is edited": ([aks(maxPods=50)], [], {"Deployment"}),
    "the class is deleted": ([], [aks()], {"Workspace", "NodePool"}),
}


@pytest.mark.parametrize("exhaustive", [False, True], ids=["reached", "exhaustive"])
@pytest.mark.parametrize(("applied", "deleted", "kinds"), CHANGES.values(), ids=CHANGES)
def test_a_plan_lists_the_objects_that_gain_findings(applied, deleted, kinds, exhaustive):
    state = [kaito(KARPENTER, declaring(maxPods=30)), aks(maxPods=30), pool(), workspace(node_class="gpu")]
    planned = plan_of(state, applied, deleted, exhaustive=exhaustive)
    assert {dependent.manifest.kind_name for dependent in planned.dependents if dependent.new} == kinds
