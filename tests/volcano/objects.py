"""The smallest objects that the Volcano tests need."""

IMAGE = "docker.io/volcanosh/vc-controller-manager"


def node(name, **labels):
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels}}


def hypernode(name, *members, tier=1, labels=None, **spec):
    return {
        "apiVersion": "topology.volcano.sh/v1alpha1",
        "kind": "HyperNode",
        "metadata": {"name": name, "labels": labels or {}},
        "spec": {"tier": tier, "members": list(members), **spec},
    }


def named(name, member_type="Node"):
    return {"type": member_type, "selector": {"exactMatch": {"name": name}}}


def child(name):
    return named(name, "HyperNode")


def pattern(text, member_type="Node"):
    return {"type": member_type, "selector": {"regexMatch": {"pattern": text}}}


def labelled(*expressions, member_type="Node", **labels):
    terms = [{"key": key, "operator": operator, "values": values} for key, operator, *values in expressions]
    return {"type": member_type, "selector": {"labelMatch": {"matchLabels": labels, "matchExpressions": terms}}}


def deployment(*args, tag="v1.15.1", app=None, replicas=1, **container):
    container = {"name": "volcano-controllers", "image": f"{IMAGE}:{tag}", "args": list(args), **container}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": container["name"], "namespace": "volcano-system", "labels": {"app": app} if app else {}},
        "spec": {"replicas": replicas, "template": {"spec": {"containers": [container]}}},
    }


def config_map(text, name="volcano-controller-configmap", key="volcano-controller.conf"):
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": name}, "data": {key: text}}
