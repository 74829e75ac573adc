"""`usher snapshot`, `--cluster` and `kubectl diff` against a real API server."""

import json
import subprocess

import pytest

from sandbox import STAND_IN_CRDS
from sandbox.replica import USHER, Replica
from tests.cli.test_snapshot import SECRET, deployment, rack

NODES = [
    {"apiVersion": "v1", "kind": "Node", "metadata": {"name": f"gpu-{i}", "labels": {"rack": "ab"[i % 2]}}}
    for i in range(6)
]
HELD = [
    {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "stringData": {"key": SECRET}},
    {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "c"}, "data": {"key": SECRET}},
]


def usher(*arguments):
    return subprocess.run([*USHER, *map(str, arguments)], capture_output=True, text=True, check=False)


def runnable(document):
    template = document["spec"]["template"]
    template["metadata"]["labels"] = {"app": "a"}
    document["spec"]["selector"] = {"matchLabels": {"app": "a"}}
    return document


@pytest.fixture(scope="module")
def cluster(bare_plane):
    """The objects, and what `check` says of a rack while the cluster serves none of our kinds."""
    deployments = [
        deployment("web", "example.com/web:1", PASSWORD=SECRET),
        deployment("workspace", "mcr.microsoft.com/aks/kaito/workspace:0.8.0", CLOUD_PROVIDER="azure", KEY=SECRET),
    ]
    bare_plane.kubectl("apply", "-f", "-", stdin="".join(map(json.dumps, [*NODES, *HELD, *map(runnable, deployments)])))
    file = bare_plane.folder / "rack.json"
    file.write_text(json.dumps(rack("a", {"rack": "a"})))
    before_crds = usher("check", file, "--cluster", "--kubeconfig", bare_plane.kubeconfig, "-o", "json")
    bare_plane.install_crds(STAND_IN_CRDS)
    bare_plane.kubectl("apply", "-f", file)
    return bare_plane, before_crds


def test_inputs_see_the_nodes_of_a_cluster_that_does_not_serve_them_yet(cluster):
    _, done = cluster
    assert json.loads(done.stdout)["results"][0]["facts"]["nodeCount"] == 3
    assert 'the context "sandbox"' in done.stderr


def test_a_snapshot_answers_as_the_cluster_does(cluster, tmp_path):
    plane, _ = cluster
    taken = usher("snapshot", "--kubeconfig", plane.kubeconfig)
    assert (taken.returncode, SECRET in taken.stdout) == (0, False), taken.stderr
    (tmp_path / "snapshot.json").write_text(taken.stdout)
    (tmp_path / "b.json").write_text(json.dumps(rack("b", {"rack": "b"})))
    commands = (
        ["audit"],
        ["check", tmp_path / "b.json", plane.folder / "rack.json"],
        ["plan", plane.folder / "rack.json", "--label", "node/gpu-0", "rack=b"],
        ["topology"],
    )
    for command in commands:
        live = usher(*command, "--cluster", "--kubeconfig", plane.kubeconfig, "-o", "json")
        offline = usher(*command, "--state", tmp_path / "snapshot.json", "-o", "json")
        assert live.returncode < 2, live.stderr
        assert in_any_order(offline.stdout) == in_any_order(live.stdout), command


def in_any_order(output):
    document = json.loads(output)
    return document | {"results": sorted(map(json.dumps, document.get("results", ())))}


def test_a_kind_that_may_not_be_listed_is_not_covered(cluster, tmp_path):
    plane, _ = cluster
    plane.kubectl("create", "serviceaccount", "ci")
    plane.kubectl("create", "clusterrole", "ci", "--verb=list", "--resource=hypernodes")
    plane.kubectl("create", "clusterrolebinding", "ci", "--clusterrole=ci", "--serviceaccount=default:ci")
    kubeconfig = plane.write_kubeconfig("ci", plane.kubectl("create", "token", "ci").stdout.strip())
    taken = usher("snapshot", "--kubeconfig", kubeconfig)
    assert (taken.returncode, "could not read nodes" in taken.stderr) == (0, True)
    (tmp_path / "snapshot.json").write_text(taken.stdout)
    [result] = json.loads(usher("audit", "--state", tmp_path / "snapshot.json", "-o", "json").stdout)["results"]
    assert (result["findings"], "hypernode.no-node" in str(result["unchecked"])) == ([], True)


def test_kubectl_diff_shows_the_preview(cluster, tmp_path):
    plane, _ = cluster
    (tmp_path / "a.json").write_text(json.dumps(rack("a", {"rack": "b"})))
    with Replica(plane.folder, "--kubeconfig", plane.kubeconfig) as replica:
        replica.register(plane)
        done = plane.kubectl("diff", "-f", tmp_path / "a.json", check=False)
    assert (done.returncode, "Warning: preview: " in done.stderr, "gpu-1" in done.stderr) == (1, True, True), (
        done.stderr
    )
