import pytest

from policies.builtin import FAMILIES
from tests.support import ROOT, engine_with, judge
from webhook.cli.inputs.extensions import policy_families

ENGINE = engine_with(families=[*FAMILIES, *policy_families([ROOT / "examples" / "policies"])])


def manifest(api_version, kind, name, labels=None, **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "labels": labels or {}}, **fields}


def denying(document, state=()):
    decision = judge(document, state, engine=ENGINE)
    assert not [rule for rule, _ in decision.unchecked if rule.startswith("policy.")]
    return [finding.rule for finding in decision.findings if finding.rule.startswith("policy.")]


@pytest.mark.parametrize(("nodes", "rules"), [(64, []), (65, ["policy.rack-size"])])
def test_rack_size(nodes, rules):
    members = [{"type": "Node", "selector": {"regexMatch": {"pattern": "^node-"}}}]
    rack = manifest("topology.volcano.sh/v1alpha1", "HyperNode", "rack", spec={"tier": 1, "members": members})
    assert denying(rack, [manifest("v1", "Node", f"node-{i}") for i in range(nodes)]) == rules


@pytest.mark.parametrize(("environment", "rules"), [("test", []), ("production", ["policy.two-clusters"])])
def test_two_clusters(environment, rules):
    spec = {"resourceSelectors": [{"group": "", "version": "v1", "kind": "Namespace", "name": "shop"}]}
    labels = {"environment": environment}
    placement = manifest("placement.kubernetes-fleet.io/v1", "ClusterResourcePlacement", "shop", labels, spec=spec)
    assert denying(placement) == rules
    spec["policy"] = {"placementType": "PickFixed", "clusterNames": ["a"]}
    assert denying(placement, [manifest("cluster.kubernetes-fleet.io/v1", "MemberCluster", "a")]) == rules


@pytest.mark.parametrize(("limits", "denied"), [({"cpu": 2000}, False), ({"cpu": "2001"}, True), ({}, True)])
def test_pool_limits(limits, denied):
    pool = manifest("karpenter.sh/v1", "NodePool", "gpu", spec={"limits": limits})
    assert denying(pool) == (["policy.pool-limits"] if denied else [])
