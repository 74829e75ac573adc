"""Deletion protection and restoring, under the chart's own ServiceAccount."""

import json

import pytest

from sandbox.processes import wait_for
from tests.karpenter.builders import aks, claim, pool, pool_with, reference
from tests.live.helpers import await_cached, collection, create, dry_run, path_of, storable
from tests.live.release import Release

POOLS = "nodepools.karpenter.sh"


@pytest.fixture(scope="module")
def replica(plane, tool):
    with Release(tool("helm"), plane) as release:
        release.install("--set=restoreClasses=true")
        create(plane, pool_on("never-made"))
        pod = release.put_in_service(release.pod())
        pod.await_calls(plane)
        yield pod


def pool_on(name):
    document = pool(reference(name=name), name=name)
    document["spec"]["template"]["spec"]["requirements"] = []
    return document


def in_use(plane, replica, name, **metadata):
    node_class = aks(name, metadata, osDiskSizeGB=300)
    del node_class["status"]
    pools = replica.metric("usher_cache_objects", resource=POOLS)
    create(plane, node_class, pool_on(name))
    await_cached(replica, POOLS, pools + 1)
    return node_class


def test_a_class_that_never_existed_is_reported_at_start(replica):
    assert [line["object"] for line in wait_for(lambda: replica.logs("does not exist"))] == ["AKSNodeClass never-made"]


def test_a_delete_is_refused_also_in_a_collection(plane, replica):
    node_class = in_use(plane, replica, "kept", labels={"batch": "kept"})
    for path in (path_of(node_class), f"{collection(node_class)}?labelSelector=batch%3Dkept"):
        reply = plane.request("DELETE", path)
        assert (reply.status, "1 NodePool (kept)" in reply.text) == (403, True), reply
    plane.request("DELETE", path_of(pool_on("kept")))
    assert plane.request("DELETE", path_of(node_class)).ok


def test_an_overridden_delete_stands_but_one_past_the_webhook_is_undone(plane, replica):
    overridden = in_use(
        plane, replica, "overridden", annotations={"kube-usher/override": "nodeclass.delete-used-by-pool"}
    )
    assert "overridden" in plane.request("DELETE", path_of(overridden)).warnings[0]

    bypassed = in_use(plane, replica, "bypassed", labels={"team": "ml"})
    before = plane.request("GET", path_of(bypassed)).json
    configuration = json.loads(plane.kubectl("get", "validatingwebhookconfiguration", "usher", "-o", "json").stdout)
    plane.kubectl("delete", "validatingwebhookconfiguration", "usher")
    try:
        wait_for(lambda: plane.request("DELETE", path_of(bypassed)).ok)
    finally:
        del configuration["metadata"]["resourceVersion"]
        plane.kubectl("create", "-f", "-", stdin=json.dumps(configuration))
        replica.await_calls(plane)

    (event,) = wait_for(
        lambda: plane.request("GET", "/api/v1/namespaces/default/events?fieldSelector=reason%3DRestored").json["items"]
    )
    after = plane.request("GET", path_of(bypassed)).json
    assert (after["spec"], after["metadata"]["labels"]) == (before["spec"], {"team": "ml"})
    assert before["metadata"]["uid"] != after["metadata"]["uid"] == event["involvedObject"]["uid"]
    # It went first, and the restorer works in order.
    assert plane.request("GET", path_of(overridden)).status == 404
    assert replica.logs("missing permission") == []


def test_a_create_of_an_existing_class_gets_already_exists(plane, replica):
    existing = in_use(plane, replica, "existing")
    faulty = {"spec": {"kubelet": {"cpuCFSQuotaPeriod": "soon"}}}
    assert plane.request("POST", collection(existing), existing | faulty).status == 409
    assert plane.request("POST", collection(existing), existing | faulty | {"metadata": {"name": "new"}}).status == 403


def test_both_mutations(plane, replica):
    bare = {"apiVersion": "karpenter.azure.com/v1beta1", "kind": "AKSNodeClass", "metadata": {"name": "bare"}}
    assert "spec" in dry_run(plane, bare).json
    groupless = pool_on("groupless")
    del groupless["spec"]["template"]["spec"]["nodeClassRef"]["group"]
    assert dry_run(plane, groupless).json["spec"]["template"]["spec"]["nodeClassRef"]["group"] == "karpenter.azure.com"


@pytest.mark.parametrize("command", ["apply", "apply --server-side", "replace"])
@pytest.mark.parametrize("kind", ["NodePool", "NodeClaim", "AKSNodeClass"])
def test_a_file_that_is_mutated_can_be_sent_twice(plane, replica, kind, command):
    name, groupless = command.replace(" --", "-"), reference(group="")
    document = {
        "NodePool": pool_with(ref=groupless, name=name),
        "NodeClaim": claim(name=name) | {"spec": {"nodeClassRef": groupless, "requirements": []}},
        "AKSNodeClass": {"apiVersion": "karpenter.azure.com/v1beta1", "kind": kind, "metadata": {"name": name}},
    }[kind]
    for each in ("create" if command == "replace" else command, command, command):
        plane.kubectl(*each.split(), "-f", "-", stdin=json.dumps(document))
    stored = plane.request("GET", path_of(document)).json
    assert stored["metadata"]["generation"] == 1
    assert "spec" in stored
    assert '"group": ""' not in json.dumps(stored["spec"])


def deployment(image, *args, namespace="default", **container):
    spec = {"template": {"spec": {"containers": [{"image": image, "args": list(args), **container}]}}}
    metadata = {"name": "controller", "namespace": namespace}
    return storable({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec})


def test_a_controller_is_annotated_and_its_update_previewed(plane, replica):
    def kaito(gates):
        env = [{"name": "CLOUD_PROVIDER", "value": "azure"}]
        return deployment("example.com/kaito/workspace:0.12.0", f"--feature-gates={gates}", env=env)

    create(plane, kaito("vLLM=true"))
    stored = plane.request("GET", path_of(kaito(""))).json
    assert stored["metadata"]["annotations"]["kube-usher/enabled"] == "enableInferenceSetController,vLLM"
    (preview,) = plane.request("PUT", f"{path_of(stored)}?dryRun=All", kaito("vLLM=false,ModelMirror=true")).warnings
    assert preview.index("ModelMirror") < preview.index("vLLM")
    assert plane.request("PUT", path_of(stored), kaito("ModelStreaming=true")).status == 403


def test_other_peoples_objects_and_its_own_namespace_never_reach_usher(plane, replica):
    before = replica.metric("usher_reviews_total")
    broken = deployment("vc-controller-manager:v1.14.0", "--controllers=a,a", namespace="usher-system")
    assert dry_run(plane, broken).ok
    assert dry_run(plane, deployment("nginx", "--controllers=a,a") | {"metadata": {"name": "other"}}).ok
    plane.kubectl("create", "configmap", "other-controller-configmap", "--from-literal=a=b")
    assert replica.metric("usher_reviews_total") == before
