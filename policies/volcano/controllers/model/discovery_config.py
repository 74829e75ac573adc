"""The configuration of topology discovery, read as the controller reads it."""

from typing import NamedTuple

from policies.engine.text import quoted
from policies.kube import golang
from policies.volcano import go_yaml
from policies.volcano.go_yaml import Node, Scalar, YamlError, YamlTooLargeError

ENTRIES = "networkTopologyDiscovery"


class Fault(NamedTuple):
    """Why the controller cannot load the configuration. `value` does not change when the fault moves."""

    message: str
    value: object


class Entry(NamedTuple):
    """A source that is enabled, or meant to be."""

    path: str
    source: str
    interval: Scalar | None
    secret_name: str
    secret_namespace: str
    config: dict[str, Node]


class DiscoveryConfig:
    def __init__(self, text: str) -> None:
        self.faults: list[Fault] = []
        self.too_large = False
        self.entries: list[Entry] = []
        try:
            self._read(go_yaml.load(text))
        except YamlTooLargeError:
            self.too_large = True
        except YamlError as error:
            line = "".join(text.split("\n")[error.line : error.line + 1]).strip()
            message = f"line {error.line + 1} is not valid YAML ({error.problem[:80]})"
            self.faults.append(Fault(message, (error.problem, line)))

    def first(self, source: str) -> Entry | None:
        """The entry whose settings apply."""
        return next((entry for entry in self.entries if entry.source == source), None)

    def _read(self, document: Node) -> None:
        entries = self._mapping(document, "the document").get(ENTRIES)
        if not isinstance(entries, list):
            self._expect(entries is None, entries, ENTRIES, "a list")
            return
        for i, node in enumerate(entries):
            path = f"{ENTRIES}[{i}]"
            fields = self._mapping(node, path)
            credentials = self._mapping(fields.get("credentials"), f"{path}.credentials")
            secret = self._mapping(credentials.get("secretRef"), f"{path}.credentials.secretRef")
            entry = Entry(
                path,
                self._string(fields.get("source"), f"{path}.source"),
                self._duration(fields.get("interval"), f"{path}.interval"),
                self._string(secret.get("name"), f"{path}.credentials.secretRef.name"),
                self._string(secret.get("namespace"), f"{path}.credentials.secretRef.namespace"),
                self._mapping(fields.get("config"), f"{path}.config"),
            )
            if self._boolean(fields.get("enabled"), f"{path}.enabled"):
                self.entries.append(entry)

    def _expect(self, fits: bool, node: Node, path: str, wanted: str) -> None:
        if not fits and node is not None:
            found = (
                quoted(node.text) if isinstance(node, Scalar) else "a list" if isinstance(node, list) else "a mapping"
            )
            self.faults.append(Fault(f"{path} must be {wanted}, not {found}", (path.partition("]")[2], wanted, found)))

    def _mapping(self, node: Node, path: str) -> dict[str, Node]:
        self._expect(isinstance(node, dict), node, path, "a mapping")
        return node if isinstance(node, dict) else {}

    def _string(self, node: Node, path: str) -> str:
        self._expect(isinstance(node, Scalar), node, path, "a string")
        return node.text if isinstance(node, Scalar) else ""

    def _boolean(self, node: Node, path: str) -> bool:
        value = node.value if isinstance(node, Scalar) else None
        self._expect(isinstance(value, bool), node, path, "true or false without quotes")
        # An entry that was meant to be on is judged, so that removing the quotes brings no new fault to light.
        return isinstance(node, Scalar) and node.text.lower() in ("true", "yes", "y", "on", "1")

    def _duration(self, node: Node, path: str) -> Scalar | None:
        scalar = node if isinstance(node, Scalar) else None
        value = scalar.value if scalar else None
        fits = abs(value) < 2**63 if isinstance(value, float) else False
        fits = fits or (isinstance(value, str) and golang.parse_duration(value) is not None)
        self._expect(fits, node, path, "a duration such as 10m or 24h")
        return scalar


def topology_types(entry: Entry) -> dict[str, list[str] | None] | None:
    """The label keys of each type of the `label` source. None stands for what does not decode.

    The controller decodes this part leniently: keys in any case, a list of mappings for one, a mapping for a list.
    """
    written = _any_case(entry.config, "networkTopologyTypes")
    types: dict[str, list[str] | None] = {}
    for part in written if isinstance(written, list) else [written]:
        if isinstance(part, dict):
            types |= {name: _label_keys(items) for name, items in part.items()}
        elif part is not None:
            return None
    return types


def _label_keys(items: Node) -> list[str] | None:
    keys = []
    for item in items if isinstance(items, list) else [items] if items else []:
        key = _any_case(item, "nodeLabel") if isinstance(item, dict) else None
        if isinstance(item, Scalar | list) or isinstance(key, list | dict):
            return None
        keys.append(key.text if key else "")
    return keys


def _any_case(mapping: dict[str, Node], key: str) -> Node:
    return mapping.get(key) or next((value for name, value in mapping.items() if name.lower() == key.lower()), None)
