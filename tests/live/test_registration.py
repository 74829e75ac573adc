"""What the API server makes of the webhooks' match conditions and failure policies."""

import json

import pytest

from sandbox import STAND_IN_CRDS
from sandbox.processes import wait_for
from tests.fleet.builders import placement
from tests.live.helpers import create, dry_run, storable
from tests.live.release import Release
from tests.objects import HYPERNODES, broken_rack, node, rack
from tests.support import ROOT

NAMESPACES = "/api/v1/namespaces"
VOLCANO = "system:serviceaccount:volcano-system:volcano-controllers"


def deployment(name, image):
    spec = {"template": {"spec": {"containers": [{"image": image}]}}}
    return storable({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec})


@pytest.fixture(scope="module")
def plane(new_plane):
    with new_plane() as plane:
        plane.install_crds(STAND_IN_CRDS)
        create(plane, rack("stored"))
        plane.kubectl("create", "clusterrolebinding", "all", "--clusterrole=cluster-admin", "--group=writers")
        yield plane


@pytest.fixture(scope="module", params=["policiesFailurePolicy=Fail", "families.hypernode.failurePolicy=Fail"])
def pod(request, plane, tool):
    """The stricter webhook takes a request that two match, so each of them has a turn at being the stricter."""
    with Release(tool("helm"), plane) as release:
        release.install(f"--set-file=policies.mine={ROOT}/tests/chart/policies.yaml", f"--set={request.param}")
        pod = release.put_in_service(release.pod("--audit-interval=0"))
        pod.await_calls(plane)
        yield pod
        release.helm("uninstall", "usher")


def named(name):
    return {"metadata": {"name": name}}


def secret(plane, name):
    return plane.request("POST", f"{NAMESPACES}/default/secrets?dryRun=All", named(name))


def create_as(plane, user, document):
    options = ["--dry-run=server", f"--as={user}", "--as-group=writers", "-f", "-"]
    return plane.kubectl("create", *options, stdin=json.dumps(document), check=False)


# For each write: how often usher is asked to validate it, and a rule that denies it.
WRITES = {
    "a family and two policies": (lambda plane: dry_run(plane, rack("x")), 1, "policy.nothing-named-x"),
    "the family's own denial": (lambda plane: dry_run(plane, broken_rack("a")), 1, "hypernode.invalid"),
    "a deletion": (lambda plane: plane.request("DELETE", f"{HYPERNODES}/stored?dryRun=All"), 1, None),
    "a subresource": (lambda plane: plane.request("PATCH", f"{NAMESPACES}/default/status?dryRun=All", {}), 1, None),
    "a Namespace": (lambda plane: plane.request("POST", f"{NAMESPACES}?dryRun=All", named("a")), 1, None),
    "two policies": (lambda plane: secret(plane, "y"), 1, "policy.nothing-named-y"),
    "a family's Deployment": (lambda plane: dry_run(plane, deployment("x", "vc-controller-manager")), 1, "named-x"),
    "any other Deployment": (lambda plane: dry_run(plane, deployment("x", "web")), 1, "policy.nothing-named-x"),
    "in the policy's version": (lambda plane: dry_run(plane, placement(name="x")), 1, "policy.nothing-named-x"),
    # Only the API server can convert the object to the version that the policy is written for.
    "in another version": (lambda plane: dry_run(plane, placement(name="a", version="v1")), 2, None),
    "a Node": (lambda plane: dry_run(plane, node("y", "a")), 0, None),
}


@pytest.mark.parametrize("name", WRITES)
def test_a_write_is_sent_once_and_meets_every_rule(plane, pod, name):
    write, calls, rule = WRITES[name]
    before = pod.metric("usher_reviews_total", route="validate")
    reply = write(plane)
    assert (reply.status == 403 and rule in reply.text) if rule else reply.ok, reply
    assert pod.metric("usher_reviews_total", route="validate") - before == calls


def test_volcanos_writes_are_judged_once(plane, pod):
    before = pod.metric("usher_reviews_total", route="validate")
    assert "[hypernode.invalid" in create_as(plane, VOLCANO, broken_rack("a")).stderr
    assert pod.metric("usher_reviews_total", route="validate") - before == 1


def test_only_volcanos_writes_pass_a_hung_usher_that_fails_closed(plane, pod):
    pod.process.pause()
    try:
        assert create_as(plane, VOLCANO, rack("a")).returncode == 0
        wait_for(lambda: "by-volcano.hypernodes" in plane.apiserver.log_file.read_text())
    finally:
        pod.process.resume()
    pod.process.kill()
    status = ["hypernode", "stored", "--subresource=status", "--type=merge", "-p", '{"status": {"nodeCount": 3}}']
    plane.kubectl("patch", *status, "--dry-run=server", f"--as={VOLCANO}", "--as-group=writers")
    for user in ("system:serviceaccount:default:deployer", "volcano-controllers"):
        assert "failed calling webhook" in create_as(plane, user, rack("a")).stderr
