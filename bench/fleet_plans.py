"""What `usher plan` takes on a large fleet, from start to exit."""

import json
import subprocess
import time
from collections.abc import Iterator

from bench import fleets
from bench.harness import Bench, ratios, report
from policies.engine.views import Document
from sandbox.replica import USHER

_CLUSTERS = 1_000
_PLACEMENTS = 2_000
# Each placement selects one group of clusters. The plan moves one cluster from the first group to the second.
_GROUPS = 20
_GROUP = "example.com/group"
_ROUNDS = 3


def fleet_plans(bench: Bench) -> None:
    """`usher plan` for one relabelled cluster, against `usher audit`, with 1,000 clusters and 2,000 placements"""
    state = bench.folder / "state.json"
    for family, kind, objects in (("KubeFleet", "MemberCluster", _kubefleet), ("Karmada", "Cluster", _karmada)):
        state.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": list(objects())}))
        commands = {"audit": ["audit"], "plan": ["plan", "--label", f"{kind}/member-0", f"{_GROUP}=g1"]}
        seconds: dict[str, list[float]] = {name: [] for name in commands}
        for _ in range(_ROUNDS):
            for name, arguments in commands.items():
                started = time.perf_counter()
                done = subprocess.run([*USHER, *arguments, f"--state={state}", "-o", "json"], capture_output=True)
                seconds[name].append(time.perf_counter() - started)
                if done.returncode or json.loads(done.stdout).get("effects") == []:
                    raise RuntimeError(f"the {name} for {family} failed, or found no effect: {done.stderr.decode()}")
        for name, values in seconds.items():
            report(f"{family}: {name}", values, "s")
        report(f"{family}: the plan against the audit", ratios(seconds["plan"], seconds["audit"]), most=1)


def _in_group(cluster: Document, number: int) -> Document:
    cluster["metadata"].setdefault("labels", {})[_GROUP] = f"g{number % _GROUPS}"
    return cluster


def _group_of(placement: int) -> tuple[Document, list[str]]:
    """A placement's label selector, and the clusters that it matches."""
    group = placement % _GROUPS
    return {"matchLabels": {_GROUP: f"g{group}"}}, [f"member-{number}" for number in range(group, _CLUSTERS, _GROUPS)]


def _kubefleet() -> Iterator[Document]:
    yield from (_in_group(fleets.member_cluster(number), number) for number in range(_CLUSTERS))
    scheduled = {"status": "True", "observedGeneration": 1, "reason": "SchedulingPolicyFulfilled"}
    for number in range(_PLACEMENTS):
        selector, clusters = _group_of(number)
        required = {"clusterSelectorTerms": [{"labelSelector": selector}]}
        affinity = {"clusterAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": required}}
        yield {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": f"team-{number}"}}
        yield {
            "apiVersion": "placement.kubernetes-fleet.io/v1beta1",
            "kind": "ClusterResourcePlacement",
            "metadata": {"name": f"team-{number}", "uid": f"uid-{number}", "generation": 1},
            "spec": {
                "resourceSelectors": [{"group": "", "version": "v1", "kind": "Namespace", "name": f"team-{number}"}],
                "policy": {"placementType": "PickAll", "affinity": affinity},
            },
            "status": {
                "conditions": [{"type": "ClusterResourcePlacementScheduled", **scheduled}],
                "placementStatuses": [{"clusterName": name} for name in clusters],
            },
        }


def _karmada() -> Iterator[Document]:
    """Every second policy duplicates its Deployment, and the others divide it by room."""
    yield from (_in_group(fleets.karmada_cluster(number), number) for number in range(_CLUSTERS))
    by_room = {"weightPreference": {"dynamicWeight": "AvailableReplicas"}}
    for number in range(_PLACEMENTS):
        selector, clusters = _group_of(number)
        placement: Document = {"clusterAffinity": {"labelSelector": selector}}
        divides = number // _GROUPS % 2
        if divides:
            placement["replicaScheduling"] = by_room
        replicas, identity = len(clusters) if divides else 1, {"name": "web", "namespace": f"team-{number}"}
        claim, api = {"propagationpolicy.karmada.io/name": "web"}, {"apiVersion": "apps/v1", "kind": "Deployment"}
        deployment = fleets.web_deployment()
        deployment["metadata"] = {**identity, "uid": f"uid-{number}", "annotations": claim}
        deployment["spec"]["replicas"] = replicas
        yield deployment
        yield {
            "apiVersion": "policy.karmada.io/v1alpha1",
            "kind": "PropagationPolicy",
            "metadata": identity,
            "spec": {"resourceSelectors": [{**api, **identity}], "placement": placement},
        }
        annotations = {**claim, "policy.karmada.io/applied-placement": json.dumps(placement)}
        yield {
            "apiVersion": "work.karmada.io/v1alpha2",
            "kind": "ResourceBinding",
            "metadata": {**identity, "name": "web-deployment", "annotations": annotations},
            "spec": {
                "resource": {**api, **identity},
                "placement": placement,
                "replicas": replicas,
                "replicaRequirements": {"resourceRequest": {"cpu": "3", "memory": "20Gi"}},
                "clusters": [{"name": name, "replicas": 1} for name in clusters],
            },
        }
