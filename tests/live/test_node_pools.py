"""`guard.nodesReplaced`, retiring a pool and EKS Auto Mode's classes, on a real API server."""

import json

import pytest

from sandbox.replica import Replica
from tests.karpenter.builders import auto_class, auto_reference, ec2, node_of, pool_with, reference
from tests.live.helpers import await_cached, create, path_of

FREEZE = {"nodes": "0", "schedule": "0 9 * * mon-fri", "duration": "8h"}
TRAIN = pool_with(name="train", budgets=[{"nodes": "10%"}, FREEZE])
OLD = pool_with(name="old", ref=reference("EC2NodeClass", "old"))
AUTO = pool_with(name="auto", ref=auto_reference())
# EKS does not publish this CRD, so the test has a stand-in.
AUTO_MODE_CRD = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "nodeclasses.eks.amazonaws.com"},
    "spec": {
        "group": "eks.amazonaws.com",
        "scope": "Cluster",
        "names": {"kind": "NodeClass", "plural": "nodeclasses"},
        "versions": [
            {
                "name": "v1",
                "served": True,
                "storage": True,
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}},
            }
        ],
    },
}


def claim_of(pool, name):
    claim = node_of(pool, name)
    claim["spec"]["requirements"] = []
    del claim["status"]
    return claim


@pytest.fixture(scope="module")
def guarded(plane):
    crd, config = plane.folder / "auto-mode.json", plane.folder / "guard.json"
    crd.write_text(json.dumps(AUTO_MODE_CRD))
    config.write_text(json.dumps({"guard": {"nodesReplaced": 2}}))
    plane.install_crds(crd)
    create(plane, ec2(alias="al2023@v20250101"), ec2("old"), auto_class(), TRAIN, OLD, AUTO)
    create(plane, claim_of(OLD, "old-0"), *(claim_of(TRAIN, f"train-{i}") for i in range(3)))
    with Replica(plane.folder, "--kubeconfig", plane.kubeconfig, "--config", config) as replica:
        replica.register(plane, "--config", config)
        await_cached(replica, "nodeclaims.karpenter.sh", 4)
        yield plane


def relabel(plane, pool, query="", **metadata):
    patch = {"metadata": metadata, "spec": {"template": {"metadata": {"labels": {"team": "ml"}}}}}
    return plane.request("PATCH", path_of(pool) + query, patch)


def test_one_new_label_is_refused_with_the_number_of_nodes_and_the_pace(guarded):
    reply = relabel(guarded, TRAIN)
    assert reply.status == 403
    refusal = next(each for each in reply.json["details"]["causes"] if "guard.nodesReplaced" in each["message"])
    assert "3 of 3 nodes are replaced, 10% at a time, paused for 8h from `0 9 * * mon-fri`" in refusal["message"]
    assert relabel(guarded, TRAIN, "?dryRun=All", annotations={"kube-usher/override": "change.too-wide"}).ok
    assert guarded.request("PATCH", path_of(TRAIN), {"spec": {"weight": 5}}).warnings == []


def test_an_edit_within_the_limit_is_previewed(guarded):
    reply = relabel(guarded, OLD, "?dryRun=All")
    assert reply.ok
    assert any("preview: 1 of 1 node is replaced, 10% at a time" in warning for warning in reply.warnings)


def test_another_pinned_image_and_a_deletion_are_refused_too(guarded):
    pinned = {"spec": {"amiSelectorTerms": [{"alias": "al2023@v20250601"}]}}
    assert "NodePool train: 3 of 3 nodes" in guarded.request("PATCH", path_of(ec2()), pinned).json["message"]
    assert "at once" in guarded.request("DELETE", path_of(TRAIN)).json["message"]
    assert guarded.request("DELETE", path_of(TRAIN), {"propagationPolicy": "Orphan", "dryRun": ["All"]}).ok


def test_a_class_can_follow_its_pool_before_the_claims_are_collected(guarded):
    assert guarded.request("DELETE", path_of(ec2("old"))).status == 403
    assert "at once" in guarded.request("DELETE", path_of(OLD)).warnings[0]
    assert guarded.request("DELETE", path_of(ec2("old"))).ok


def test_an_auto_mode_class_in_use_is_protected(guarded):
    assert guarded.request("DELETE", path_of(auto_class())).status == 403
    assert guarded.request("DELETE", path_of(AUTO)).ok
    assert guarded.request("DELETE", path_of(auto_class())).ok
