"""A file that usher has filled in once can be sent again, in every way, without an error or a change."""

import json

import pytest

from policies.builtin import FAMILIES
from sandbox.replica import admission_review
from tests.fleet.builders import placement
from tests.karmada.build import policy
from tests.karpenter.builders import aks, claim, pool, reference
from tests.live.helpers import path_of, storable

DIVIDED = {"replicaSchedulingType": "Divided"}
NO_GROUP = reference(group="")


def deployment(*images):
    containers = [{"image": image, "env": [{"name": "CLOUD_PROVIDER", "value": "azure"}]} for image in images]
    spec = {"template": {"spec": {"containers": containers}}}
    return storable({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "a"}, "spec": spec})


def with_requirements(document):
    spec = document["spec"]["template"]["spec"] if document["kind"] == "NodePool" else document["spec"]
    spec["requirements"] = []
    return document


BOTH = deployment("volcanosh/vc-controller-manager:v1.13.0", "example.com/kaito/workspace:0.8.0")
# For each file, the mutation that it sets off.
FILES = {
    "Volcano": (deployment("volcanosh/vc-controller-manager:v1.13.0"), "volcano.enabled-annotation"),
    "KAITO": (deployment("example.com/kaito/workspace:0.8.0"), "kaito.enabled-annotation"),
    "Volcano and KAITO": (BOTH, None),
    "AKSNodeClass": ({key: aks()[key] for key in ("apiVersion", "kind", "metadata")}, "nodeclass.fill-aks-spec"),
    "NodePool": (with_requirements(pool(NO_GROUP)), "nodeclass.fill-ref-group"),
    "NodeClaim": (with_requirements(claim(NO_GROUP)), "nodeclass.fill-ref-group"),
    "ClusterResourcePlacement": (placement(), "fleet.default-policy"),
    "ClusterResourcePlacement v1": (placement(version="v1"), "fleet.default-policy"),
    "PropagationPolicy": (policy(replicaScheduling=DIVIDED), "karmada.division-preference"),
    "ClusterPropagationPolicy": (
        policy(kind="ClusterPropagationPolicy", replicaScheduling=DIVIDED),
        "karmada.division-preference",
    ),
}
WAYS = {
    "apply": (["apply"], ["apply"]),
    "server-side": (["apply", "--server-side"], ["apply", "--server-side"]),
    "replace": (["create"], ["replace"]),
}


def test_every_mutation_of_a_whole_object_has_a_file():
    mutations = (mutation for family in FAMILIES for judged in family.policies for mutation in judged.mutations)
    assert {mutation.id for mutation in mutations if not mutation.subresource} <= {m for _, m in FILES.values()}


@pytest.mark.parametrize("way", WAYS)
def test_the_same_files_can_be_sent_again(plane, webhook, way):
    documents = {
        name: document | {"metadata": {"name": f"{way}-{number}"}}
        for number, (name, (document, _)) in enumerate(FILES.items())
    }

    def send(command):
        plane.kubectl(*command, "-f", "-", stdin="".join(map(json.dumps, documents.values())))
        stored = {name: plane.request("GET", path_of(document)).json for name, document in documents.items()}
        return {name: (d.get("spec"), d["metadata"]["generation"]) for name, d in stored.items()}

    def applied():
        return {m: webhook.metric("usher_mutations_total", mutation=m) for _, m in FILES.values() if m}

    first, again = WAYS[way]
    before = applied()
    created = send(first)
    assert [mutation for mutation, count in applied().items() if count == before[mutation]] == []
    assert send(again) == created
    assert send(again) == created


def test_a_deployment_of_two_families_gets_no_second_patch(plane, webhook):
    stored = plane.request("POST", "/apis/apps/v1/namespaces/default/deployments", BOTH).json
    assert "kube-usher/enabled" in stored["metadata"]["annotations"]
    for request in ({}, {"operation": "UPDATE", "oldObject": stored}):
        assert "patch" not in webhook.post("/mutate", admission_review(stored, **request)).json["response"]
