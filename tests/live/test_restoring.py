"""What the restore controller does on a real API server."""

import json

import pytest

from sandbox import STAND_IN_CRDS
from sandbox.processes import wait_for
from sandbox.replica import Replica
from tests.karpenter.builders import aks, pool, reference
from tests.live.helpers import create, path_of, storable

CLASSES = "aksnodeclasses.karpenter.azure.com"


@pytest.fixture
def plane(new_plane):
    with new_plane() as plane:
        plane.install_crds(STAND_IN_CRDS)
        yield plane


def restorer(plane):
    return Replica(plane.folder, "--kubeconfig", plane.kubeconfig, "--restore-classes")


def exists(plane, name):
    return plane.request("GET", path_of(aks(name))).ok


def test_a_class_with_an_old_fault_comes_back(plane):
    create(plane, aks(kubelet={"cpuCFSQuotaPeriod": "soon"}), pool())
    with restorer(plane) as usher:
        usher.register(plane)
        plane.kubectl(
            "patch",
            "validatingwebhookconfiguration",
            "usher",
            "--type=strategic",
            "-p",
            json.dumps(
                {
                    "webhooks": [
                        {
                            "name": f"{CLASSES}.kube-usher",
                            "matchConditions": [{"name": "c", "expression": "request.operation != 'DELETE'"}],
                        }
                    ]
                }
            ),
        )
        wait_for(lambda: plane.request("DELETE", path_of(aks())).ok)
        wait_for(lambda: exists(plane, "gpu"))


def kaito_in(namespace, declared):
    classes = json.dumps([{"name": declared, "default": True, "spec": {"osDiskSizeGB": 300}}])
    container = {
        "image": "example.com/kaito/workspace:0.12.0",
        "args": ["--node-provisioner=karpenter", f"--karpenter-node-classes={classes}"],
    }
    header = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "kaito", "namespace": namespace}}
    return storable(header | {"spec": {"template": {"spec": {"containers": [container]}}}})


def test_at_start_only_what_a_trusted_kaito_declares_can_be_rebuilt(plane):
    # The restorer works in the order of names, so it would have come to the tenant's class first.
    create(
        plane, kaito_in("kube-system", "declared"), kaito_in("default", "a-tenants"), pool(reference(name="a-guess"))
    )
    with restorer(plane) as usher:
        wait_for(lambda: exists(plane, "declared"))
        rebuilt = plane.request("GET", path_of(aks("declared"))).json
        assert (rebuilt["spec"], rebuilt["metadata"]["labels"]["karpenter.kaito.sh/managed-by"]) == (
            {"osDiskSizeGB": 300},
            "kaito",
        )
        assert len(usher.logs("does not exist")) == 2
        assert (exists(plane, "a-guess"), exists(plane, "a-tenants")) == (False, False)
