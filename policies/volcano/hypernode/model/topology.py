"""The cluster's HyperNodes as a graph over its Nodes, kept current one event at a time.

It follows the tree that Volcano builds in `pkg/scheduler/api/hyper_node_info.go`, once the scheduler has caught up.
"""

from collections.abc import Callable, Iterable, Mapping

from policies.engine import Index, Key, State
from policies.volcano.hypernode.model.membership import Membership, Vertex
from policies.volcano.hypernode.model.selector_index import discard
from policies.volcano.hypernode.tables import HYPERNODES, NODES, HyperNodeRow, Labels
from policies.volcano.hypernode.views import Spec


class Topology(Index):
    """Its attributes are for reading."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._membership = Membership(state, self._forget_counts)
        self.nodes = self._membership.nodes
        self.vertices = self._membership.vertices
        self.owners = self._membership.owners
        self.naming = self._membership.naming
        self.pending = self._membership.pending
        self.unread = self._membership.unread
        # The HyperNodes that name a child, whether or not it exists.
        self.parents: dict[str, set[str]] = {}
        self.by_tier_name: dict[str, dict[int | None, set[str]]] = {}
        # Worked out when first asked for. A Node event corrects them, and a change to the graph drops them.
        self._counts: dict[str, int] = {}
        self._callbacks: list[Callable[[str], None]] = []
        state.follow(NODES, self._follow_node)
        state.follow(HYPERNODES, self._follow_hypernode)

    @property
    def is_ready(self) -> bool:
        """False while the server is still matching slow selectors, so that some sets of Nodes are partial."""
        return not self.pending

    def catch_up(self) -> bool:
        return self._membership.catch_up()

    def node_count(self, name: str) -> int | None:
        """The distinct existing Nodes that a stored HyperNode reaches, or None if they are not all known."""
        if (self.pending or self.unread) and name in self.lineage([*self.pending, *self.unread]):
            return None
        if name not in self._counts and name in self.vertices:
            self._counts[name] = len(self.nodes_under([name]))
        return self._counts.get(name, 0)

    def on_count_change(self, callback: Callable[[str], None]) -> None:
        """Call `callback` with the name of each stored HyperNode whose count may have changed, or become known."""
        self._callbacks.append(callback)

    def subtree(self, names: Iterable[str], without: str | None = None) -> list[Vertex]:
        """These HyperNodes and all below them, each once, if the one called `without` were not stored."""
        found = []
        seen = {without}
        waiting = list(names)
        while waiting:
            name = waiting.pop()
            if name not in seen and name in self.vertices:
                seen.add(name)
                found.append(self.vertices[name])
                waiting += self.vertices[name].children
        return found

    def nodes_under(self, names: Iterable[str]) -> set[str]:
        """The Nodes that these HyperNodes reach."""
        return set[str]().union(*(vertex.nodes for vertex in self.subtree(names)))

    def lineage(self, names: Iterable[str]) -> dict[str, str]:
        """These HyperNodes and all above them, each with its child on a shortest way back down."""
        below = {name: name for name in names}
        waiting = list(below)
        for name in waiting:
            for parent in self.parents.get(name, ()):
                if parent not in below:
                    below[parent] = name
                    waiting.append(parent)
        return below

    def _follow_node(self, key: Key, _old: Labels | None, labels: Labels | None) -> None:
        before, after = self._membership.put_node(key[1], labels)
        if before != after and (self._counts or self._callbacks):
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
        self._forget_counts(name)

    def _forget_counts(self, name: str) -> None:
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
        for child in self._membership.add(name, spec).children:
            self.parents.setdefault(child, set()).add(name)
        if spec.tier_name:
            self.by_tier_name.setdefault(spec.tier_name, {}).setdefault(spec.tier, set()).add(name)

    def _unlink(self, name: str) -> None:
        vertex = self._membership.remove(name)
        for child in vertex.children:
            discard(self.parents, child, name)
        tier_name = vertex.spec.tier_name
        if tier_name:
            discard(self.by_tier_name[tier_name], vertex.spec.tier, name)
            if not self.by_tier_name[tier_name]:
                del self.by_tier_name[tier_name]
