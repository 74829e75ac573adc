"""The cache against a real API server's own failures. `tests/cluster` has the rest, on a virtual clock."""

import json
import urllib.request

import pytest

from sandbox import STAND_IN_CRDS
from sandbox.processes import wait_for
from sandbox.replica import Replica, admission_review
from tests.live.helpers import await_cached, await_count, create, dry_run
from tests.live.relay import Relay
from tests.objects import HYPERNODES, NODES, broken_rack, node, rack, spine
from webhook.cluster.lease import LEASE
from webhook.cluster.resources import Resource
from webhook.registration import CONFIGURATION_KINDS

CONFIGURATIONS = [Resource(kind, "v1").path() for kind in CONFIGURATION_KINDS]
LEASES = Resource(LEASE, "v1", "default").path()


@pytest.fixture(scope="module")
def shared_plane(new_plane):
    # Without the watch cache, compacting etcd expires a watch.
    with new_plane("--watch-cache=false") as plane:
        plane.install_crds(STAND_IN_CRDS)
        yield plane


@pytest.fixture
def racked(shared_plane):
    create(shared_plane, node("a1", "a"), node("a2", "a"), rack("a"), spine("top", "a"))
    yield shared_plane
    for collection in (*CONFIGURATIONS, LEASES, HYPERNODES, NODES):
        assert shared_plane.request("DELETE", collection).ok


def through(plane, relay, *arguments):
    return Replica(plane.folder, "--kubeconfig", plane.write_kubeconfig("relayed", plane.token, relay.port), *arguments)


def test_an_api_server_restart(racked):
    with Replica(racked.folder, "--kubeconfig", racked.kubeconfig) as usher:
        await_count(racked, "top", 2)
        racked.apiserver.kill()
        wait_for(lambda: usher.logs("API call failed"))
        assert usher.is_ready()
        racked.start_apiserver()
        racked.request("DELETE", f"{NODES}/a1")
        await_count(racked, "top", 1)


def test_a_compacted_watch(racked):
    with Relay(racked.port) as relay, through(racked, relay, "--stale-after=6") as usher:
        await_count(racked, "top", 2)
        relay.flowing.clear()
        racked.request("DELETE", f"{NODES}/a1")
        create(racked, *(node(f"new{i}", "a") for i in range(3)))
        revision = racked.request("GET", NODES).json["metadata"]["resourceVersion"]
        compaction = json.dumps({"revision": revision, "physical": True}).encode()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        direct.open(f"http://127.0.0.1:{racked.etcd_port}/v3/kv/compaction", compaction).close()
        relay.flowing.set()
        await_count(racked, "top", 4)
        assert "nodes" in [line["resource"] for line in usher.logs("watch expired")]


def test_a_watch_that_hangs(racked):
    with Relay(racked.port) as relay, through(racked, relay, "--stale-after=6") as usher:
        usher.register(racked, "--failure-policy=Fail")
        await_count(racked, "top", 2)
        assert dry_run(racked, spine("second", "a")).status == 403

        relay.flowing.clear()
        create(racked, node("a3", "a"))
        # At first the cache looks fresh, but the denial cannot be confirmed.
        assert dry_run(racked, spine("second", "a")).ok
        wait_for(
            lambda: (
                usher.metric("usher_cache_stale", resource="nodes")
                and usher.metric("usher_cache_stale", resource="hypernodes.topology.volcano.sh")
            )
        )
        assert usher.metric("usher_cache_age_seconds", resource="nodes") > 6
        assert "out of date" in "".join(dry_run(racked, spine("second", "a")).warnings)
        assert dry_run(racked, broken_rack("b")).status == 403
        assert (
            racked.request("PATCH", f"{HYPERNODES}/top/status", {"status": {"nodeCount": 9}}).json["status"][
                "nodeCount"
            ]
            == 9
        )

        relay.flowing.set()
        await_count(racked, "top", 3)
        wait_for(lambda: dry_run(racked, spine("second", "a")).status == 403)


def test_a_denial_that_only_the_cache_believes_is_not_given(racked):
    with Relay(racked.port) as relay, through(racked, relay, "--audit-interval=0") as usher:
        review = admission_review(spine("second", "a"))
        await_count(racked, "top", 2)
        assert not usher.post("/validate", review).json["response"]["allowed"]
        # The event is swallowed, which kills the watch's connection and no other.
        relay.flowing.clear()
        racked.request("DELETE", f"{HYPERNODES}/top")
        wait_for(lambda: relay.swallowed > 200)
        relay.flowing.set()
        wait_for(
            lambda: (
                usher.post("/validate", review).json["response"] == {"uid": review["request"]["uid"], "allowed": True}
            )
        )
        assert usher.metric("usher_cache_objects", resource="hypernodes.topology.volcano.sh") == 2


def test_a_crd_that_comes_late_and_goes_again(new_plane):
    with new_plane() as plane, Replica(plane.folder, "--kubeconfig", plane.kubeconfig) as usher:
        usher.register(plane)
        # More than one page of a list.
        create(plane, *(node(f"a{i}", "a") for i in range(520)))
        plane.install_crds(STAND_IN_CRDS)
        create(plane, rack("a"))
        await_count(plane, "a", 520)
        plane.kubectl("delete", "crd", "hypernodes.topology.volcano.sh")
        await_cached(usher, "hypernodes.topology.volcano.sh", 0)
        await_cached(usher, "nodes", 0)
        assert usher.is_ready()


def test_an_object_nested_past_every_decoder_stops_nothing(racked):
    def store_deep(name):
        text = json.dumps(rack(name, "a") | {"extra": "DEEP"}).replace('"DEEP"', "[" * 3000 + "]" * 3000)
        racked.kubectl("create", "--raw", HYPERNODES, "-f", "-", stdin=text)

    store_deep("listed")
    with Replica(racked.folder, "--kubeconfig", racked.kubeconfig) as usher:
        store_deep("watched")
        create(racked, spine("over", "watched", "listed"))
        await_count(racked, "over", 2)
        wait_for(lambda: usher.logs("audited"))
        assert [line for line in usher.logs() if line["level"] == "error"] == []


def test_a_replica_that_stops_at_once_hands_back_the_lease(racked):
    with Replica(racked.folder, "--kubeconfig", racked.kubeconfig, "--shutdown-delay=0") as usher:
        wait_for(lambda: usher.logs("leading"))
        usher.process.popen.terminate()
        assert usher.process.popen.wait(60) == 0
    assert racked.request("GET", f"{LEASES}/usher").json["spec"]["holderIdentity"] == ""


def test_a_kind_that_the_server_cannot_list_does_not_keep_the_rest_out_of_service(racked):
    racked.kubectl("delete", "crd", "clusters.cluster.karmada.io")
    wait_for(
        lambda: (
            racked.request("GET", "/apis/apiregistration.k8s.io/v1/apiservices/v1alpha1.cluster.karmada.io").status
            == 404
        )
    )
    spec = {"group": "cluster.karmada.io", "version": "v1alpha1", "service": {"namespace": "default", "name": "absent"}}
    spec |= {"groupPriorityMinimum": 1, "versionPriority": 1, "insecureSkipTLSVerify": True}
    service = {"metadata": {"name": "v1alpha1.cluster.karmada.io"}, "spec": spec}
    assert racked.request("POST", "/apis/apiregistration.k8s.io/v1/apiservices", service).ok
    with Replica(racked.folder, "--kubeconfig", racked.kubeconfig, "--stale-after=6") as usher:
        await_count(racked, "top", 2)
        assert usher.metric("usher_cache_stale", resource="clusters.cluster.karmada.io") == 1
        assert usher.metric("usher_cache_stale") == 1
    racked.kubectl("delete", "apiservice", service["metadata"]["name"])
