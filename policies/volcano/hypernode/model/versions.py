"""The topology before and after a change, as values beside the index, which stays as it is."""

from collections.abc import Iterable, Mapping, Set

from policies.engine import lazy
from policies.engine.budget import OverBudgetError
from policies.engine.change import Change
from policies.volcano.hypernode.model.members import Members, children_of, steps_to_read
from policies.volcano.hypernode.model.membership import NO_OWNERS, Owners
from policies.volcano.hypernode.model.placed import Placed
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.tables import HYPERNODES, NODES, Labels
from policies.volcano.hypernode.views import Spec

_STEPS_PER_HYPERNODE = 20
# It covers the sets here, and the predictions that are made of them and compared.
_STEPS_PER_NODE = 6


class UnknownNodesError(Exception):
    """It is not known which Nodes a HyperNode selects. The message says why."""


class TreeVersion:
    """The stored HyperNodes and Nodes, with some of each replaced. None stands for an object that does not exist."""

    def __init__(self, change: Change, specs: Mapping[str, Spec | None], nodes: Mapping[str, Labels | None]) -> None:
        topology = self._topology = change.state.index(Topology)
        self._budget = change.budget
        stored = topology.vertices
        self._specs = {
            name: spec for name, spec in specs.items() if spec != (stored[name].spec if name in stored else None)
        }
        self._children = {name: children_of(spec) if spec else () for name, spec in self._specs.items()}
        self._selected: dict[str, Set[str]] = {}
        self._reached: dict[str, Set[str]] = {}
        # usher is never sent a Node at admission, so only the command line assumes any here.
        replaced = {name: labels for name, labels in nodes.items() if labels != topology.nodes.labels.get(name)}
        with change.state.assuming_rows([(NODES, ("", name), labels) for name, labels in replaced.items()]):
            self._node_owners = {name: topology.owners.get(name, NO_OWNERS) for name in replaced}
            for name, spec in self._specs.items():
                self._selected[name] = self._select(name, spec) if spec else frozenset()
        self._replaced_nodes_by_owner = _inverted(self._node_owners)

    @classmethod
    def before(cls, change: Change) -> "TreeVersion":
        specs = {each.key[1]: each.old.spec if each.old else None for each in change.rows(HYPERNODES)}
        return cls(change, specs, {each.key[1]: each.old for each in change.rows(NODES)})

    @classmethod
    def after(cls, change: Change) -> "TreeVersion":
        specs = {each.key[1]: each.new.spec if each.new else None for each in change.rows(HYPERNODES)}
        return cls(change, specs, {each.key[1]: each.new for each in change.rows(NODES)})

    def spec(self, name: str) -> Spec | None:
        if name in self._specs:
            return self._specs[name]
        return self._topology.vertices[name].spec if name in self._topology.vertices else None

    def has(self, name: str) -> bool:
        return self.spec(name) is not None

    def children(self, name: str) -> tuple[str, ...]:
        if name in self._specs:
            return self._children[name]
        vertex = self._topology.vertices.get(name)
        return vertex.children if vertex else ()

    def parents(self, name: str) -> list[str]:
        stored = (parent for parent in self._topology.parents.get(name, ()) if parent not in self._specs)
        return sorted((*stored, *self._replaced_parents.get(name, ())))

    def lineage(self, names: Iterable[str]) -> set[str]:
        """These HyperNodes and all above them."""
        found = set(names)
        waiting = list(found)
        while waiting:
            above = set(self.parents(waiting.pop())) - found
            found |= above
            waiting += above
        return found

    def subtree(self, name: str) -> set[str]:
        """This HyperNode and all below it, also the children that do not exist."""
        found, waiting = {name}, [name]
        while waiting:
            self._budget.spend(_STEPS_PER_HYPERNODE)
            below = set(self.children(waiting.pop())) - found
            found |= below
            waiting += below
        return found

    def selected(self, name: str) -> Set[str]:
        """The Nodes that a HyperNode selects directly."""
        if name not in self._selected:
            self._selected[name] = self._look_up(name)
        return self._selected[name]

    def reached(self, name: str) -> Set[str]:
        """The Nodes that a HyperNode selects, or that one below it does."""
        if name not in self._reached:
            parts = [self.selected(each) for each in self.subtree(name)]
            self._budget.spend(_STEPS_PER_NODE * sum(map(len, parts)))
            self._reached[name] = set[str]().union(*parts)
        return self._reached[name]

    def owners(self, node: str) -> Owners:
        """The HyperNodes that select a Node directly."""
        stored = self._node_owners.get(node, self._topology.owners.get(node, NO_OWNERS))
        if not self._specs:
            return stored
        kept = frozenset(owner for owner in stored if owner not in self._specs)
        return kept.union(self._replaced_owners.get(node, ()))

    @lazy
    def _replaced_parents(self) -> dict[str, list[str]]:
        return _inverted(self._children)

    @lazy
    def _replaced_owners(self) -> dict[str, list[str]]:
        return _inverted({name: self.selected(name) for name in self._specs})

    def _select(self, name: str, spec: Spec) -> Set[str]:
        self._budget.spend(sum(map(steps_to_read, spec.members)))
        placed = Placed(name, spec, self._topology, self._budget)
        _require_all_read(name, placed.members)
        if len(placed.selected) < placed.node_members:
            raise OverBudgetError
        return set[str]().union(*placed.selected.values())

    def _look_up(self, name: str) -> Set[str]:
        vertex = self._topology.vertices.get(name)
        if vertex is None:
            return frozenset()
        if name in self._topology.pending:
            raise UnknownNodesError(f"the selectors of HyperNode {name} are still being matched")
        _require_all_read(name, vertex.members)
        if not self._node_owners:
            return vertex.nodes
        kept = {node for node in vertex.nodes if node not in self._node_owners}
        return kept.union(self._replaced_nodes_by_owner.get(name, ()))


def _require_all_read(name: str, members: Members) -> None:
    if members.excess:
        raise UnknownNodesError(f"HyperNode {name} holds {members.excess}")


def _inverted(groups: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
    inverted: dict[str, list[str]] = {}
    for name, members in groups.items():
        for member in members:
            inverted.setdefault(member, []).append(name)
    return inverted
