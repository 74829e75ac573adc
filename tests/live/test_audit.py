import json

import pytest

from sandbox.processes import wait_for
from sandbox.replica import usher
from tests.karmada.build import cluster
from tests.live.helpers import create, path_of
from tests.live.release import Release
from tests.objects import broken_rack, node, rack, spine
from webhook.controllers.reports import MOST_RESULTS

REPORTS = "/apis/wgpolicyk8s.io/v1alpha2"


def report_crd(kind, scope):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    annotations = {"api-approved.kubernetes.io": "unapproved"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{kind.lower()}s.wgpolicyk8s.io", "annotations": annotations},
        "spec": {
            "group": "wgpolicyk8s.io",
            "scope": scope,
            "names": {"kind": kind, "plural": f"{kind.lower()}s"},
            "versions": [{"name": "v1alpha2", "served": True, "storage": True, "schema": schema}],
        },
    }


@pytest.mark.parametrize("plane", ["stand-in"], indirect=True)
def test_what_was_stored_without_usher_is_found(plane, tool, tmp_path):
    crds = [report_crd("PolicyReport", "Namespaced"), report_crd("ClusterPolicyReport", "Cluster")]
    (tmp_path / "crds.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": crds}))
    plane.install_crds(tmp_path / "crds.json")
    config = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "volcano-controller-configmap"}}
    create(
        plane, node("a1", "a"), rack("a"), broken_rack("broken"), cluster("m1", resourceModels=[{"grade": 0}]), config
    )
    create(
        plane, spine("crowd", *(f"missing-{i}" for i in range(90))), *(spine(f"s{i}", f"gone-{i}") for i in range(150))
    )
    denied = {"hypernode.invalid-label-selector", "karmada.model-no-ranges", "volcano.discovery-unreadable"}

    done = usher("audit", "--kubeconfig", plane.kubeconfig, "-o", "json")
    findings = [finding for result in json.loads(done.stdout)["results"] for finding in result["findings"]]
    assert (done.returncode, {finding["rule"] for finding in findings if finding["severity"] == "deny"}) == (1, denied)

    with Release(tool("helm"), plane) as release:
        release.install("--set=audit.intervalSeconds=1")
        pod = release.put_in_service(release.pod())
        wait_for(lambda: pod.logs("audited"))
        assert all(pod.metric("usher_audit_findings", rule=rule, severity="deny") == 1 for rule in denied)
        whole = plane.request("GET", f"{REPORTS}/clusterpolicyreports/usher").json
        assert (len(whole["results"]), whole["summary"]["fail"], whole["summary"]["warn"] >= 240) == (
            MOST_RESULTS,
            2,
            True,
        )
        assert whole["results"][0]["resources"][0]["name"] == "broken"
        in_default = f"{REPORTS}/namespaces/default/policyreports/usher"
        assert plane.request("GET", in_default).json["results"][0]["policy"] == "volcano.discovery-unreadable"

        plane.request("DELETE", path_of(config))
        wait_for(lambda: plane.request("GET", in_default).status == 404)
        assert pod.logs("missing permission") == []

    # The same state serves `check`: the input is an update of the stored rack, and sees the stored Node.
    (tmp_path / "racks.json").write_text(json.dumps(broken_rack("broken")) + json.dumps(spine("top", "a")))
    done = usher("check", tmp_path / "racks.json", "--cluster", "--kubeconfig", plane.kubeconfig, "-o", "json")
    results = json.loads(done.stdout)["results"]
    assert [(result["verdict"], result["facts"]["nodeCount"]) for result in results] == [("warn", 0), ("allow", 1)]
