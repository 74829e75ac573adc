"""What is kept of each Node and each HyperNode."""

from collections.abc import Mapping
from sys import intern

from msgspec import Struct, field

from policies.engine import Table, View
from policies.volcano.hypernode.kinds import HYPERNODE, LABEL_DISCOVERY, NODE, SOURCE_LABEL
from policies.volcano.hypernode.views import HyperNode, Spec

Labels = Mapping[str, str]

NODES_NOT_WATCHED = "Nodes are not watched until the cluster serves HyperNodes"


class _NodeMetadata(View):
    name: str = ""
    labels: dict[str, str] = {}


class _Node(View):
    metadata: _NodeMetadata = field(default_factory=_NodeMetadata)


def _keep_node(node: _Node) -> Labels | None:
    # Only a file can hold a Node with any other name.
    if not (node.metadata.name.isascii() and node.metadata.name.isprintable()):
        return None
    # Nodes have most of their labels in common, so each string is kept once.
    labels = node.metadata.labels
    return dict(zip(map(intern, labels), map(intern, labels.values()), strict=True))


class HyperNodeRow(Struct, frozen=True, gc=False):
    spec: Spec
    stored_count: int | None
    labels: Labels

    @property
    def is_discovered(self) -> bool:
        """Whether label discovery takes this HyperNode for its own."""
        return self.labels.get(SOURCE_LABEL) == LABEL_DISCOVERY

    @property
    def discovered_by(self) -> tuple[str, str] | None:
        """The key and the value of the Node label that label discovery made it for. It copies them to the object."""
        key = self.spec.tier_name
        return (key, self.labels[key]) if self.is_discovered and key in self.labels else None


def _keep_hypernode(hypernode: HyperNode) -> HyperNodeRow:
    return HyperNodeRow(hypernode.spec or Spec(), hypernode.status.node_count, hypernode.metadata.labels)


NODES = Table(NODE, _Node, _keep_node, metadata_only=True, only_with=HYPERNODE)
HYPERNODES = Table(HYPERNODE, HyperNode, _keep_hypernode)
