"""The stored HyperNodes whose findings a change may alter, which `usher plan` judges before and after."""

from collections.abc import Iterator

from policies.engine import ObjectId
from policies.engine.change import Change
from policies.volcano.hypernode.discovery.forest import stored_hypernodes
from policies.volcano.hypernode.discovery.passes import pass_after
from policies.volcano.hypernode.kinds import hypernode_id
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.tables import HYPERNODES, NODES


def dependent_hypernodes(change: Change) -> list[ObjectId]:
    hypernodes = [each.key[1] for each in change.rows(HYPERNODES) if each.old != each.new]
    nodes = [each.key[1] for each in change.rows(NODES) if each.old != each.new]
    if not (hypernodes or nodes):
        return []
    topology = change.state.index(Topology)
    names: set[str] = set()
    for version in (change.undone, change.applied):
        with version():
            names.update(_neighbours(hypernodes, topology))
            for node in nodes:
                names.update(topology.owners.get(node, ()), topology.naming.get(node, ()))
    if pass_after(change):
        # Discovery is about to write its own HyperNodes again.
        names.difference_update(stored_hypernodes(change.state))
    return [hypernode_id(name) for name in names]


def _neighbours(names: list[str], topology: Topology) -> Iterator[str]:
    # A cycle through a HyperNode consists of its ancestors.
    yield from topology.lineage(names)
    for name in names:
        vertex = topology.vertices.get(name)
        if vertex is None:
            continue
        for child in vertex.children:
            yield child
            yield from topology.parents[child]
        for node in vertex.nodes:
            yield from topology.owners[node]
        for node in vertex.members.nodes.values():
            yield from topology.naming[node]
        by_tier = topology.by_tier_name.get(vertex.spec.tier_name, {})
        if len(by_tier) > 1:
            for on_one_tier in by_tier.values():
                yield from on_one_tier
