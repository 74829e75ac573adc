"""Small manifests that the server's tests share."""

HYPERNODES = "/apis/topology.volcano.sh/v1alpha1/hypernodes"
NODES = "/api/v1/nodes"


def node(name, rack):
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": {"rack": rack}}}


def hypernode(name, tier, *members, **metadata):
    spec = {"tier": tier, "members": list(members)}
    return {
        "apiVersion": "topology.volcano.sh/v1alpha1",
        "kind": "HyperNode",
        "metadata": {"name": name, **metadata},
        "spec": spec,
    }


def rack(name, label=None, **metadata):
    member = {"type": "Node", "selector": {"labelMatch": {"matchLabels": {"rack": label or name}}}}
    return hypernode(name, 1, member, **metadata)


def spine(name, *children, **metadata):
    members = ({"type": "HyperNode", "selector": {"exactMatch": {"name": child}}} for child in children)
    return hypernode(name, 2, *members, **metadata)


def broken_rack(name, **metadata):
    """The CRD's schema takes it; only usher refuses it."""
    return rack(name, "no label value", **metadata)
