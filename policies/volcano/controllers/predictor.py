"""Which HyperNodes label discovery creates and deletes after a change."""

from collections.abc import Iterator, Mapping

from policies.engine import Effect, Key, ObjectId, Prediction, Target, Unchecked, lazy
from policies.engine.change import Change, Write
from policies.engine.inspection import missing_state
from policies.engine.predictions import compare
from policies.engine.predictor import Predictor
from policies.kube.deployments import DEPLOYMENT
from policies.volcano.config_maps import CONFIG_MAP, CONTROLLER_NAME_ENDING, SCHEDULER_NAME_ENDING
from policies.volcano.controllers.tables import STANDALONE
from policies.volcano.hypernode.discovery.file import LabelTypes
from policies.volcano.hypernode.discovery.forest import Forest, can_build, stored_hypernodes
from policies.volcano.hypernode.discovery.passes import DiscoveryPass, passes_of, types_after
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.model.topology import Topology


def dependents(change: Change) -> Iterator[ObjectId]:
    """The ConfigMaps rest on Nodes and HyperNodes, and a controller manager on the standalone controller."""
    state = change.state
    if change.writes_of(NODE, HYPERNODE):
        endings = (CONTROLLER_NAME_ENDING, SCHEDULER_NAME_ENDING)
        config_maps = state.objects_of(CONFIG_MAP.group, CONFIG_MAP.name)
        yield from (identity for identity in config_maps if identity.name.endswith(endings))
    if any(row.old != row.new for row in change.rows(STANDALONE)):
        yield from state.objects_of(DEPLOYMENT.group, DEPLOYMENT.name)


class DiscoveryPredictor(Predictor):
    """The subject is the ConfigMap. Its targets are the discovered HyperNodes, with their Nodes as amounts."""

    about = "hyperNodes"
    kinds = (CONFIG_MAP, NODE, HYPERNODE)

    def is_moved_by(self, write: Write) -> bool:
        # The names hold label values of Nodes, which admission may not show.
        if write.request.origin == "admission":
            return False
        if write.kind == CONFIG_MAP:
            return write.id.name.endswith(CONTROLLER_NAME_ENDING)
        return write.kind in self.kinds and bool(self._types_by_key)

    def models(self, write: Write) -> bool:
        """What the other sources discover is not known."""
        return write.kind == CONFIG_MAP and write.id.key in self._types_by_key

    def effects(self) -> Iterator[Effect | Unchecked]:
        if not self._types_by_key:
            return
        if not can_build(self.state):
            yield Unchecked(missing_state([HYPERNODE, NODE]))
            return
        for each in passes_of(self.change):
            with self.change.undone():
                before = self._before(each)
            with self.change.applied():
                after = self._built(each.key, each.types)
            yield compare(before, after, each.causes)

    @lazy
    def _types_by_key(self) -> dict[Key, LabelTypes]:
        return types_after(self.change)

    def _before(self, discovery: DiscoveryPass) -> Prediction:
        """The stored HyperNodes. A state without any may only lack them, so then they are predicted too."""
        stored = stored_hypernodes(self.state)
        if discovery.old_types and not stored:
            return self._built(discovery.key, discovery.old_types)
        topology = self.state.index(Topology)
        return self._prediction(discovery.key, {name: Target(topology.node_count(name)) for name in stored})

    def _built(self, key: Key, types: LabelTypes) -> Prediction:
        forest = Forest(types, self.state, self.change.budget)
        targets = {each.name: Target(forest.node_count(each)) for each in forest.hypernodes.values()}
        return self._prediction(key, targets, forest.doubt)

    def _prediction(self, key: Key, targets: Mapping[str, Target], doubt: str = "") -> Prediction:
        return Prediction(
            subject=ObjectId(CONFIG_MAP.group, CONFIG_MAP.name, *key),
            api_version=CONFIG_MAP.api_version(),
            about=self.about,
            targets=targets,
            doubt=doubt,
            noun="discovered HyperNode",
            verbs=("creates", "deletes"),
        )
