"""Jobs, PodGroups and a small cluster of GPU Nodes for them."""

import pytest
import yaml

from tests.volcano.objects import child, config_map, hypernode, labelled, node

GPU = "nvidia.com/gpu"


def gpu_node(name, gpus=8, spec=None, annotations=None, **labels):
    """The rack is the part of the name before the dash."""
    document = node(name, rack=name.partition("-")[0], **labels)
    document["metadata"]["annotations"] = annotations or {}
    allocatable = {"cpu": "64", "memory": "512Gi", "pods": "110", GPU: str(gpus)}
    return document | {"spec": spec or {}, "status": {"allocatable": allocatable}}


def racks(*names):
    """Racks under one spine."""
    leaves = [hypernode(name, labelled(rack=name), tierName="rack") for name in names]
    return [*leaves, hypernode("spine", *map(child, names), tier=2, tierName="spine")]


def cluster(**node_options):
    """Two racks of two Nodes."""
    return [*racks("a", "b"), *(gpu_node(name, **node_options) for name in ("a-1", "a-2", "b-1", "b-2"))]


def within(tier):
    return {"highestTierName" if isinstance(tier, str) else "highestTierAllowed": tier}


def task(replicas, limits=None, name="worker", pod=None, **fields):
    container = {"name": "main", "image": "train", "resources": {"limits": {GPU: 8} if limits is None else limits}}
    template = {"spec": {"containers": [container], **(pod or {})}}
    return {"name": name, "replicas": replicas, "template": template, **fields}


def partitioned(total, size, tier=1, **policy):
    partitions = {"totalPartitions": total, "partitionSize": size, "networkTopology": within(tier), **policy}
    return task(total * size, partitionPolicy=partitions)


def job(*tasks, tier=1, name="train", **spec):
    topology = {} if tier is None else {"networkTopology": within(tier)}
    return {
        "apiVersion": "batch.volcano.sh/v1alpha1",
        "kind": "Job",
        "metadata": {"name": name, "namespace": "default"},
        "spec": {**topology, "tasks": list(tasks), **spec},
    }


def pod_group(resources=None, tier=1, **spec):
    topology = {} if tier is None else {"networkTopology": within(tier)}
    return {
        "apiVersion": "scheduling.volcano.sh/v1beta1",
        "kind": "PodGroup",
        "metadata": {"name": "train", "namespace": "default"},
        "spec": {**topology, "minMember": 1, "minResources": resources or {}, **spec},
    }


def in_namespace(document, namespace):
    return document | {"metadata": document["metadata"] | {"namespace": namespace}}


def scheduler(text, namespace="volcano-system"):
    return in_namespace(config_map(text, "volcano-scheduler-configmap", "volcano-scheduler.conf"), namespace)


def scheduler_with(*plugins, actions="enqueue, allocate", namespace="volcano-system"):
    tier = {"plugins": [{"name": plugin} if isinstance(plugin, str) else plugin for plugin in plugins]}
    return scheduler(yaml.safe_dump({"actions": actions, "tiers": [tier]}), namespace)


def discovery(namespace="volcano-system", **types):
    """Each type lists its label keys from the highest tier down."""
    lists = {name: [{"nodeLabel": key} for key in (*keys, "kubernetes.io/hostname")] for name, keys in types.items()}
    source = {"source": "label", "enabled": True, "config": {"networkTopologyTypes": lists}}
    return in_namespace(config_map(yaml.safe_dump({"networkTopologyDiscovery": [source]})), namespace)


def named_cases(cases):
    return [pytest.param(*case, id=name) for name, case in cases.items()]
