"""The HyperNodes as places for a gang, summarised so that racks which are alike are tested once."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from policies.engine import Index, Key, State
from policies.engine.budget import Budget
from policies.volcano.hypernode.jobs.model.pods import NODE_NAME
from policies.volcano.hypernode.jobs.tables import CAPACITIES, NodeCapacity
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.tables import HYPERNODES, NODES, HyperNodeRow

# The scheduler adds a root over all Nodes, one tier above the highest. A HyperNode cannot have this name.
VIRTUAL_ROOT = ""

_UNKNOWN = NodeCapacity(None, False, ())
# Jobs choose the label keys and the tiers, so only the latest summaries are kept.
_MOST_SUMMARIES = 8
_STEPS_PER_NODE = 20
_STEPS_PER_LABEL = 10
_STEPS_PER_SHAPE = 10
_STEPS_PER_HYPERNODE = 100

# All that a gang can tell about a Node: its capacity, and its values for the label keys that the gang mentions.
NodeClass = tuple[NodeCapacity, tuple[str | None, ...]]
# How many Nodes of each class a HyperNode reaches.
Census = frozenset[tuple[NodeClass, int]]


class Shape(NamedTuple):
    """All that a gang can tell about a HyperNode."""

    census: Census
    # For each tier limit of the gang's partitions, the places for a partition, and how many of each there are.
    partition_places: tuple[frozenset[tuple[Census, int]], ...]


class Lens(NamedTuple):
    """What one gang looks at."""

    label_keys: tuple[str, ...] = ()
    partition_limits: tuple[int, ...] = ()


class _Summary:
    def __init__(self) -> None:
        self.censuses: dict[str, Census] = {}
        self.shapes: dict[str, Shape] = {}
        self.shapes_by_tier: dict[int, dict[Shape, list[str]]] = {}

    def forget(self, names: Iterable[str]) -> None:
        self.shapes_by_tier.clear()
        for name in names:
            self.censuses.pop(name, None)
            self.shapes.pop(name, None)


class Domains(Index):
    """It is filled on demand, and drops what an event makes untrue. Ask it only while the topology is ready."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._summaries: dict[Lens, _Summary] = {}
        self._names_by_tier: dict[int, list[str]] | None = None
        # The HyperNodes that selected each Node when it was counted. The topology knows only those that do now.
        self._counted_in: dict[str, Collection[str]] = {}
        state.follow(NODES, self._follow_node)
        state.follow(CAPACITIES, self._follow_node)
        state.follow(HYPERNODES, self._follow_hypernode)

    @property
    def names_by_tier(self) -> dict[int, list[str]]:
        """The HyperNodes of each tier, from the lowest up."""
        if self._names_by_tier is None:
            by_tier: dict[int, list[str]] = {}
            for (_, name), row in self.state.rows(HYPERNODES).items():
                by_tier.setdefault(row.spec.tier or 0, []).append(name)
            self._names_by_tier = {tier: sorted(names) for tier, names in sorted(by_tier.items())}
        return self._names_by_tier

    @property
    def root_tier(self) -> int:
        return max(self.names_by_tier, default=0) + 1

    def shapes_at(self, tier: int, lens: Lens, budget: Budget) -> dict[Shape, list[str]]:
        """The HyperNodes of one tier, which may be the virtual root's, grouped by their shape."""
        summary = self._summary_for(lens)
        if tier not in summary.shapes_by_tier:
            shapes: dict[Shape, list[str]] = {}
            names = self.names_by_tier.get(tier, [VIRTUAL_ROOT])
            budget.spend(_STEPS_PER_SHAPE * len(names))
            for name in names:
                if name not in summary.shapes:
                    summary.shapes[name] = self._shape(name, lens, summary, budget)
                shapes.setdefault(summary.shapes[name], []).append(name)
            summary.shapes_by_tier[tier] = shapes
        return summary.shapes_by_tier[tier]

    def _summary_for(self, lens: Lens) -> _Summary:
        if not self._summaries:
            self._counted_in = dict(self.state.index(Topology).owners)
        summary = self._summaries.pop(lens, None) or _Summary()
        self._summaries[lens] = summary
        if len(self._summaries) > _MOST_SUMMARIES:
            del self._summaries[next(iter(self._summaries))]
        return summary

    def _shape(self, name: str, lens: Lens, summary: _Summary, budget: Budget) -> Shape:
        def census(domain: str) -> Census:
            if domain not in summary.censuses:
                summary.censuses[domain] = self._census(domain, lens.label_keys, budget)
            return summary.censuses[domain]

        places = (Counter(map(census, self._highest_within(name, limit, budget))) for limit in lens.partition_limits)
        return Shape(census(name), tuple(frozenset(counts.items()) for counts in places))

    def _census(self, name: str, label_keys: tuple[str, ...], budget: Budget) -> Census:
        labels, capacities = self.state.rows(NODES), self.state.rows(CAPACITIES)
        nodes = list(labels) if name == VIRTUAL_ROOT else [("", node) for node in self._nodes_under(name, budget)]
        budget.spend(len(nodes) * (_STEPS_PER_NODE + _STEPS_PER_LABEL * len(label_keys)))
        columns = [[node[1] if key == NODE_NAME else labels[node].get(key) for node in nodes] for key in label_keys]
        values: Iterable[tuple[str | None, ...]] = zip(*columns, strict=True) if columns else [()] * len(nodes)
        classes = zip([capacities.get(node, _UNKNOWN) for node in nodes], values, strict=True)
        return frozenset(Counter(classes).items())

    def _nodes_under(self, name: str, budget: Budget) -> set[str]:
        vertices = self.state.index(Topology).vertices
        nodes: set[str] = set()
        pending, seen = [name], {name}
        while pending:
            vertex = vertices[pending.pop()]
            budget.spend(_STEPS_PER_HYPERNODE + len(vertex.nodes) + 2 * len(vertex.children))
            nodes.update(vertex.nodes)
            children = {child for child in vertex.children if child in vertices} - seen
            seen |= children
            pending += children
        return nodes

    def _highest_within(self, name: str, limit: int, budget: Budget) -> list[str]:
        """The HyperNode itself if it is within the limit, and otherwise its highest descendants that are."""
        topology = self.state.index(Topology)
        vertices = topology.vertices
        pending = [name]
        if name == VIRTUAL_ROOT:
            if limit >= self.root_tier:
                return [name]
            pending = [each for each in vertices if not topology.parents.get(each)]
        found, seen = [], set(pending)
        while pending:
            current = pending.pop()
            vertex = vertices[current]
            budget.spend(_STEPS_PER_HYPERNODE + 2 * len(vertex.children))
            if (vertex.spec.tier or 0) <= limit:
                found.append(current)
                continue
            children = {child for child in vertex.children if child in vertices} - seen
            seen |= children
            pending += children
        return found

    def _follow_node(self, key: Key, _old: object, _new: object) -> None:
        topology = self.state.index(Topology)
        if not (self._summaries and topology.is_ready):
            self._summaries.clear()
            return
        name = key[1]
        owners = topology.owners.get(name, ())
        changed = topology.lineage({*self._counted_in.pop(name, ()), *owners})
        if owners:
            self._counted_in[name] = owners
        for summary in self._summaries.values():
            summary.forget([VIRTUAL_ROOT, *changed])

    def _follow_hypernode(self, _: Key, old: HyperNodeRow | None, new: HyperNodeRow | None) -> None:
        if old is None or new is None or old.spec != new.spec:
            self._summaries.clear()
            self._names_by_tier = None
