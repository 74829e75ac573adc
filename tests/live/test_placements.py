import json

from sandbox.processes import wait_for
from tests.karmada import build as karmada
from tests.live.helpers import await_cached, create, dry_run, path_of, storable


def applied(plane, document):
    return plane.kubectl("apply", "--dry-run=server", "-f", "-", stdin=json.dumps(document), check=False).stderr


def test_karmada(plane, webhook):
    container = {"name": "web", "image": "web", "resources": {"requests": {"cpu": "3", "memory": "20Gi"}}}
    spec = {"replicas": 12, "template": {"spec": {"containers": [container]}}}
    create(plane, storable({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web"}, "spec": spec}))
    create(plane, karmada.graded("m1", {2: 1, 3: 6}), karmada.graded("m2", {2: 4, 3: 4}), karmada.graded("m3", {6: 1}))
    await_cached(webhook, "clusters.cluster.karmada.io", 3)
    dynamic = karmada.policy(replicaScheduling=karmada.DYNAMIC)
    wait_for(lambda: "m1=4, m2=2, m3=6" in applied(plane, dynamic))

    assert "[karmada.spread-max-groups]" in applied(plane, karmada.policy(spreadConstraints=[{"minGroups": 1}]))
    stored = dry_run(plane, karmada.policy(replicaScheduling={"replicaSchedulingType": "Divided"})).json
    assert stored["spec"]["placement"]["replicaScheduling"]["replicaDivisionPreference"] == "Weighted"

    create(plane, dynamic)
    plane.request("PATCH", "/apis/apps/v1/namespaces/default/deployments/web", {"spec": {"replicas": 21}})
    wait_for(
        lambda: "[karmada.no-room]" in "".join(plane.request("PATCH", f"{path_of(dynamic)}?dryRun=All", {}).warnings)
    )
