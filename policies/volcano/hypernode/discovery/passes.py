"""When a change makes label discovery build the tree again."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from policies.engine import Key, ObjectId, State, Table
from policies.engine.budget import Budget
from policies.engine.change import Change
from policies.engine.settings import Config
from policies.volcano.config_maps import CONFIG_MAP, ConfigMap, in_force
from policies.volcano.hypernode.discovery.file import DiscoveryFile, LabelTypes
from policies.volcano.hypernode.discovery.forest import Forest, stored_hypernodes
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.tables import HYPERNODES, NODES
from policies.volcano.settings import VolcanoSettings


def _keep_controller_file(config_map: ConfigMap) -> str | None:
    return config_map.controller_file


# The text of each controller manager's file. Only the command line reads it.
CONTROLLER_FILES = Table(CONFIG_MAP, ConfigMap, _keep_controller_file, only_with=HYPERNODE, watched=False)


class DiscoveryPass(NamedTuple):
    # The ConfigMap.
    key: Key
    # None if label discovery did not run before the change.
    old_types: LabelTypes | None
    types: LabelTypes
    # The writes that start it: of the file, of the Nodes' topology labels, and deletions of what it built.
    causes: list[ObjectId]


def types_after(change: Change) -> dict[Key, LabelTypes]:
    """The ConfigMaps with which label discovery runs after the change. Where it stops, it deletes nothing."""
    return _types_by_key(change.after(CONTROLLER_FILES), change.config)


def passes_of(change: Change) -> Iterator[DiscoveryPass]:
    deleted = (row for row in change.rows(HYPERNODES) if row.new is None)
    deletions = [row.write.id for row in deleted if row.old and row.old.is_discovered]
    for key, types in types_after(change).items():
        keys = {label for chain in types.values() for label in chain}
        causes = [row.write.id for row in change.rows(CONTROLLER_FILES) if row.key == key and row.old != row.new]
        causes += (row.write.id for row in change.rows(NODES) if _only(keys, row.old) != _only(keys, row.new))
        causes += deletions
        if causes:
            old_types = _types_in(change.before(CONTROLLER_FILES).get(key, ""), change.config)
            yield DiscoveryPass(key, old_types, types, causes)


def pass_after(change: Change) -> DiscoveryPass | None:
    """The pass that the change is taken to start, if any."""
    discovery = next(passes_of(change), None) if change.writes_of(CONFIG_MAP, NODE, HYPERNODE) else None
    # A file that was there before and has built nothing may not be read by any controller.
    if discovery and discovery.old_types and not any(row.is_discovered for row in change.before(HYPERNODES).values()):
        return None
    return discovery


def is_about_to_be_rebuilt(state: State, config: Config, budget: Budget) -> bool:
    """Whether the command line's inputs leave a tree that discovery will change. For rules, which see no `Change`."""
    writes_the_tree = any(each.kind in (NODE.name, HYPERNODE.name) for each in state.written)
    return any(
        not Forest(types, state, budget).is_stored_in(state)
        for key, types in _types_by_key(state.rows(CONTROLLER_FILES), config).items()
        if ObjectId(CONFIG_MAP.group, CONFIG_MAP.name, *key) in state.written
        or (writes_the_tree and stored_hypernodes(state))
    )


def _types_by_key(files: Mapping[Key, str], config: Config) -> dict[Key, LabelTypes]:
    chosen = in_force(files, config.settings(VolcanoSettings).namespaces)
    every = {key: _types_in(text, config) for key, text in chosen.items()}
    return {key: types for key, types in every.items() if types is not None}


def _types_in(text: str, config: Config) -> LabelTypes | None:
    return DiscoveryFile(text).label_types(config.settings(VolcanoSettings).discovery_sources)


def _only(keys: set[str], labels: Mapping[str, str] | None) -> dict[str, str]:
    return {key: value for key, value in (labels or {}).items() if key in keys}
