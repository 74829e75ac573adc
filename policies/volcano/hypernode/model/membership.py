"""Which stored HyperNode selects which Node directly.

One event does a few milliseconds of matching. In the server, the rest is put off and done in slices by `catch_up`.
"""

from collections.abc import Callable, Collection, Iterable, Iterator

from policies.engine import State
from policies.volcano.hypernode.model.members import Members, children_of, steps_to_read
from policies.volcano.hypernode.model.node_index import NodeIndex
from policies.volcano.hypernode.model.selector_index import SelectorIndex, discard
from policies.volcano.hypernode.model.selectors import NodeBatch
from policies.volcano.hypernode.tables import Labels
from policies.volcano.hypernode.views import Spec

Owners = frozenset[str]
NO_OWNERS: Owners = frozenset()

# These are in the steps of `Budget`. A slice is about 5 ms.
_STEPS_PER_SLICE = 100_000
# Loading 50,000 Nodes is 50,000 events, so a Node's event gets far less.
_STEPS_PER_NODE_EVENT = 2_000
_STEPS_PER_SELECTOR = 60
_STEPS_PER_NODE_ADDED = 8
# With more Nodes than this to try, a HyperNode searches all again, which needs no list of them.
_LONGEST_BACKLOG = 1_000


class Vertex:
    """A stored HyperNode."""

    __slots__ = ("as_owners", "children", "members", "name", "nodes", "spec")

    def __init__(self, name: str, spec: Spec) -> None:
        self.name = name
        self.spec = spec
        self.children = children_of(spec)
        # These two are partial while the HyperNode is pending.
        self.members = Members()
        # The existing Nodes that it selects directly.
        self.nodes: set[str] = set()
        # The Nodes that have no other owner share this one set.
        self.as_owners = frozenset([name])


class Membership:
    def __init__(self, state: State, on_caught_up: Callable[[str], None]) -> None:
        self._state = state
        self._on_caught_up = on_caught_up
        self.nodes = NodeIndex()
        self.vertices: dict[str, Vertex] = {}
        # The HyperNodes that select an existing Node directly.
        self.owners: dict[str, Owners] = {}
        # The HyperNodes that name a Node, whether or not it exists.
        self.naming: dict[str, set[str]] = {}
        # The HyperNodes that are past a limit, so that some of their selectors are never matched.
        self.unread: set[str] = set()
        self._selectors = SelectorIndex()
        # The unfinished work of each HyperNode. Each step of it yields what it has cost.
        self._work: dict[str, Iterator[int]] = {}
        # The Nodes that a HyperNode has yet to try. None stands for all.
        self._backlogs: dict[str, set[str] | None] = {}
        # Pending HyperNodes that a what-if replaced. Restoring one may finish its work, but a what-if announces no
        # counts, so `catch_up` announces them later.
        self._interrupted: set[str] = set()

    @property
    def pending(self) -> Collection[str]:
        """The HyperNodes that may select more Nodes than have been found so far."""
        return self._work.keys()

    def catch_up(self) -> bool:
        """Give one slice to the HyperNode that has waited longest. Returns whether any is still pending."""
        while self._interrupted:
            self._on_caught_up(self._interrupted.pop())
        steps = 0
        while self._work and steps < _STEPS_PER_SLICE:
            name = next(iter(self._work))
            steps += _STEPS_PER_NODE_EVENT + self._advance(name)
            if name not in self._work:
                self._on_caught_up(name)
        return bool(self._work)

    def add(self, name: str, spec: Spec) -> Vertex:
        vertex = self.vertices[name] = Vertex(name, spec)
        self._work[name] = self._read_members(vertex)
        self._advance(name)
        return vertex

    def remove(self, name: str) -> Vertex:
        vertex = self.vertices.pop(name)
        if self._work.pop(name, None) and self._state.is_hypothetical:
            self._interrupted.add(name)
        self._backlogs.pop(name, None)
        self._selectors.remove(name)
        for node in vertex.members.nodes.values():
            discard(self.naming, node, name)
        self.unread.discard(name)
        self._change_owners(vertex.nodes, lambda owners: owners - vertex.as_owners)
        return vertex

    def put_node(self, name: str, labels: Labels | None) -> tuple[Owners, Owners]:
        """Store a Node, or with None forget it. Returns its owners before and after."""
        self.nodes.put(name, labels)
        before = self.owners.pop(name, NO_OWNERS)
        after = NO_OWNERS if labels is None else self._selecting(name, labels)
        if after:
            self.owners[name] = after
        for owner in before - after:
            self.vertices[owner].nodes.remove(name)
        for owner in after - before:
            self.vertices[owner].nodes.add(name)
        return before, after

    def _selecting(self, name: str, labels: Labels) -> Owners:
        owners = set(self.naming.get(name, ()))
        steps_left = _STEPS_PER_NODE_EVENT
        for group in self._selectors.candidates(name, labels):
            if group.owner in owners:
                continue
            if group.steps_per_node > steps_left and self._state.defers_work:
                self._put_off(group.owner, name)
                continue
            steps_left -= group.steps_per_node
            if group.takes(name, labels):
                owners.add(group.owner)
        return self.vertices[owners.pop()].as_owners if len(owners) == 1 else frozenset(owners)

    def _put_off(self, owner: str, node: str) -> None:
        backlog = self._backlogs.setdefault(owner, set())
        if backlog is not None:
            backlog.add(node)
            if len(backlog) > _LONGEST_BACKLOG:
                self._backlogs[owner] = None
        if owner not in self._work:
            self._work[owner] = self._clear_backlog(self.vertices[owner])

    def _advance(self, name: str) -> int:
        """Work for one slice and queue the rest last. If the state does not defer work, do all of it now."""
        work, spent = self._work.pop(name), 0
        for steps in work:
            spent += steps
            if spent >= _STEPS_PER_SLICE and self._state.defers_work:
                self._work[name] = work
                break
        return spent

    def _read_members(self, vertex: Vertex) -> Iterator[int]:
        members = vertex.members
        for i, member in enumerate(vertex.spec.members):
            # Half of the cost is paid on each side, so that reading a huge member gets a slice to itself.
            half = steps_to_read(member) // 2
            yield half
            members.add(i, member)
            if i in members.nodes:
                node = members.nodes[i]
                self.naming.setdefault(node, set()).add(vertex.name)
                self._add_nodes(vertex, [node] if node in self.nodes.labels else [])
            yield half
            selector = members.selectors.get(i)
            if selector:
                # Once it is filed, Node events see to the Nodes that change during the search.
                yield self._selectors.add(vertex.name, selector)
                yield from self._collect(vertex, selector.search(self.nodes))
                yield selector.steps_per_node
        if members.excess:
            self.unread.add(vertex.name)
        yield from self._clear_backlog(vertex)

    def _clear_backlog(self, vertex: Vertex) -> Iterator[int]:
        while vertex.name in self._backlogs:
            backlog = self._backlogs.pop(vertex.name)
            for selector in vertex.members.selectors.values():
                batches = selector.search(self.nodes) if backlog is None else selector.sift([*backlog], self.nodes)
                yield from self._collect(vertex, batches)
                yield _STEPS_PER_SELECTOR

    def _collect(self, vertex: Vertex, batches: Iterable[NodeBatch]) -> Iterator[int]:
        for steps, found in batches:
            if found:
                self._add_nodes(vertex, found)
            yield steps + _STEPS_PER_NODE_ADDED * len(found)

    def _add_nodes(self, vertex: Vertex, found: Collection[str]) -> None:
        new = [node for node in found if node not in vertex.nodes]
        vertex.nodes.update(new)
        self._change_owners(new, lambda owners: owners | vertex.as_owners if owners else vertex.as_owners)

    def _change_owners(self, nodes: Iterable[str], change: Callable[[Owners], Owners]) -> None:
        # Nodes that had the same owners share the new set too.
        changed: dict[Owners, Owners] = {}
        for node in nodes:
            old = self.owners.get(node, NO_OWNERS)
            new = changed.get(old)
            if new is None:
                new = changed[old] = change(old)
            if new:
                self.owners[node] = new
            else:
                del self.owners[node]
