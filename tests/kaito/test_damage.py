"""Any JSON in any field gets a verdict, in the object and in the class list inside a flag."""

import copy

from hypothesis import given
from hypothesis import strategies as st

from tests.kaito.builders import KARPENTER, ON_AWS, classes, gates, kaito
from tests.karpenter.builders import TAGS, aks, condition, ec2, node_of, pool_with, requirement, stored
from tests.support import judge

EC2 = ec2(
    amiFamily="AL2023",
    userData="a: b",
    blockDeviceMappings=[{"deviceName": "/dev/xvda", "ebs": {"volumeSize": "1Gi"}}],
    placementGroupSelector={"id": "pg-1"},
    capacityReservationSelectorTerms=[{"ownerID": "1", **TAGS}],
    kubelet={"evictionSoft": {"pid.available": "1"}, "maxPods": 1, "imageGCHighThresholdPercent": 1, "clusterDNS": []},
)
AKS = aks(status=condition("Ready", "False"), vnetSubnetID="x", gpu={}, kubelet={"allowedUnsafeSysctls": ["a"]}, **TAGS)
ENTRIES = [{"name": "gpu", "default": True, "spec": EC2["spec"]}, {"name": "other"}]
DEPLOYMENT = kaito(KARPENTER, classes(ENTRIES), gates("vLLM=true"), *ON_AWS, cloud="aws")
POOL = pool_with(
    requirement("a", "Gt", "1", minValues=1),
    labels={"a": "2"},
    taints=[{"key": "a", "value": "b", "effect": "NoSchedule"}],
    expireAfter="1h",
    budgets=[{"nodes": "1", "schedule": "@daily", "duration": "1h", "reasons": ["Drifted"]}],
    spec={"replicas": 1, "limits": {"nodes": 2}},
)
OBJECTS = [
    EC2,
    AKS,
    DEPLOYMENT,
    stored(POOL),
    node_of(POOL, labels={"a": "2"}, status={"imageID": "ami-1"}),
]

VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text("-=,@%$()a1 "),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["name", "id", ""]), inner),
    max_leaves=3,
)


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        if key not in ("apiVersion", "kind"):
            yield value, key
        if isinstance(value[key], dict | list):
            yield from slots(value[key])


@st.composite
def damaged(draw, original):
    document = copy.deepcopy(original)
    places = list(slots(document))
    parent, key = places[draw(st.integers(0, len(places) - 1))]
    parent[key] = draw(VALUES)
    return document


@given(st.data(), st.sampled_from(OBJECTS))
def test_damaged_object_breaks_no_review(data, original):
    document = data.draw(damaged(original))
    others = [other for other in OBJECTS if other is not original]
    assert not judge(document, others, old=original).crashes
    assert not judge(document, others, old=document).denied or document["metadata"] != original["metadata"]
    assert judge(aks("unrelated"), [document], delete=True).verdict == "allow"


@given(damaged(ENTRIES))
def test_damaged_class_list_is_forgiven_when_unchanged(entries):
    deployment = kaito(KARPENTER, classes(entries), *ON_AWS, cloud="aws")
    assert not judge(deployment, [EC2], old=deployment).denied
