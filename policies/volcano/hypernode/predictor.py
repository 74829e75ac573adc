"""Which Nodes each HyperNode reaches before and after a change, once the scheduler has caught up."""

from collections.abc import Collection, Iterator, Set

from policies.engine import Block, Effect, ObjectId, Prediction, Request, Target, Unchecked, lazy
from policies.engine.predictions import NODES as ABOUT_NODES
from policies.engine.predictions import compare, targets
from policies.engine.predictor import Predictor
from policies.engine.text import counted, listed
from policies.volcano.hypernode.discovery.forest import Forest
from policies.volcano.hypernode.discovery.passes import pass_after
from policies.volcano.hypernode.kinds import HYPERNODE, NODE, hypernode_id, node_id
from policies.volcano.hypernode.model.near_misses import NearMisses
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.model.versions import TreeVersion, UnknownNodesError
from policies.volcano.hypernode.settings import HyperNodeSettings
from policies.volcano.hypernode.tables import HYPERNODES, NODES, NODES_NOT_WATCHED

_NAMES_IN_A_NOTE = 3
_REBUILT = "label discovery then builds the tree again, which changes this"


class ReachedNodes(Predictor):
    about = ABOUT_NODES
    kinds = (HYPERNODE, NODE)
    needs = (HYPERNODE, NODE)
    guarded = (HYPERNODE,)

    def is_by_upstream(self, request: Request) -> bool:
        return self.change.config.settings(HyperNodeSettings).is_controller(request.user.username)

    def effects(self) -> Iterator[Effect | Unchecked]:
        if NODES in self.state.idle:
            yield Unchecked(NODES_NOT_WATCHED)
            return
        try:
            subjects = self._subjects()
        except UnknownNodesError as error:
            yield Unchecked(str(error))
            return
        reasons = set()
        # The written HyperNodes come first, so that a preview has them even if the budget ends before their ancestors.
        for name in sorted(subjects, key=lambda name: (name not in self._written, name)):
            try:
                yield self._effect(name)
            except UnknownNodesError as error:
                reasons.add(str(error))
        yield from map(Unchecked, sorted(reasons))

    def current(self, identity: ObjectId) -> Iterator[Prediction]:
        topology, name = self.state.index(Topology), identity.name
        if identity == hypernode_id(name) and name in topology.vertices:
            if name not in topology.lineage(topology.unread):
                yield _prediction(name, targets(topology.nodes_under([name])))
        elif identity == node_id(name):
            for holder, child in topology.lineage(sorted(topology.owners.get(name, ()))).items():
                reason = _selecting_members(holder, name, topology) if child == holder else f"through {child}"
                yield _prediction(holder, targets(topology.nodes_under([holder])) | {name: Target(reason=reason)})

    def explain(self, identity: ObjectId) -> Iterator[Block]:
        topology, name = self.state.index(Topology), identity.name
        if identity == node_id(name) and topology.vertices and name not in topology.owners:
            hint = NearMisses(self.state).hint(topology.nodes.labels.get(name, {}))
            yield f"No HyperNode selects this Node{f': {hint}' if hint else ''}."

    @lazy
    def _before(self) -> TreeVersion:
        return TreeVersion.before(self.change)

    @lazy
    def _after(self) -> TreeVersion:
        return TreeVersion.after(self.change)

    @lazy
    def _written(self) -> set[str]:
        return {each.key[1] for each in self.change.rows(HYPERNODES)}

    @lazy
    def _edited(self) -> set[str]:
        """The written HyperNodes that are created or deleted, or get other members."""
        return {
            each.key[1]
            for each in self.change.rows(HYPERNODES)
            if not (each.old and each.new and each.old.spec.members == each.new.spec.members)
        }

    @lazy
    def _changed_nodes(self) -> set[str]:
        """The Nodes that are created, removed or relabelled."""
        return {each.key[1] for each in self.change.rows(NODES) if each.old != each.new}

    @lazy
    def _removed_nodes(self) -> set[str]:
        return {each.key[1] for each in self.change.rows(NODES) if each.new is None}

    @lazy
    def _after_discovery(self) -> dict[str, Set[str]]:
        """The Nodes of each HyperNode once the pass of label discovery that the change starts has run."""
        discovery = pass_after(self.change)
        if discovery is None:
            return {}
        topology = self.state.index(Topology)
        with self.change.applied():
            names = list(topology.vertices)
            with self.state.assuming_rows(Forest(discovery.types, self.state, self.change.budget).row_edits()):
                return {name: set(topology.nodes_under([name])) for name in names}

    def _subjects(self) -> set[str]:
        before, after = self._before, self._after
        if self.change.exhaustive:
            return self._written.union(self.state.index(Topology).vertices)
        moved = {name for name in self._edited if self._has_other_contents(name)}
        for node in self._changed_nodes:
            moved |= before.owners(node) ^ after.owners(node)
        return self._written | before.lineage(moved) | after.lineage(moved)

    def _has_other_contents(self, name: str) -> bool:
        before, after = self._before, self._after
        return set(before.children(name)) != set(after.children(name)) or before.selected(name) != after.selected(name)

    def _effect(self, name: str) -> Effect:
        before, after = self._before, self._after
        old, new = before.reached(name), after.reached(name)
        moved = old ^ new
        below = before.subtree(name) | after.subtree(name) if moved else set()
        edited = [each for each in sorted(below & self._edited) if self._moves_any(each, moved)]
        causes = [*map(hypernode_id, edited), *map(node_id, moved & self._changed_nodes)]
        if not moved and name in self._written:
            causes.append(hypernode_id(name))
        note = "; ".join(self._notes(name, edited, old - new)) if moved and before.has(name) else ""
        doubt = _REBUILT if moved and self._after_discovery.get(name, new) != new else ""
        return compare(
            _prediction(name, targets(old)) if before.has(name) else None,
            _prediction(name, targets(new), note, doubt) if after.has(name) else None,
            causes,
        )

    def _moves_any(self, name: str, nodes: Set[str]) -> bool:
        """Whether one of the Nodes is among those that this HyperNode's own members add or take away."""
        before, after = self._before, self._after
        if not nodes.isdisjoint(before.selected(name) ^ after.selected(name)):
            return True
        old, new = set(before.children(name)), set(after.children(name))
        if any(not nodes.isdisjoint(before.reached(child)) for child in old - new):
            return True
        return any(not nodes.isdisjoint(after.reached(child)) for child in new - old)

    def _notes(self, name: str, edited: list[str], lost: Set[str]) -> Iterator[str]:
        """What becomes of the children and the Nodes that leave, and where new children come from."""
        before, after = self._before, self._after
        if not after.has(name):
            return
        still_below = after.subtree(name)
        dropped = sorted({child for each in edited for child in before.children(each)} - still_below)
        deleted = [each for each in sorted({*dropped, *edited}) if before.has(each) and not after.has(each)]
        orphaned = [child for child in dropped if after.has(child) and not after.parents(child)]
        by_new_parent: dict[str, list[str]] = {}
        for child in dropped:
            if after.has(child) and after.parents(child):
                by_new_parent.setdefault(after.parents(child)[0], []).append(child)
        if deleted:
            yield f"{self._listed(deleted)} {'is' if len(deleted) == 1 else 'are'} deleted"
        if orphaned:
            yield f"{self._listed(orphaned)} {'has' if len(orphaned) == 1 else 'have'} no parent now"
        for parent, children in by_new_parent.items():
            yield f"{self._listed(children)} {'is' if len(children) == 1 else 'are'} under {parent} now"
        yield from self._notes_on_own_nodes(name, lost & before.selected(name))

    def _notes_on_own_nodes(self, name: str, lost: Set[str]) -> Iterator[str]:
        outside = [node for node in lost if node not in self._removed_nodes and not self._after.owners(node)]
        if outside:
            yield f"{counted(len(outside), 'Node')} {'is' if len(outside) == 1 else 'are'} in no HyperNode now"
        # On a Node's event the scheduler recomputes only the leaves that select it now (cache/event_handlers.go).
        if name not in self._edited and any(node not in self._removed_nodes for node in lost):
            yield "a running scheduler may keep relabelled Nodes here until this HyperNode is edited or it restarts"

    def _listed(self, names: Collection[str]) -> str:
        return listed(names, _NAMES_IN_A_NOTE, whole=self.change.verbose)


def _prediction(name: str, nodes: dict[str, Target], note: str = "", doubt: str = "") -> Prediction:
    return Prediction(
        subject=hypernode_id(name),
        api_version=HYPERNODE.api_version(),
        about=ABOUT_NODES,
        targets=nodes,
        note=note,
        doubt=doubt,
    )


def _selecting_members(owner: str, node: str, topology: Topology) -> str:
    vertex, labels = topology.vertices[owner], topology.nodes.labels[node]
    positions = [
        *(i for i, name in vertex.members.nodes.items() if name == node),
        *(i for i, selector in vertex.members.selectors.items() if selector.takes(node, labels)),
    ]
    return f"selected by {listed([str(vertex.spec.members[i].selector) for i in sorted(positions)], _NAMES_IN_A_NOTE)}"
