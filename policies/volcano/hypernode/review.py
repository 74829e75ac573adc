"""What the rules know of a HyperNode under review, and its fact."""

from collections.abc import Iterator

from policies.engine import Block, Facts, Ref, Review, lazy
from policies.volcano.hypernode.explanation import explain_hypernode
from policies.volcano.hypernode.kinds import HYPERNODE, NODE, hypernode_ref
from policies.volcano.hypernode.model.members import Members
from policies.volcano.hypernode.model.placed import Placed
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.settings import HyperNodeSettings
from policies.volcano.hypernode.tables import NODES
from policies.volcano.hypernode.views import HyperNode, Spec


class HyperNodeReview(Review[HyperNode]):
    fact_names = ("nodeCount",)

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
        return Placed(self.name, self.spec, self.topology, self.request.budget)

    @lazy
    def members(self) -> Members:
        return self.placed.members

    @lazy
    def parents(self) -> list[str]:
        return self.other_parents_of(self.name)

    def other_parents_of(self, child: str) -> list[str]:
        """The stored HyperNodes that name `child`, apart from the one under review."""
        return sorted(parent for parent in self.topology.parents.get(child, ()) if parent != self.name)

    @lazy
    def by_volcano(self) -> bool:
        """Whether Volcano's controller is the writer. Its label proves nothing, as anyone can set that."""
        return self.config.settings(HyperNodeSettings).is_controller(self.request.user.username)

    @property
    def knows_nodes(self) -> bool:
        return self.state.is_complete(NODE) and NODES not in self.state.idle

    @property
    def old_count(self) -> int | None:
        if self.old is None:
            return None
        return self._true_count(Placed(self.name, self.old.spec or Spec(), self.topology, self.request.budget))

    def _true_count(self, placed: Placed) -> int | None:
        knows_children = not placed.members.children or self.state.is_complete(HYPERNODE)
        return placed.count if self.knows_nodes and knows_children else None

    def facts(self) -> Facts:
        count = self._true_count(self.placed)
        return {} if count is None else {"nodeCount": count}

    def facts_rest_on(self) -> Iterator[Ref]:
        yield Ref.every(HYPERNODE)
        yield Ref.every(NODE)
        below = self.topology.subtree(self.members.children.values(), without=self.name)
        yield from (hypernode_ref(vertex.name) for vertex in below)
        for nodes in (*self.placed.selected.values(), *(vertex.nodes for vertex in below)):
            yield from (Ref(NODE, ("", node)) for node in nodes)

    def explain(self) -> Iterator[Block]:
        if not (self.knows_nodes and self.state.is_complete(HYPERNODE)):
            yield "The cluster's state is incomplete, so only the given Nodes and HyperNodes count."
        if self.parents:
            yield f"Child of {self.listed(self.parents)}."
        yield from explain_hypernode(self.name, self.spec, self.placed, self.topology, self.listed)
