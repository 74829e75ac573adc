"""Karmada's policies on a real API server. No Karmada controller runs, so the tests store the bindings themselves."""

import json
from contextlib import ExitStack

import pytest

from sandbox.replica import Replica
from tests.karmada import build as karmada
from tests.live.helpers import await_cached, create, path_of, storable

OVERRIDE = "kube-usher/override"
CLUSTERS = ("a", "b", "c")


def for_env(env, **spec):
    return karmada.policy(spec, clusterAffinity={"labelSelector": {"matchLabels": {"env": env}}})


def applied(plane, document, *options):
    return plane.kubectl("apply", *options, "-f", "-", stdin=json.dumps(document), check=False)


@pytest.fixture(scope="module")
def running(plane):
    """A Deployment on three clusters."""
    create(plane, *(karmada.cluster(name, "100", labels={"env": "prod"}) for name in CLUSTERS))
    deployment, binding = karmada.running(for_env("prod"), dict.fromkeys(CLUSTERS, 1))
    del deployment["metadata"]["uid"], binding["status"]
    create(plane, storable(deployment), binding)


@pytest.fixture
def usher(plane, running, tmp_path):
    """Starts and registers a replica with a configuration, beside the policy that holds the Deployment."""
    assert not applied(plane, for_env("prod")).returncode
    stack = ExitStack()

    def start(config):
        file = tmp_path / "config.json"
        file.write_text(json.dumps(config))
        replica = stack.enter_context(Replica(plane.folder, "--kubeconfig", plane.kubeconfig, "--config", file))
        replica.register(plane, "--config", file)
        await_cached(replica, "resourcebindings.work.karmada.io", 1)

    with stack:
        yield start
        plane.kubectl("delete", "validatingwebhookconfigurations,mutatingwebhookconfigurations", "--all")
    plane.request("DELETE", path_of(for_env("prod")))


def test_the_guard_refuses_an_edit_past_its_limit_until_it_is_overridden(plane, usher):
    usher({"guard": {"clustersLost": 1}})
    assert not applied(plane, karmada.policy(clusterAffinity=karmada.named("a", "b")), "--dry-run=server").returncode

    narrowed = karmada.policy(clusterAffinity=karmada.named("a"))
    refused = applied(plane, narrowed)
    assert refused.returncode
    assert "loses b, c" in refused.stderr
    assert "[change.too-wide]" in refused.stderr

    narrowed["metadata"]["annotations"] = {OVERRIDE: "change.too-wide"}
    assert not applied(plane, narrowed).returncode


def test_without_a_guard_a_typo_warns_and_the_same_file_applies_twice(plane, usher):
    usher({})
    typo = applied(plane, for_env("porod"))
    assert not typo.returncode
    assert "[change.loses-everything]" in typo.stderr

    divided = karmada.policy(name="divided", replicaScheduling={"replicaSchedulingType": "Divided"})
    text = json.dumps(divided)
    for verb in (["apply"], ["apply", "--server-side"], ["replace"]):
        for _ in range(2):
            plane.kubectl(*verb, "-f", "-", stdin=text)
    stored = plane.request("GET", path_of(divided)).json
    assert stored["spec"]["placement"]["replicaScheduling"]["replicaDivisionPreference"] == "Weighted"
    assert stored["metadata"]["generation"] == 1
