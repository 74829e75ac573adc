"""What the restore controller does across restarts and changes of leader."""

import json
from datetime import datetime

import pytest

from sandbox import STAND_IN_CRDS
from sandbox.processes import wait_for
from sandbox.replica import Replica
from tests.karpenter.builders import aks, pool, reference
from tests.live.helpers import await_cached, create, path_of, storable

CLASSES, POOLS = "aksnodeclasses.karpenter.azure.com", "nodepools.karpenter.sh"


@pytest.fixture
def plane(new_plane):
    with new_plane() as plane:
        plane.install_crds(STAND_IN_CRDS)
        yield plane


def restorer(plane):
    return Replica(plane.folder, "--kubeconfig", plane.kubeconfig, "--restore-classes")


def exists(plane, name):
    return plane.request("GET", path_of(aks(name))).ok


def test_a_class_with_an_old_fault_comes_back_but_not_again_at_once(plane):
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
        plane.request("DELETE", path_of(aks()))
        wait_for(lambda: len(usher.logs("restored")) == 2)
        first, second = (datetime.fromisoformat(line["time"]) for line in usher.logs("restored"))
        assert (second - first).total_seconds() > 9


def test_a_new_leader_restores_what_went_in_between_but_not_what_was_free_to_go(plane):
    create(plane, aks("free"), aks("used"), pool(reference(name="used")))
    with restorer(plane) as first:
        wait_for(lambda: first.logs("leading"))
        with restorer(plane) as second:
            plane.request("DELETE", path_of(aks("free")))
            await_cached(second, CLASSES, 1)
            create(plane, pool(reference(name="free"), name="late"))
            await_cached(second, POOLS, 2)
            first.process.popen.terminate()
            wait_for(lambda: not first.metric("usher_leader"))
            plane.request("DELETE", path_of(aks("used")))
            wait_for(lambda: exists(plane, "used"))
            assert not exists(plane, "free")


def test_at_start_only_what_kaito_declares_can_be_rebuilt(plane):
    classes = json.dumps([{"name": "declared", "default": True, "spec": {"osDiskSizeGB": 300}}])
    container = {
        "image": "example.com/kaito/workspace:0.12.0",
        "args": ["--node-provisioner=karpenter", f"--karpenter-node-classes={classes}"],
    }
    header = {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "kaito", "namespace": "kube-system"}}
    create(
        plane,
        storable(header | {"spec": {"template": {"spec": {"containers": [container]}}}}),
        pool(reference(name="a-guess")),
    )
    with restorer(plane) as usher:
        wait_for(lambda: exists(plane, "declared"))
        rebuilt = plane.request("GET", path_of(aks("declared"))).json
        assert (rebuilt["spec"], rebuilt["metadata"]["labels"]["karpenter.kaito.sh/managed-by"]) == (
            {"osDiskSizeGB": 300},
            "kaito",
        )
        assert (len(usher.logs("does not exist")), exists(plane, "a-guess")) == (2, False)
