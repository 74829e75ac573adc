"""What a HyperNode under review selects and reaches: its fact, its preview and its explanation."""

from collections.abc import Collection, Iterator
from contextlib import suppress

from policies.engine import Block, Facts, Grid, Review, Tree, lazy
from policies.engine.text import counted, listed
from policies.volcano.hypernode.model.node_index import Budget, OverBudgetError
from policies.volcano.hypernode.model.topology import HYPERNODE, NODE, NODES, Topology
from policies.volcano.hypernode.views import HyperNode, Member, Members, Spec

# About 0.15 s. It is enough for one pattern that takes all of 50,000 Nodes, or for 40 that pass over them.
_STEPS_PER_REVIEW = 2_000_000
_DEEPEST_SHOWN = 32
_CONTROLLER_ACCOUNTS = ("-controllers", "-hypernode-controller")


class Placed:
    """One spec put into the topology, in place of whatever is stored under its name."""

    def __init__(self, name: str, spec: Spec, topology: Topology) -> None:
        self._name = name
        self._topology = topology
        stored = topology.vertices.get(name)
        self._is_stored = stored is not None and stored.spec == spec
        self.members = stored.members if stored and self._is_stored else Members(spec)

    @lazy
    def selected(self) -> dict[int, Collection[str]]:
        """The Nodes of each Node member, by position. Members that the budget did not reach are missing."""
        selected: dict[int, Collection[str]] = {}
        with suppress(OverBudgetError):
            selected.update(self._topology.select(self.members, Budget(_STEPS_PER_REVIEW)))
        return selected

    @property
    def is_resolved(self) -> bool:
        members = self.members
        return len(self.selected) == len(members.nodes) + len(members.labels) + len(members.patterns)

    @lazy
    def nodes(self) -> set[str]:
        return self._topology.nodes_under(self.members.children.values(), self._name).union(*self.selected.values())

    @lazy
    def count(self) -> int | None:
        """How many of the known Nodes it reaches, unless that is too much work."""
        if self.members.excess:
            return None
        if self._is_stored:
            return self._topology.node_count(self._name)
        return len(self.nodes) if self.is_resolved else None


class HyperNodeReview(Review[HyperNode]):
    @lazy
    def name(self) -> str:
        return self.obj.metadata.name

    @lazy
    def spec(self) -> Spec:
        return self.obj.spec or Spec()

    @lazy
    def topology(self) -> Topology:
        return self.state.index(Topology)

    @lazy
    def placed(self) -> Placed:
        return Placed(self.name, self.spec, self.topology)

    @lazy
    def members(self) -> Members:
        return self.placed.members

    @lazy
    def parents(self) -> list[str]:
        return self.other_parents_of(self.name)

    def other_parents_of(self, child: str) -> list[str]:
        """The stored HyperNodes that name `child`, apart from the one under review."""
        return sorted(parent for parent in self.topology.parents.get(child, ()) if parent != self.name)

    @property
    def by_volcano(self) -> bool:
        """Whether Volcano's controller is the writer. Its label proves nothing, as anyone can set that."""
        username = self.request.user.username
        return username.startswith("system:serviceaccount:") and username.endswith(_CONTROLLER_ACCOUNTS)

    @property
    def knows_nodes(self) -> bool:
        return NODE in self.state.complete and NODES not in self.state.idle

    @property
    def old_count(self) -> int | None:
        return self._true_count(Placed(self.name, self.old.spec or Spec(), self.topology)) if self.old else None

    def _true_count(self, placed: Placed) -> int | None:
        knows_children = not placed.members.children or self.state.is_complete(HYPERNODE)
        return placed.count if self.knows_nodes and knows_children else None

    def facts(self) -> Facts:
        count = self._true_count(self.placed)
        return {} if count is None else {"nodeCount": count}

    def preview(self) -> str | None:
        count = self._true_count(self.placed)
        if count is None or self.request.operation == "DELETE":
            return None
        before = self.old_count
        total = counted(count, "Node") + ("" if before in (None, count) else f" (was {before})")
        if children := set(self.members.children.values()):
            return f"{total} under {counted(len(children), 'child HyperNode')}: {listed(sorted(children))}"
        return f"{total}: {listed(sorted(self.placed.nodes))}" if count and self.placed.is_resolved else total

    def explain(self) -> Iterator[Block]:
        if not (self.knows_nodes and self.state.is_complete(HYPERNODE)):
            yield "The cluster's state is incomplete, so only the given Nodes and HyperNodes count."
        if self.parents:
            yield f"Child of {listed(self.parents)}."
        yield Tree(_heading(self.name, self.spec, self.placed.count), self._branches(self.members, {self.name}, 1))
        rows = [
            (str(i), member.type, str(member.selector or ""), self._matches(i, member))
            for i, member in enumerate(self.spec.members)
        ]
        yield Grid("Members", ("#", "Type", "Selector", "Matches"), rows)

    def _branches(self, members: Members, shown: set[str], depth: int) -> list[Tree]:
        branches = []
        for child in dict.fromkeys(members.children.values()):
            vertex = self.topology.vertices.get(child)
            if child in shown:
                branches.append(Tree(f"{child} (reached again, counted once)"))
            elif vertex is None:
                branches.append(Tree(f"{child} (not found)"))
            else:
                shown.add(child)
                below = self._branches(vertex.members, shown, depth + 1) if depth < _DEEPEST_SHOWN else [Tree("...")]
                branches.append(Tree(_heading(child, vertex.spec, self.topology.node_count(child)), below))
        return branches

    def _matches(self, i: int, member: Member) -> str:
        if i in self.members.void:
            return "nothing: the scheduler skips this member"
        if child := self.members.children.get(i):
            return counted(self.topology.node_count(child), "Node") if child in self.topology.vertices else "not found"
        nodes = self.placed.selected.get(i)
        if nodes is None:
            return "not worked out: the selectors take too long"
        return f"{counted(len(nodes), member.type)}: {listed(sorted(nodes))}" if nodes else "no Node"


def _heading(name: str, spec: Spec, count: int | None) -> str:
    tier = "no tier" if spec.tier is None else f"tier {spec.tier}"
    details = (tier, spec.tier_name, "" if count is None else counted(count, "Node"))
    return f"{name} ({', '.join(filter(None, details))})"
