"""KubeFleet's kinds on a real API server. No hub agent runs, so the tests write the status that it would."""

import json
from contextlib import contextmanager

import pytest

from sandbox.replica import Replica, usher
from tests.fleet import builders
from tests.fleet.builders import NODES, in_shop, labelled, nodes, pick_n, placed, placement, requiring, with_metadata
from tests.live.helpers import await_cached, create, dry_run, path_of

THEN = "2026-01-01T00:00:00Z"
OVERRIDE = {"kube-usher/override": "change.too-wide"}
IN_PROD = requiring(labelled(env="prod"))
TYPO = requiring(labelled(env="prd"))


def member(name, size):
    document = builders.member(name, {"env": "prod", "owner": "secret"}, {NODES: size}, heartbeat=THEN, since=THEN)
    document["spec"]["identity"] = {"kind": "ServiceAccount", "name": name}
    document["status"]["properties"][NODES]["observationTime"] = THEN
    for condition in document["status"]["agentStatus"][0]["conditions"]:
        condition |= {"reason": "Test", "message": ""}
    return document


FLEET = [member("small", 2), member("mid", 8), member("large", 32)]


@pytest.fixture(scope="module")
def hub(plane):
    create(plane, builders.namespace_object("shop"), *FLEET)
    return plane


@contextmanager
def serving(plane, *options):
    with Replica(plane.folder, "--kubeconfig", plane.kubeconfig, *options) as replica:
        replica.register(plane, *options)
        try:
            yield replica
        finally:
            plane.kubectl("delete", "mutatingwebhookconfiguration,validatingwebhookconfiguration", "usher")


def kubectl(plane, document, *command):
    return plane.kubectl(*command, "-f", "-", stdin=json.dumps(document), check=False)


def everywhere(plane, document, name):
    """Apply a placement, and record that it is on all three clusters."""
    document = with_metadata(document, name=name)
    assert kubectl(plane, document, "apply").returncode == 0
    status = placed(document, "small", "mid", "large")["status"]
    assert plane.request("PATCH", f"{path_of(document)}/status", {"status": status}).ok
    return document


class TestWithoutGuard:
    @pytest.fixture(scope="class", autouse=True)
    @classmethod
    def replica(cls, hub):
        with serving(hub) as replica:
            yield replica

    def test_preview_and_explain_start_from_the_status(self, hub):
        everywhere(hub, IN_PROD, "previewed")
        edit = with_metadata(requiring(nodes("Ge 8")), name="previewed")
        assert (
            "preview: 2 of 3 clusters: large, mid; loses small"
            in kubectl(hub, edit, "apply", "--dry-run=server").stderr
        )
        explained = usher("explain", "MemberCluster/small", "--cluster", "--kubeconfig", hub.kubeconfig)
        assert "ClusterResourcePlacement previewed" in explained.stdout

    def test_typo_that_empties_a_placement_warns_on_a_real_apply(self, hub):
        everywhere(hub, IN_PROD, "typo")
        done = kubectl(hub, with_metadata(TYPO, name="typo"), "apply")
        assert done.returncode == 0
        assert "[change.loses-everything]" in done.stderr

    def test_edit_that_leaves_the_bindings_alone_does_not(self, hub):
        drifted = everywhere(hub, TYPO, "drifted")
        done = kubectl(hub, builders.with_spec(drifted, revisionHistoryLimit=3), "apply")
        assert "[fleet.no-match]" in done.stderr
        assert "[change.loses-everything]" not in done.stderr

    def test_resource_placement_is_judged_and_told_nothing_of_the_clusters(self, hub):
        contradictory = in_shop(requiring(nodes("Gt 10", "Lt 5")))
        assert "[fleet.property-contradiction]" in dry_run(hub, contradictory).json["message"]
        warnings = " ".join(dry_run(hub, in_shop(requiring(labelled(owner="me")))).warnings)
        assert "[fleet.no-match]" in warnings
        assert "secret" not in warnings

    @pytest.mark.parametrize("namespace", [None, "shop"])
    @pytest.mark.parametrize("command", ["apply", "apply --server-side", "replace"])
    def test_file_without_a_policy_can_be_sent_twice(self, hub, namespace, command):
        document = placement(name=command.replace(" --", "-"), namespace=namespace)
        first = "create" if command == "replace" else command
        for each in (first, command, command):
            done = kubectl(hub, document, *each.split())
            assert done.returncode == 0, done.stderr
        stored = hub.request("GET", path_of(document)).json
        assert stored["metadata"]["generation"] == 1
        assert stored["spec"].get("policy") == (None if namespace else {"placementType": "PickAll"})

    def test_policy_that_an_earlier_usher_wrote_survives_a_replace(self, hub):
        create(hub, placement({"placementType": "PickAll"}, name="earlier", namespace="shop"))
        done = kubectl(hub, placement(name="earlier", namespace="shop"), "replace", "-o", "json")
        assert json.loads(done.stdout)["spec"]["policy"] == {"placementType": "PickAll"}

    def test_resource_placement_without_a_policy_can_become_pickn(self, hub):
        create(hub, placement(name="later", namespace="shop"))
        assert kubectl(hub, with_metadata(in_shop(pick_n(1)), name="later"), "replace").returncode == 0


def test_guard_refuses_a_policy_edit_and_a_cluster_deletion_until_they_are_overridden(hub, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text("guard: {clustersLost: 0}\n")
    for kind in ("clusterresourceplacements", "resourceplacements"):
        hub.kubectl("delete", kind, "--all", "--all-namespaces")
    everywhere(hub, IN_PROD, "web")
    with serving(hub, "--config", config) as replica:
        await_cached(replica, "clusterresourceplacements.placement.kubernetes-fleet.io", 1)
        refused = hub.request("DELETE", path_of(FLEET[0]))
        assert refused.status == 403
        assert "ClusterResourcePlacement web: 3 -> 2 clusters; loses small" in refused.json["message"]

        edit = requiring(nodes("Ge 32"))
        assert "[change.too-wide]" in kubectl(hub, edit, "apply").stderr
        assert hub.request("GET", path_of(edit)).json["metadata"]["generation"] == 1

        assert hub.request("PATCH", path_of(FLEET[0]), {"metadata": {"annotations": OVERRIDE}}).ok
        admitted = hub.request("DELETE", path_of(FLEET[0]))
        assert admitted.ok
        assert "[change.too-wide]" in " ".join(admitted.warnings)
        assert kubectl(hub, with_metadata(edit, annotations=OVERRIDE), "apply").returncode == 0
