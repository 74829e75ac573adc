"""The objects that the benchmark uses. In a review, @N@ stands for a serial number and @R@ for a rack's."""

import json
from collections.abc import Iterator

from bench.harness import HERE
from policies.engine.views import Document
from sandbox.replica import admission_review

NODES_PER_RACK = 16
RACKS_PER_SPINE = 32
_THEN = "2030-01-01T00:00:00Z"
_MAX = str(2**63 - 1)


def racks_for(nodes: int) -> int:
    return -(-nodes // NODES_PER_RACK)


def node(number: int, *, with_status: bool = False) -> Document:
    """30 labels: three of its own, one of its rack, and 26 with a few values each."""
    rack = number // NODES_PER_RACK
    name = f"gpu-r{rack:04}-n{number % NODES_PER_RACK:02}"
    labels = {
        "kubernetes.io/hostname": name,
        "example.com/serial": f"SN{number * 7919:012}",
        "example.com/instance": f"i-{number * 104729:017x}",
        "example.com/rack": f"r{rack:04}",
        **{f"feature.example.com/trait-{trait}": f"value-{(rack + trait) % (trait % 5 + 1)}" for trait in range(26)},
    }
    images = [
        {"names": [f"example.com/team/image-{i}@sha256:{i:064x}", f"example.com/team/image-{i}:v1"], "sizeBytes": 10**9}
        for i in range(25)
    ]
    status = {"status": {"images": images, "capacity": {"cpu": "96", "memory": "1Ti"}}} if with_status else {}
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}, **status}


def leaf(rack: str, pattern: str = "") -> Document:
    selectors = [
        {"labelMatch": {"matchLabels": {"example.com/rack": f"r{rack}"}}},
        {"regexMatch": {"pattern": pattern or f"^gpu-r{rack}-n[0-9]+$"}},
    ]
    return _hypernode(f"rack-{rack}", 1, [{"type": "Node", "selector": selector} for selector in selectors])


def hypernodes(nodes: int) -> Iterator[Document]:
    """Racks under spines under one root."""
    racks = [f"{rack:04}" for rack in range(racks_for(nodes))]
    yield from map(leaf, racks)
    spines = {
        f"spine-{start}": racks[start : start + RACKS_PER_SPINE] for start in range(0, len(racks), RACKS_PER_SPINE)
    }
    for name, below in spines.items():
        yield _hypernode(name, 2, [_child(f"rack-{rack}") for rack in below])
    yield _hypernode("root", 3, [_child(name) for name in spines])


def leaf_review(pattern: str) -> Document:
    """An edit of a rack."""
    return admission_review(leaf("@R@", pattern), uid="@N@", operation="UPDATE", oldObject=leaf("@R@"))


def policy_review() -> Document:
    """A PropagationPolicy with a label and a field selector, spread and dynamic weights, for the Deployment `web`."""
    review: Document = json.loads((HERE / "propagationpolicy-review.json").read_text())
    request = review["request"]
    request["uid"] = "@N@"
    request["name"] = request["object"]["metadata"]["name"] = "web-@N@"
    request["object"]["spec"]["placement"]["clusterAffinity"]["labelSelector"]["matchExpressions"][0]["values"][1] = (
        "tier-@N@"
    )
    return review


PLACED_NAMESPACE: Document = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "training"}}


def placement_review() -> Document:
    expressions = [
        {"name": "kubernetes-fleet.io/node-count", "operator": "Ge", "values": ["5"]},
        {"name": "resources.kubernetes-fleet.io/available-cpu", "operator": "Gt", "values": ["@N@n"]},
        {"name": "resources.kubernetes-fleet.io/allocatable-memory", "operator": "Ge", "values": ["64Gi"]},
    ]
    required = {"clusterSelectorTerms": [{"propertySelector": {"matchExpressions": expressions}}]}
    affinity = {"clusterAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}}
    spec = {
        "resourceSelectors": [{"group": "", "version": "v1", "kind": "Namespace", "name": "training"}],
        "policy": {"placementType": "PickAll", "affinity": affinity},
    }
    header = {"apiVersion": "placement.kubernetes-fleet.io/v1beta1", "kind": "ClusterResourcePlacement"}
    return admission_review({**header, "metadata": {"name": "training-@N@"}, "spec": spec}, uid="@N@")


def member_cluster(number: int, beat: int = 0) -> Document:
    conditions = [{"type": kind, "status": "True", "lastTransitionTime": _THEN} for kind in ("Joined", "Healthy")]
    total = {"cpu": "640", "memory": f"{32 * (number % 40 + 1)}Gi"}
    status = {
        "agentStatus": [{"type": "MemberAgent", "lastReceivedHeartbeat": _THEN, "conditions": conditions}],
        "properties": {"kubernetes-fleet.io/node-count": {"value": str(number % 50), "observationTime": _THEN}},
        "resourceUsage": {"capacity": total, "allocatable": total, "available": {**total, "cpu": f"{300000 + beat}m"}},
    }
    header = {"apiVersion": "cluster.kubernetes-fleet.io/v1beta1", "kind": "MemberCluster"}
    return {**header, "metadata": {"name": f"member-{number}"}, "spec": {}, "status": status}


def karmada_cluster(number: int, beat: int = 0) -> Document:
    """With the default resource models. Every one passes the filters of `policy_review`."""
    bounds = {
        "cpu": ["0", "1", "2", "4", "8", "16", "32", "64", "128", _MAX],
        "memory": ["0", "4Gi", "16Gi", "32Gi", "64Gi", "128Gi", "256Gi", "512Gi", "1Ti", _MAX],
    }
    models = [
        {
            "grade": grade,
            "ranges": [{"name": name, "min": at[grade], "max": at[grade + 1]} for name, at in bounds.items()],
        }
        for grade in range(9)
    ]
    summary = {
        "allocatable": {"cpu": "640", "memory": "5Ti", "pods": "2200"},
        "allocated": {"cpu": f"{100000 + beat}m", "memory": "1Ti", "pods": str(100 + beat % 100)},
        "allocatableModelings": [{"grade": grade, "count": (number + beat + grade) % 7} for grade in range(9)],
    }
    return {
        "apiVersion": "cluster.karmada.io/v1alpha1",
        "kind": "Cluster",
        "metadata": {"name": f"member-{number}", "labels": {"env": "prod", "example.com/tier": "gold"}},
        "spec": {"syncMode": "Pull", "region": f"eu-{number % 2 + 1}", "resourceModels": models},
        "status": {
            "apiEnablements": [{"groupVersion": "apps/v1", "resources": [{"kind": "Deployment"}]}],
            "resourceSummary": summary,
        },
    }


def web_deployment() -> Document:
    container = {"name": "web", "image": "web", "resources": {"requests": {"cpu": "3", "memory": "20Gi"}}}
    template = {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container]}}
    spec = {"replicas": 30, "selector": {"matchLabels": {"app": "web"}}, "template": template}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec}


def _hypernode(name: str, tier: int, members: list[Document]) -> Document:
    spec = {"tier": tier, "members": members}
    return {"apiVersion": "topology.volcano.sh/v1alpha1", "kind": "HyperNode", "metadata": {"name": name}, "spec": spec}


def _child(name: str) -> Document:
    return {"type": "HyperNode", "selector": {"exactMatch": {"name": name}}}
