"""When a change makes label discovery build the tree again."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from policies.engine import Key, ObjectId, Table
from policies.engine.change import Change
from policies.volcano.config_maps import CONFIG_MAP, ConfigMap, in_force
from policies.volcano.hypernode.discovery.file import DiscoveryFile, LabelTypes
from policies.volcano.hypernode.discovery.forest import is_discovered
from policies.volcano.hypernode.kinds import HYPERNODE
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
    files = in_force(change.after(CONTROLLER_FILES), change.config.settings(VolcanoSettings).namespaces)
    every = {key: _types_in(text, change) for key, text in files.items()}
    return {key: types for key, types in every.items() if types is not None}


def passes_of(change: Change) -> Iterator[DiscoveryPass]:
    deleted = (row for row in change.rows(HYPERNODES) if row.new is None)
    deletions = [row.write.id for row in deleted if row.old and is_discovered(row.old)]
    for key, types in types_after(change).items():
        keys = {label for chain in types.values() for label in chain}
        causes = [row.write.id for row in change.rows(CONTROLLER_FILES) if row.key == key and row.old != row.new]
        causes += (row.write.id for row in change.rows(NODES) if _only(keys, row.old) != _only(keys, row.new))
        causes += deletions
        if causes:
            yield DiscoveryPass(key, _types_in(change.before(CONTROLLER_FILES).get(key, ""), change), types, causes)


def _types_in(text: str, change: Change) -> LabelTypes | None:
    return DiscoveryFile(text).label_types(change.config.settings(VolcanoSettings).discovery_sources)


def _only(keys: set[str], labels: Mapping[str, str] | None) -> dict[str, str]:
    return {key: value for key, value in (labels or {}).items() if key in keys}
