import pytest

from policies.builtin import FAMILIES
from tests.support import ROOT, engine_with, judge
from webhook.cli.inputs.extensions import policy_families

ENGINE = engine_with(families=[*FAMILIES, *policy_families([ROOT / "examples" / "policies"])])


def manifest(api_version, kind, name, labels=None, **fields):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": name, "labels": labels or {}}, **fields}


def denying(document, state=(), old=None):
    decision = judge(document, state, old, engine=ENGINE)
    assert not [rule for rule, _ in decision.unchecked if rule.startswith("policy.")]
    return [finding.rule for finding in decision.findings if finding.rule.startswith("policy.")]


@pytest.mark.parametrize(
    ("nodes", "rules"), [pytest.param(64, [], id="full"), pytest.param(65, ["policy.rack-size"], id="too large")]
)
def test_rack_size(nodes, rules):
    members = [{"type": "Node", "selector": {"regexMatch": {"pattern": "^node-"}}}]
    rack = manifest("topology.volcano.sh/v1alpha1", "HyperNode", "rack", spec={"tier": 1, "members": members})
    assert denying(rack, [manifest("v1", "Node", f"node-{i}") for i in range(nodes)]) == rules


@pytest.mark.parametrize(
    ("environment", "rules"),
    [pytest.param("test", [], id="test"), pytest.param("production", ["policy.two-clusters"], id="production")],
)
def test_two_clusters(environment, rules):
    spec = {"resourceSelectors": [{"group": "", "version": "v1", "kind": "Namespace", "name": "shop"}]}
    labels = {"environment": environment}
    placement = manifest("placement.kubernetes-fleet.io/v1", "ClusterResourcePlacement", "shop", labels, spec=spec)
    assert denying(placement) == rules
    spec["policy"] = {"placementType": "PickFixed", "clusterNames": ["a"]}
    assert denying(placement, [manifest("cluster.kubernetes-fleet.io/v1", "MemberCluster", "a")]) == rules


@pytest.mark.parametrize(
    ("limits", "denied"),
    [
        pytest.param({"cpu": 2000}, False, id="at the limit"),
        pytest.param({"cpu": "2001"}, True, id="past it"),
        pytest.param({}, True, id="no limit"),
    ],
)
def test_pool_limits(limits, denied):
    pool = manifest("karpenter.sh/v1", "NodePool", "gpu", spec={"limits": limits})
    assert denying(pool) == (["policy.pool-limits"] if denied else [])


@pytest.mark.parametrize(
    ("kept", "rules"),
    [pytest.param("[01]", [], id="half"), pytest.param("0", ["policy.half-the-nodes"], id="a quarter")],
)
def test_half_the_nodes(kept, rules):
    def rack(pattern):
        members = [{"type": "Node", "selector": {"regexMatch": {"pattern": f"^node-{pattern}"}}}]
        return manifest("topology.volcano.sh/v1alpha1", "HyperNode", "rack", spec={"tier": 1, "members": members})

    assert denying(rack(kept), [manifest("v1", "Node", f"node-{i}") for i in range(4)], old=rack("")) == rules
