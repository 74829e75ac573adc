"""`guard.nodesLost`, a slow HyperNode and `usher topology`, on a real API server."""

import json
import subprocess
import sys

import pytest

from sandbox import STAND_IN_CRDS
from sandbox.processes import wait_for
from sandbox.replica import Replica
from tests.live.helpers import await_count, create, path_of
from tests.objects import node, rack, spine
from tests.volcano.objects import hypernode, pattern

# It matches the Nodes of rack c, slowly enough that the replica puts the work off.
SLOW = hypernode("slow", *(pattern(f"(.?){{999}}[c{i}][^x]$") for i in range(5, 10)))


@pytest.fixture(scope="module")
def guarded(bare_plane):
    plane = bare_plane
    plane.install_crds(STAND_IN_CRDS)
    sizes = {"a": 3, "b": 1, "c": 2}
    create(plane, *(node(f"{name}{i}", name) for name, size in sizes.items() for i in range(size)))
    create(plane, rack("a"), rack("b"), spine("top", "a", "b"), SLOW)
    config = plane.folder / "guard.json"
    config.write_text(json.dumps({"guard": {"nodesLost": 2}}))
    with Replica(plane.folder, "--kubeconfig", plane.kubeconfig, "--config", config) as replica:
        replica.register(plane, "--config", config)
        await_count(plane, "top", 4)
        yield plane


def test_a_write_that_takes_too_many_nodes_is_refused_until_it_is_overridden(guarded):
    def keep_only(child, **metadata):
        patch = {"metadata": metadata, "spec": spine("top", child)["spec"]}
        return guarded.request("PATCH", f"{path_of(spine('top'))}?dryRun=All", patch)

    wait_for(lambda: keep_only("b").status == 403, "the guard to be in force")
    message = keep_only("b").json["message"]
    assert all(part in message for part in ("4 -> 1 Node", "a has no parent now", "guard.nodesLost"))
    assert keep_only("a").ok
    assert keep_only("b", annotations={"kube-usher/override": "change.too-wide"}).ok
    assert guarded.request("DELETE", path_of(spine("top"))).status == 403


def test_a_slow_hypernode_that_was_stored_earlier_is_counted_in_the_end(guarded):
    await_count(guarded, "slow", 2)
    create(guarded, node("c2", "c"))
    await_count(guarded, "slow", 3)


def test_topology_reads_the_cluster(guarded):
    guarded.kubectl("cordon", "a0")
    command = [
        sys.executable,
        "-m",
        "webhook",
        "topology",
        "--cluster",
        "--kubeconfig",
        guarded.kubeconfig,
        "-o",
        "json",
    ]
    top = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["hyperNodes"][0]
    assert (top["name"], top["nodes"], top["cordoned"]) == ("top", 4, 1)
