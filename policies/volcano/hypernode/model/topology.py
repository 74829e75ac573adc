"""The cluster's HyperNodes as a graph over its Nodes, kept current one event at a time."""

from collections.abc import Callable, Collection, Iterable, Mapping

from msgspec import Struct

from policies.engine import Index, Key, State
from policies.volcano.hypernode.kinds import HYPERNODE, NODE, hypernode_ref
from policies.volcano.hypernode.model.node_index import Budget, NodeIndex
from policies.volcano.hypernode.model.selector_index import SelectorIndex, discard
from policies.volcano.hypernode.tables import HYPERNODES, NODES, HyperNodeRow, Labels
from policies.volcano.hypernode.views import Members, Spec

__all__ = ["HYPERNODE", "HYPERNODES", "NODE", "NODES", "HyperNodeRow", "Topology", "Vertex", "hypernode_ref"]


class Vertex(Struct):
    """A stored HyperNode."""

    spec: Spec
    members: Members
    # The existing Nodes that it selects directly.
    nodes: set[str]

    @property
    def children(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.members.children.values()))


class Topology(Index):
    """Its attributes are for reading."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.nodes = NodeIndex()
        self.selectors = SelectorIndex()
        self.vertices: dict[str, Vertex] = {}
        # The HyperNodes that name a child, whether or not it exists.
        self.parents: dict[str, set[str]] = {}
        # The HyperNodes that select an existing Node directly.
        self.owners: dict[str, tuple[str, ...]] = {}
        self.by_tier_name: dict[str, dict[int | None, set[str]]] = {}
        # Worked out when first asked for. A Node event corrects them, and a change to the graph drops them.
        self._counts: dict[str, int] = {}
        self._callbacks: list[Callable[[str], None]] = []
        state.follow(NODES, self._follow_node)
        state.follow(HYPERNODES, self._follow_hypernode)

    @property
    def is_ready(self) -> bool:
        return True

    def node_count(self, name: str) -> int:
        """The distinct existing Nodes that a stored HyperNode reaches."""
        if name not in self._counts and name in self.vertices:
            self._counts[name] = len(self.nodes_under([name]))
        return self._counts.get(name, 0)

    def on_count_change(self, callback: Callable[[str], None]) -> None:
        """Call `callback` with the name of each stored HyperNode whose count may have changed."""
        self._callbacks.append(callback)

    def nodes_under(self, names: Iterable[str], without: str | None = None) -> set[str]:
        """The Nodes that these HyperNodes reach, if the one called `without` were not stored."""
        found: set[str] = set()
        seen = {without}
        pending = list(names)
        while pending:
            name = pending.pop()
            if name not in seen and (vertex := self.vertices.get(name)):
                seen.add(name)
                found |= vertex.nodes
                pending += vertex.members.children.values()
        return found

    def lineage(self, names: Iterable[str]) -> dict[str, str]:
        """These HyperNodes and all above them, each with its child on a shortest way back down."""
        below = {name: name for name in names}
        pending = list(below)
        for name in pending:
            for parent in self.parents.get(name, ()):
                if parent not in below:
                    below[parent] = name
                    pending.append(parent)
        return below

    def select(self, members: Members, budget: Budget) -> Iterable[tuple[int, Collection[str]]]:
        """The position of each Node member, with the existing Nodes that it selects."""
        nodes = self.nodes
        for i, name in members.nodes.items():
            yield i, (name,) if name in nodes.labels else ()
        for i, selector in members.labels.items():
            yield i, nodes.matching_labels(selector, budget)
        for i, pattern in members.patterns.items():
            yield i, nodes.matching_pattern(pattern, budget)

    def _follow_node(self, key: Key, _old: Labels | None, labels: Labels | None) -> None:
        name = key[1]
        self.nodes.put(name, labels)
        before = set(self.owners.pop(name, ()))
        after = set() if labels is None else self.selectors.selecting(name, labels)
        if after:
            self.owners[name] = tuple(after)
        if before == after:
            return
        for owner in before - after:
            self.vertices[owner].nodes.remove(name)
        for owner in after - before:
            self.vertices[owner].nodes.add(name)
        if self._counts or self._callbacks:
            self._recount(self.lineage(before), self.lineage(after))

    def _recount(self, reached_from: Mapping[str, str], reached_now: Mapping[str, str]) -> None:
        changed = reached_from.keys() ^ reached_now.keys()
        for name in changed:
            if name in self._counts:
                self._counts[name] += 1 if name in reached_now else -1
        self._announce(changed)

    def _follow_hypernode(self, key: Key, old: HyperNodeRow | None, new: HyperNodeRow | None) -> None:
        if old and new and old.spec == new.spec:
            return
        name = key[1]
        if old:
            self._unlink(name)
        if new:
            self._link(name, new.spec)
        if self._counts or self._callbacks:
            changed = self.lineage([name])
            for each in changed:
                self._counts.pop(each, None)
            self._announce(each for each in changed if each in self.vertices)

    def _announce(self, names: Iterable[str]) -> None:
        if self.state.is_hypothetical:
            return
        for name in names:
            for callback in self._callbacks:
                callback(name)

    def _link(self, name: str, spec: Spec) -> None:
        members = Members(spec)
        nodes: set[str] = set()
        for _, selected in self.select(members, Budget()):
            nodes.update(selected)
        self.vertices[name] = Vertex(spec, members, nodes)
        self.selectors.add(name, members)
        for node in nodes:
            self.owners[node] = (*self.owners.get(node, ()), name)
        for child in members.children.values():
            self.parents.setdefault(child, set()).add(name)
        if spec.tier_name:
            self.by_tier_name.setdefault(spec.tier_name, {}).setdefault(spec.tier, set()).add(name)

    def _unlink(self, name: str) -> None:
        vertex = self.vertices.pop(name)
        self.selectors.remove(name, vertex.members)
        for node in vertex.nodes:
            if others := tuple(owner for owner in self.owners.pop(node) if owner != name):
                self.owners[node] = others
        for child in vertex.members.children.values():
            discard(self.parents, child, name)
        if tier_name := vertex.spec.tier_name:
            discard(self.by_tier_name[tier_name], vertex.spec.tier, name)
            if not self.by_tier_name[tier_name]:
                del self.by_tier_name[tier_name]
