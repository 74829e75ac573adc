"""Which HyperNodes label discovery creates and deletes after an edit of its ConfigMap or of the Nodes."""

from collections.abc import Iterator, Mapping, Sequence

from policies.engine import Effect, Key, ObjectId, Prediction, Target, Unchecked, lazy
from policies.engine.change import Change, Write
from policies.engine.inspection import missing_state
from policies.engine.predictions import compare
from policies.engine.predictor import Predictor
from policies.kube.deployments import DEPLOYMENT
from policies.volcano.config_maps import CONFIG_MAP, CONTROLLER_NAME_ENDING, SCHEDULER_NAME_ENDING, in_force
from policies.volcano.controllers.model import label_discovery
from policies.volcano.controllers.model.discovery_file import DiscoveryFile
from policies.volcano.controllers.model.label_discovery import Forest
from policies.volcano.controllers.settings import VolcanoSettings
from policies.volcano.controllers.tables import CONTROLLER_FILES, STANDALONE
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.tables import NODES

_Types = Mapping[str, Sequence[str]]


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
    kinds = (CONFIG_MAP, NODE)

    def is_moved_by(self, write: Write) -> bool:
        # The names hold label values of Nodes, which admission may not show.
        if write.request.origin == "admission":
            return False
        if write.kind == CONFIG_MAP:
            return write.id.name.endswith(CONTROLLER_NAME_ENDING)
        return write.kind == NODE and bool(self._types_by_key)

    def models(self, write: Write) -> bool:
        """What the other sources discover is not known."""
        return write.kind == CONFIG_MAP and write.id.key in self._types_by_key

    def effects(self) -> Iterator[Effect | Unchecked]:
        for key, types in self._types_by_key.items():
            if not label_discovery.can_build(self.state):
                yield Unchecked(missing_state([HYPERNODE, NODE]))
                return
            causes = self._causes(key, types)
            if causes:
                with self.change.undone():
                    before = self._as_it_is(key)
                with self.change.applied():
                    after = self._built(key, types)
                yield compare(before, after, causes)

    @lazy
    def _settings(self) -> VolcanoSettings:
        return self.change.config.settings(VolcanoSettings)

    @lazy
    def _types_by_key(self) -> dict[Key, _Types]:
        """The ConfigMaps with which label discovery runs after the change. Where it stops, it deletes nothing."""
        files = in_force(self.change.after(CONTROLLER_FILES), self._settings.namespaces)
        every = {key: self._types_in(text) for key, text in files.items()}
        return {key: types for key, types in every.items() if types is not None}

    def _types_in(self, text: str) -> _Types | None:
        return DiscoveryFile(text).label_types(self._settings.discovery_sources)

    def _causes(self, key: Key, types: _Types) -> list[ObjectId]:
        """The writes that start a pass: of the file, and of the Nodes' topology labels."""
        keys = {label for chain in types.values() for label in chain}

        def topology_of(labels: Mapping[str, str] | None) -> dict[str, str]:
            return {key: value for key, value in (labels or {}).items() if key in keys}

        edited = (row for row in self.change.rows(CONTROLLER_FILES) if row.key == key and row.old != row.new)
        relabelled = (row for row in self.change.rows(NODES) if topology_of(row.old) != topology_of(row.new))
        return [*(row.write.id for row in edited), *(row.write.id for row in relabelled)]

    def _as_it_is(self, key: Key) -> Prediction:
        """The stored HyperNodes. A state without any may only lack them, so then they are predicted too."""
        stored = label_discovery.stored_hypernodes(self.state)
        types = self._types_in(self.state.rows(CONTROLLER_FILES).get(key, ""))
        if types and not stored:
            return self._built(key, types)
        topology = self.state.index(Topology)
        return self._prediction(key, {name: Target(topology.node_count(name)) for name in stored})

    def _built(self, key: Key, types: _Types) -> Prediction:
        forest = Forest(types, self.state, self.change.budget)
        hypernodes = forest.hypernodes.values()
        doubt = ""
        if any(len(each.tiers) > 1 for each in hypernodes):
            doubt = "two types reach one HyperNode, and Volcano names it after either"
        elif not self.state.rows(NODES):
            doubt = "the state holds no Node"
        return self._prediction(key, {each.name: Target(forest.node_count(each)) for each in hypernodes}, doubt)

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
