"""The configuration of topology discovery, as Volcano's pkg/controllers/hypernode/config reads it."""

from collections.abc import Collection
from typing import NamedTuple

from policies.kube import golang
from policies.volcano.embedded_file import EmbeddedFile
from policies.volcano.go_yaml import Node, Scalar

BUILT_IN_SOURCES = ("label", "ufm")
LONGEST_TYPE_NAME = 20
_SOURCES = "networkTopologyDiscovery"

# The label keys of each topology type, from tier 1 up.
LabelTypes = dict[str, list[str]]


class DiscoverySource(NamedTuple):
    """A source that is enabled, or meant to be."""

    path: str
    name: str
    interval: Scalar | None
    secret_name: str
    secret_namespace: str
    config: dict[str, Node]


class DiscoveryFile(EmbeddedFile):
    def __init__(self, text: str) -> None:
        self.sources: list[DiscoverySource] = []
        super().__init__(text)

    def first(self, name: str) -> DiscoverySource | None:
        """The entry whose settings apply."""
        return next((source for source in self.sources if source.name == name), None)

    def label_types(self, private_sources: Collection[str]) -> LabelTypes | None:
        """The types that label discovery uses, or None if it does not start.

        Sources start in order, and the first that fails keeps the later ones from starting.
        """
        for source in self.sources if self.loads else ():
            if source.name == "label":
                return _usable_types(source)
            lacks_secret = source.name == "ufm" and not (source.secret_name and source.secret_namespace)
            if lacks_secret or source.name not in (*BUILT_IN_SOURCES, *private_sources):
                return None
        return None

    def _read(self, document: dict[str, Node]) -> None:
        for i, node in enumerate(self._list(document.get(_SOURCES), _SOURCES)):
            path = f"{_SOURCES}[{i}]"
            fields = self._mapping(node, path)
            credentials = self._mapping(fields.get("credentials"), f"{path}.credentials")
            secret = self._mapping(credentials.get("secretRef"), f"{path}.credentials.secretRef")
            source = DiscoverySource(
                path,
                self._string(fields.get("source"), f"{path}.source"),
                self._duration(fields.get("interval"), f"{path}.interval"),
                self._string(secret.get("name"), f"{path}.credentials.secretRef.name"),
                self._string(secret.get("namespace"), f"{path}.credentials.secretRef.namespace"),
                self._mapping(fields.get("config"), f"{path}.config"),
            )
            if self._boolean(fields.get("enabled"), f"{path}.enabled"):
                self.sources.append(source)

    def _duration(self, node: Node, path: str) -> Scalar | None:
        scalar = node if isinstance(node, Scalar) else None
        value = scalar.value if scalar else None
        is_nanoseconds = isinstance(value, float) and abs(value) < 2**63
        has_unit = isinstance(value, str) and golang.parse_duration(value) is not None
        self._expect(is_nanoseconds or has_unit, node, path, "a duration such as 10m or 24h")
        return scalar


def topology_types(source: DiscoverySource) -> dict[str, list[str] | None] | None:
    """The label keys of each type of the `label` source, as written. None stands for what does not decode.

    The controller decodes this part leniently: keys in any case, a list of mappings for one, a mapping for a list.
    """
    written = _any_case(source.config, "networkTopologyTypes")
    types: dict[str, list[str] | None] = {}
    for part in written if isinstance(written, list) else [written]:
        if isinstance(part, dict):
            types |= {name: _label_keys(items) for name, items in part.items()}
        elif part is not None:
            return None
    return types


def _usable_types(source: DiscoverySource) -> LabelTypes:
    """The last item of a list is dropped, and the one before it is tier 1. One type that does not decode voids all."""
    written = topology_types(source) or {}
    if None in written.values():
        return {}
    return {
        name: keys[-2::-1]
        for name, keys in written.items()
        if keys and len(keys) > 1 and len(set(keys)) == len(keys) and len(name.encode()) <= LONGEST_TYPE_NAME
    }


def _label_keys(items: Node) -> list[str] | None:
    if not items:
        return []
    keys = []
    for item in items if isinstance(items, list) else [items]:
        key = _any_case(item, "nodeLabel") if isinstance(item, dict) else None
        if isinstance(item, Scalar | list) or isinstance(key, list | dict):
            return None
        keys.append(key.text if key else "")
    return keys


def _any_case(mapping: dict[str, Node], key: str) -> Node:
    return mapping.get(key) or next((value for name, value in mapping.items() if name.lower() == key.lower()), None)
