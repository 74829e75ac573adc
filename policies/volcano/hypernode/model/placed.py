"""One spec put into the topology, in place of whatever is stored under its name."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from policies.engine import lazy
from policies.engine.budget import Budget, OverBudgetError
from policies.volcano.hypernode.model.members import Members
from policies.volcano.hypernode.model.selectors import NodeSelector
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.views import Spec

# Each Node that a member selects is handled again by the rules or by the count.
_STEPS_PER_NODE_FOUND = 20
_STEPS_PER_OWNER_LOOKUP = 8


class MemberSurvey(NamedTuple):
    """All that the rules ask about the Nodes of one member."""

    selects_any: bool
    # Its Nodes that another HyperNode selects too.
    shared: Collection[str]


class Placed:
    def __init__(self, name: str, spec: Spec, topology: Topology, budget: Budget) -> None:
        self._name = name
        self._topology = topology
        self._budget = budget
        stored = topology.vertices.get(name)
        self._as_owners = stored.as_owners if stored else frozenset([name])
        self._is_stored = stored is not None and stored.spec == spec
        is_read = self._is_stored and name not in topology.pending
        self.members = stored.members if stored and is_read else Members(spec.members)

    @lazy
    def surveys(self) -> dict[int, MemberSurvey]:
        """One for each Node member, by position. Members that the budget did not reach are missing."""
        known = self._topology.nodes.labels
        surveys = {
            i: MemberSurvey(name in known, self._owned_by_others([name])) for i, name in self.members.nodes.items()
        }
        with suppress(OverBudgetError):
            # Compiling is done by now, but it leaves less time for matching.
            self._budget.spend(self.members.steps_to_compile)
            for i, selector in self.members.selectors.items():
                surveys[i] = self._survey(selector)
        return surveys

    @lazy
    def selected(self) -> dict[int, Collection[str]]:
        """The Nodes of each Node member, by position. Members that the budget did not reach are missing."""
        nodes = self._topology.nodes
        selected: dict[int, Collection[str]] = {
            i: (name,) if name in nodes.labels else () for i, name in self.members.nodes.items()
        }
        with suppress(OverBudgetError):
            for i, selector in self.members.selectors.items():
                found: set[str] = set()
                for steps, names in selector.search(nodes):
                    self._budget.spend(steps + _STEPS_PER_NODE_FOUND * len(names))
                    found.update(names)
                selected[i] = found
        return selected

    @property
    def node_members(self) -> int:
        """How many entries `surveys` and `selected` have if the budget suffices."""
        return len(self.members.nodes) + len(self.members.selectors)

    @lazy
    def count(self) -> int | None:
        """How many of the known Nodes it reaches, unless that is too much work or not known yet."""
        topology = self._topology
        if self.members.excess:
            return None
        if self._is_stored:
            return topology.node_count(self._name)
        below = topology.subtree(self.members.children.values(), without=self._name)
        if any(vertex.members.excess or vertex.name in topology.pending for vertex in below):
            return None
        if len(self.selected) < self.node_members:
            return None
        return len(set[str]().union(*self.selected.values(), *(vertex.nodes for vertex in below)))

    def _survey(self, selector: NodeSelector) -> MemberSurvey:
        """It tries the Nodes of other HyperNodes, and the rest only until one matches. That is mostly the first."""
        nodes, selects_any = self._topology.nodes, False
        # The names come nearly sorted, and a dict keeps them so for the message that sorts them.
        shared: dict[str, None] = {}
        for steps, candidates in selector.candidates(nodes):
            self._budget.spend(steps + _STEPS_PER_OWNER_LOOKUP * len(candidates))
            if not candidates:
                continue
            selects_any = selects_any or self._takes_any(selector, candidates)
            contested = self._owned_by_others(candidates)
            for sifting_steps, names in selector.sift(contested, nodes) if contested else ():
                self._budget.spend(sifting_steps + _STEPS_PER_NODE_FOUND * len(names))
                shared.update(dict.fromkeys(names))
        return MemberSurvey(selects_any, shared)

    def _takes_any(self, selector: NodeSelector, names: Sequence[str]) -> bool:
        nodes = self._topology.nodes
        self._budget.spend(selector.steps_per_node)
        if selector.takes(names[0], nodes.labels[names[0]]):
            return True
        for steps, taken in selector.sift(names[1:], nodes):
            self._budget.spend(steps)
            if taken:
                return True
        return False

    def _owned_by_others(self, nodes: Sequence[str]) -> list[str]:
        owners, alone = self._topology.owners, self._as_owners
        return [node for node in nodes if owners.get(node, alone) != alone]
