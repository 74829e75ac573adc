"""The whole forest of HyperNodes with its Nodes and GPUs, as `usher topology` shows it."""

import re
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from statistics import median_high
from typing import Literal

from msgspec import Struct

from policies.engine import State
from policies.engine.text import counted, listed
from policies.kube import quantity
from policies.volcano.hypernode.jobs.tables import CAPACITIES, NodeCapacity
from policies.volcano.hypernode.model.near_misses import NearMisses
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.tables import HYPERNODES

GPU_RESOURCES = ("*/gpu", "gpu.intel.com/i915", "gpu.intel.com/xe")

# Where leaves differ in size, one is small with at most this share of the median.
_SMALL_SHARE = 0.75
# A HyperNode is drained with at least this share of its Nodes cordoned.
_DRAINED_SHARE = 0.5

Flag = Literal[
    "cycle", "second-parent", "missing-child", "shared-node", "detached", "empty", "drained", "small", "unread"
]


class NodeSummary(Struct, frozen=True):
    name: str
    cordoned: bool
    gpus: int


class Totals(Struct, frozen=True):
    nodes: int
    cordoned: int
    gpus: int
    # Those on Nodes that are not cordoned.
    usable_gpus: int


class Remark(Struct, frozen=True):
    flag: Flag
    message: str


class HyperNodeSummary(Struct, frozen=True, kw_only=True):
    name: str
    tier: int | None
    tier_name: str
    # Label discovery gives random names. This value of the Node label `tier_name` says which rack or spine it is.
    label_value: str | None
    # How many HyperNodes it is shown under.
    depth: int
    parents: list[str]
    children: list[str]
    # The Nodes that it selects directly. The totals cover all that it reaches.
    own_nodes: list[NodeSummary]
    totals: Totals
    remarks: list[Remark]

    @property
    def is_detached(self) -> bool:
        return any(remark.flag == "detached" for remark in self.remarks)


class UnplacedNodes(Struct, frozen=True):
    """Nodes that no HyperNode selects, with the near miss that they have in common, if any. All or none have GPUs."""

    near_miss: str
    nodes: list[NodeSummary]
    totals: Totals


class Overview(Struct, frozen=True, kw_only=True):
    totals: Totals
    # Each HyperNode once, followed by those below it.
    hypernodes: list[HyperNodeSummary]
    unplaced: list[UnplacedNodes]

    @property
    def unplaced_count(self) -> int:
        return sum(len(group.nodes) for group in self.unplaced)


def overview_of(state: State, gpu_resources: Collection[str] = GPU_RESOURCES) -> Overview:
    nodes = _node_summaries(state, gpu_resources)
    forest = _Forest(state, nodes)
    return Overview(
        totals=_totals(nodes.values()),
        hypernodes=[forest.summary(name, depth) for name, depth in forest.walk()],
        unplaced=_unplaced(state, nodes),
    )


def _in_natural_order(names: Iterable[str]) -> list[str]:
    """`rack-2` comes before `rack-10`."""
    return sorted(names, key=lambda name: (re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name), name))


def _node_summaries(state: State, gpu_resources: Collection[str]) -> dict[str, NodeSummary]:
    def gpus_of(capacity: NodeCapacity) -> int:
        resources = (capacity.allocatable or {}).items()
        amounts = (amount for name, amount in resources if any(fnmatchcase(name, glob) for glob in gpu_resources))
        return sum(amounts) // quantity.UNIT

    capacities = state.rows(CAPACITIES)
    gpus = {capacity: gpus_of(capacity) for capacity in set(capacities.values())}
    return {name: NodeSummary(name, capacity.cordoned, gpus[capacity]) for (_, name), capacity in capacities.items()}


def _totals(nodes: Collection[NodeSummary]) -> Totals:
    usable = [node for node in nodes if not node.cordoned]
    gpus, usable_gpus = (sum(node.gpus for node in each) for each in (nodes, usable))
    return Totals(len(nodes), len(nodes) - len(usable), gpus, usable_gpus)


def _unplaced(state: State, nodes: dict[str, NodeSummary]) -> list[UnplacedNodes]:
    topology, near_misses = state.index(Topology), NearMisses(state)
    alike: dict[tuple[str, bool], list[NodeSummary]] = {}
    for name in _in_natural_order(nodes.keys() - topology.owners.keys()):
        near_miss = near_misses.hint(topology.nodes.labels.get(name, {}))
        alike.setdefault((near_miss, nodes[name].gpus > 0), []).append(nodes[name])
    groups = [UnplacedNodes(near_miss, group, _totals(group)) for (near_miss, _), group in alike.items()]
    # Nodes without GPUs are often outside on purpose, and must not bury the others.
    return sorted(groups, key=lambda group: (not group.totals.gpus, not group.near_miss, -len(group.nodes)))


def _largest_small_size(sizes: list[int]) -> float:
    """If most leaves of a tier have the same size, any smaller one stands out."""
    usual = median_high(sizes)
    return usual - 1 if sizes.count(usual) > len(sizes) / 2 else usual * _SMALL_SHARE


class _Forest:
    def __init__(self, state: State, nodes: dict[str, NodeSummary]) -> None:
        topology = self._topology = state.index(Topology)
        self._rows = state.rows(HYPERNODES)
        self._nodes = nodes
        vertices = topology.vertices.values()
        self._top_tier = max((vertex.spec.tier or 0 for vertex in vertices), default=0)
        leaf_sizes: dict[int | None, list[int]] = {}
        for vertex in vertices:
            if vertex.nodes and not vertex.children:
                leaf_sizes.setdefault(vertex.spec.tier, []).append(len(vertex.nodes))
        self._usual_sizes = {tier: median_high(sizes) for tier, sizes in leaf_sizes.items()}
        self._small_sizes = {tier: _largest_small_size(sizes) for tier, sizes in leaf_sizes.items()}

    def walk(self) -> Iterator[tuple[str, int]]:
        """Each name with its depth. The roots come first, highest tier first; only a cycle leaves any over."""
        vertices, parents = self._topology.vertices, self._topology.parents
        starts = sorted(
            _in_natural_order(vertices), key=lambda name: (name in parents, -(vertices[name].spec.tier or 0))
        )
        shown: set[str] = set()
        waiting = [(name, 0) for name in reversed(starts)]
        while waiting:
            name, depth = waiting.pop()
            if name in vertices and name not in shown:
                shown.add(name)
                yield name, depth
                waiting += ((child, depth + 1) for child in reversed(_in_natural_order(vertices[name].children)))

    def summary(self, name: str, depth: int) -> HyperNodeSummary:
        topology, vertex = self._topology, self._topology.vertices[name]
        totals = _totals([self._nodes[node] for node in topology.nodes_under([name])])
        discovered_by = self._rows["", name].discovered_by
        return HyperNodeSummary(
            name=name,
            tier=vertex.spec.tier,
            tier_name=vertex.spec.tier_name,
            label_value=discovered_by[1] if discovered_by else None,
            depth=depth,
            parents=_in_natural_order(topology.parents.get(name, ())),
            children=_in_natural_order(vertex.children),
            own_nodes=[self._nodes[node] for node in _in_natural_order(vertex.nodes)],
            totals=totals,
            remarks=[*self._remarks_on_place(name), *self._remarks_on_size(name, totals)],
        )

    def _remarks_on_place(self, name: str) -> Iterator[Remark]:
        topology, vertex = self._topology, self._topology.vertices[name]
        parents = _in_natural_order(topology.parents.get(name, ()))
        missing = _in_natural_order(child for child in vertex.children if child not in topology.vertices)
        if vertex.children and name in topology.lineage(parents):
            yield Remark("cycle", "it is in a cycle, which stops all topology-aware scheduling")
        if len(parents) > 1:
            yield Remark("second-parent", f"it is a child of {' and of '.join(parents)}")
        if missing:
            yield Remark("missing-child", f"there is no HyperNode {' or '.join(missing)}")
        shared = [node for node in vertex.nodes if len(topology.owners[node]) > 1]
        if shared:
            others = _in_natural_order({owner for node in shared for owner in topology.owners[node]} - {name})
            yield Remark("shared-node", f"it shares {counted(len(shared), 'Node')} with {listed(others, 3)}")
        if not parents and (vertex.spec.tier or 0) < self._top_tier:
            yield Remark("detached", f"it has no parent, though the top tier is {self._top_tier}")

    def _remarks_on_size(self, name: str, totals: Totals) -> Iterator[Remark]:
        vertex = self._topology.vertices[name]
        if vertex.members.excess:
            yield Remark("unread", f"it holds {vertex.members.excess}, so Nodes may be missing")
        elif not totals.nodes:
            yield Remark("empty", "it reaches no Node")
        elif not vertex.children and totals.nodes <= self._small_sizes[vertex.spec.tier]:
            usual = self._usual_sizes[vertex.spec.tier]
            yield Remark("small", f"it has {totals.nodes} of the {usual} Nodes that are usual in its tier")
        if totals.cordoned and totals.cordoned >= totals.nodes * _DRAINED_SHARE:
            are = "is" if totals.cordoned == 1 else "are"
            yield Remark("drained", f"{totals.cordoned} of its {totals.nodes} Nodes {are} cordoned")
