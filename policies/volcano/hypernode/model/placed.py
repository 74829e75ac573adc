"""One spec put into the topology, in place of whatever is stored under its name."""

from collections.abc import Collection
from contextlib import suppress

from policies.engine import lazy
from policies.engine.budget import Budget, OverBudgetError
from policies.volcano.hypernode.model.members import Members, steps_to_read
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.views import Spec

# Each Node that a member selects is handled again by the rules and by the count.
_STEPS_PER_NODE_FOUND = 20


class Placed:
    def __init__(self, name: str, spec: Spec, topology: Topology, budget: Budget) -> None:
        self._name = name
        self._spec = spec
        self._topology = topology
        self._budget = budget
        stored = topology.vertices.get(name)
        self._is_stored = stored is not None and stored.spec == spec
        is_read = self._is_stored and name not in topology.pending
        self.members = stored.members if stored and is_read else Members(spec.members)

    @lazy
    def selected(self) -> dict[int, Collection[str]]:
        """The Nodes of each Node member, by position. Members that the budget did not reach are missing."""
        nodes = self._topology.nodes
        selected: dict[int, Collection[str]] = {
            i: (name,) if name in nodes.labels else () for i, name in self.members.nodes.items()
        }
        with suppress(OverBudgetError):
            for i, selector in self.members.selectors.items():
                self._budget.spend(steps_to_read(self._spec.members[i]))
                # The names come nearly sorted, and a dict keeps them so for the messages that sort them.
                found: dict[str, None] = {}
                for steps, names in selector.search(nodes):
                    self._budget.spend(steps + _STEPS_PER_NODE_FOUND * len(names))
                    found.update(dict.fromkeys(names))
                selected[i] = found
        return selected

    @property
    def is_resolved(self) -> bool:
        return len(self.selected) == len(self.members.nodes) + len(self.members.selectors)

    @lazy
    def count(self) -> int | None:
        """How many of the known Nodes it reaches, unless that is too much work or not known yet."""
        topology = self._topology
        if self.members.excess:
            return None
        if self._is_stored:
            return topology.node_count(self._name)
        below = topology.subtree(self.members.children.values(), without=self._name)
        if not self.is_resolved or any(vertex.name in topology.pending for vertex in below):
            return None
        return len(set[str]().union(*self.selected.values(), *(vertex.nodes for vertex in below)))
