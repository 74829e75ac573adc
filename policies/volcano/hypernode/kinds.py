"""The kinds that the topology is made of."""

from policies.engine import Kind, ObjectId, Ref

NODE = Kind("", "Node", "nodes", ("v1",))
HYPERNODE = Kind("topology.volcano.sh", "HyperNode", "hypernodes", ("v1alpha1",))

# Volcano's discovery puts this label on the HyperNodes that it makes, with the name of the source as its value.
SOURCE_LABEL = "volcano.sh/network-topology-source"
# The name of the source that builds HyperNodes from the labels of Nodes.
LABEL_DISCOVERY = "label"


def hypernode_ref(name: str) -> Ref:
    return Ref(HYPERNODE, ("", name))


def hypernode_id(name: str) -> ObjectId:
    return ObjectId(HYPERNODE.group, HYPERNODE.name, "", name)


def node_id(name: str) -> ObjectId:
    return ObjectId(NODE.group, NODE.name, "", name)
