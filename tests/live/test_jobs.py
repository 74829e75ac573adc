"""Volcano's Jobs, PodGroups and ConfigMaps on a real API server."""

import json

import pytest

from sandbox.processes import wait_for
from sandbox.replica import Replica, usher
from tests.live.helpers import create, dry_run, path_of
from tests.volcano.gangs import (
    GPU,
    cluster,
    discovery,
    in_namespace,
    job,
    partitioned,
    pod_group,
    scheduler_with,
    task,
    within,
)
from tests.volcano.objects import config_map


def stand_in(group, version, kind):
    plural = f"{kind.lower()}s"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    versions = [{"name": version, "served": True, "storage": True, "schema": schema}]
    spec = {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": versions}
    header = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    return header | {"metadata": {"name": f"{plural}.{group}"}, "spec": spec}


@pytest.fixture(scope="module")
def replica(plane):
    for crd in (
        stand_in("batch.volcano.sh", "v1alpha1", "Job"),
        stand_in("scheduling.volcano.sh", "v1beta1", "PodGroup"),
    ):
        # The upstream CRD may be there already.
        plane.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", crd)
        plane.kubectl("wait", "--for=condition=Established", "crd", crd["metadata"]["name"])
    plane.request("POST", "/api/v1/namespaces", {"metadata": {"name": "volcano-system"}})
    create(plane, *cluster())
    config = plane.folder / "capacity.json"
    config.write_text(json.dumps({"families": {"hypernode": {"capacity": True}}}))
    with Replica(plane.folder, "--kubeconfig", plane.kubeconfig, "--config", config) as replica:
        replica.register(plane, "--config", config)
        yield replica


def warnings_for(plane, document):
    reply = dry_run(plane, document)
    assert reply.ok, reply
    return " ".join(reply.warnings)


def test_a_job_with_a_topology_is_warned_and_follows_the_nodes(plane, replica):
    assert "[hypernode.no-room]" in warnings_for(plane, job(task(3)))
    assert "[hypernode.no-room]" in warnings_for(plane, job(partitioned(1, 3), tier=None))
    assert "[hypernode.no-room]" in warnings_for(plane, pod_group({GPU: 17}))
    sub_groups = [{"name": "a", "networkTopology": within(0)}]
    assert "[hypernode.limit-below-tiers]" in warnings_for(plane, pod_group(tier=None, subGroupPolicy=sub_groups))
    assert "preview: could fit in 2 HyperNodes: a, b" in warnings_for(plane, job(task(2)))

    plane.kubectl("cordon", "a-1")
    wait_for(lambda: "could fit in 1 HyperNode: b" in warnings_for(plane, job(task(2))))
    plane.kubectl("uncordon", "a-1")


def test_the_configmaps_are_judged(plane, replica):
    assert "[volcano.scheduler-action]" in dry_run(plane, scheduler_with(actions="alocate")).json["message"]
    assert "[volcano.scheduler-no-topology]" in warnings_for(plane, scheduler_with("gang"))
    assert "[volcano.discovery-missing-tier]" in warnings_for(plane, discovery(gpu=["racks"]))


def test_other_objects_and_updates_never_wait_for_usher(plane, replica):
    configuration = json.loads(plane.kubectl("get", "validatingwebhookconfiguration", "usher", "-o", "json").stdout)
    entries = [each for each in configuration["webhooks"] if each["name"].startswith(("jobs.", "podgroups."))]
    assert [(each["failurePolicy"], each["rules"][0]["operations"]) for each in entries] == [("Ignore", ["CREATE"])] * 2

    stored, of_a_job = job(task(3), name="stored"), pod_group({GPU: 99})
    owner = {"apiVersion": stored["apiVersion"], "kind": "Job", "name": "stored", "uid": "1"}
    of_a_job["metadata"]["ownerReferences"] = [owner]
    create(plane, stored)
    before = replica.metric("usher_reviews_total")
    for document in (
        job(task(99), tier=None),
        pod_group({GPU: 99}, tier=None),
        of_a_job,
        in_namespace(config_map("[", "volcano-agent-scheduler-configmap", "agent-scheduler.conf"), "default"),
        in_namespace(config_map("[", "other", "volcano-scheduler.conf"), "default"),
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a-scheduler-configmap"}},
    ):
        assert warnings_for(plane, document) == ""
    assert plane.request("PATCH", path_of(stored), {"spec": {"minAvailable": 3}}).ok
    assert replica.metric("usher_reviews_total") == before
    # A condition that fails to evaluate is skipped too, but the API server counts it.
    assert "match_condition_evaluation_errors_total{" not in plane.request("GET", "/metrics").text
    plane.request("DELETE", path_of(stored))


def test_the_command_line_reads_jobs_and_whole_nodes(plane, replica):
    stored = job(task(2), name="planned")
    create(plane, stored)
    options = ("--cluster", "--kubeconfig", plane.kubeconfig)
    planned = usher("plan", "--taint", "Node/a-1", "repair:NoSchedule", *options, "-o", "json")
    assert [(each["name"], each["after"]) for each in json.loads(planned.stdout)["effects"]] == [("planned", ["b"])]
    assert "needs 2 Pods; has room for 2" in usher("explain", "Job/default/planned", *options).stdout
    plane.request("DELETE", path_of(stored))
