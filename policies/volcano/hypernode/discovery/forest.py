"""The HyperNodes that label discovery builds. Follows Volcano's pkg/controllers/hypernode/discovery/label/label.go."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from policies.engine import State, lazy
from policies.engine.budget import Budget
from policies.engine.state import RowEdit
from policies.volcano.hypernode.discovery.file import LabelTypes
from policies.volcano.hypernode.kinds import LABEL_DISCOVERY, SOURCE_LABEL
from policies.volcano.hypernode.tables import HYPERNODES, NODES, HyperNodeRow
from policies.volcano.hypernode.views import ExactMatch, Member, Selector, Spec

_STEPS_PER_NODE = 8
_STEPS_PER_KEY = 2
_STEPS_PER_LINK = 150


class NodeLabel(NamedTuple):
    """What identifies a discovered HyperNode. Neither its parent nor its type plays a part."""

    key: str
    value: str

    def __str__(self) -> str:
        return f"{self.key}={self.value}"


class DiscoveredHyperNode:
    def __init__(self, label: NodeLabel) -> None:
        self.label = label
        # The name that is kept, or a pattern for the random one that it will get.
        self.name = ""
        # The name that is kept, or a valid one that stands in for the pattern.
        self.row_name = ""
        # The tier at which each type reaches it.
        self.tiers: dict[str, int] = {}
        self.nodes: set[str] = set()
        self.children: set[NodeLabel] = set()
        # Each parent, with a Node whose labels make it one.
        self.parents: dict[NodeLabel, str] = {}

    @property
    def tier(self) -> int:
        return min(self.tiers.values())


class Forest:
    """One pass over the Nodes in the state."""

    def __init__(self, types: LabelTypes, state: State, budget: Budget) -> None:
        self.types = types
        self.hypernodes: dict[NodeLabel, DiscoveredHyperNode] = {}
        # The highest tier of each type that any Node reaches.
        self.heights = dict.fromkeys(types, 0)
        self._budget = budget
        nodes = state.rows(NODES)
        self._has_nodes = bool(nodes)
        for type_name, keys in types.items():
            budget.spend(len(nodes) * (_STEPS_PER_NODE + _STEPS_PER_KEY * len(keys)))
            by_values: dict[tuple[str | None, ...], list[str]] = {}
            for (_, name), labels in nodes.items():
                if keys[0] in labels:
                    by_values.setdefault(tuple(map(labels.get, keys)), []).append(name)
            for values, names in by_values.items():
                self._climb(type_name, values, names)
        self.stored = stored_hypernodes(state)
        self._names_by_row_name: dict[str, str] = {}
        self._give_names()

    @property
    def deleted(self) -> list[str]:
        """The stored HyperNodes that the pass removes."""
        return sorted(self.stored.keys() - {each.name for each in self.hypernodes.values()})

    @lazy
    def doubt(self) -> str:
        """Why Volcano may build something else, if it may."""
        # A label key cannot hold a brace, so this is a placeholder that the deployer fills in.
        if any("${" in key for keys in self.types.values() for key in keys):
            return "a label key of the discovery file holds a placeholder"
        if any(len(each.tiers) > 1 for each in self.hypernodes.values()):
            return "two types reach one HyperNode, and Volcano names it after either"
        return "" if self._has_nodes else "the state holds no Node"

    @lazy
    def with_two_parents(self) -> list[DiscoveredHyperNode]:
        return [each for each in self.hypernodes.values() if len(each.parents) > 1]

    def shown(self, row_name: str) -> str:
        """What a user is shown for a name in `row_edits`. Any other name stays as it is."""
        return self._names_by_row_name.get(row_name, row_name)

    def row_edits(self) -> list[RowEdit]:
        """What turns the stored HyperNodes into these, for `State.assuming_rows`."""
        edits: list[RowEdit] = [(HYPERNODES, ("", name), None) for name in self.deleted]
        for each in self.hypernodes.values():
            members = [_member("Node", name) for name in sorted(each.nodes)]
            members += (_member("HyperNode", self.hypernodes[child].row_name) for child in sorted(each.children))
            spec = Spec(each.tier, each.label.key, tuple(members))
            labels = {SOURCE_LABEL: LABEL_DISCOVERY, each.label.key: each.label.value}
            edits.append((HYPERNODES, ("", each.row_name), HyperNodeRow(spec, None, labels)))
        return edits

    def is_stored_in(self, state: State) -> bool:
        """Whether the pass leaves every HyperNode with the members that it has."""
        rows = state.rows(HYPERNODES)
        return all(_members_of(rows.get(key)) == _members_of(row) for _, key, row in self.row_edits())

    def node_count(self, hypernode: DiscoveredHyperNode) -> int:
        nodes: set[str] = set()
        pending, seen = [hypernode], {hypernode.label}
        while pending:
            current = pending.pop()
            nodes |= current.nodes
            pending += (self.hypernodes[child] for child in current.children - seen)
            seen |= current.children
        return len(nodes)

    def _climb(self, type_name: str, values: Sequence[str | None], nodes: list[str]) -> None:
        """Nodes join one HyperNode for each key, up to the first key that they lack."""
        below = None
        for tier, (key, value) in enumerate(zip(self.types[type_name], values, strict=True), start=1):
            if value is None:
                return
            self._budget.spend(_STEPS_PER_LINK)
            label = NodeLabel(key, value)
            if label not in self.hypernodes:
                self.hypernodes[label] = DiscoveredHyperNode(label)
            hypernode = self.hypernodes[label]
            hypernode.tiers[type_name] = tier
            self.heights[type_name] = max(self.heights[type_name], tier)
            if below is None:
                hypernode.nodes.update(nodes)
            else:
                hypernode.children.add(below.label)
                below.parents.setdefault(label, min(nodes))
            below = hypernode

    def _give_names(self) -> None:
        """Where two types reach one HyperNode, Volcano names it after either. A stored name is then taken to stay."""
        by_label: dict[tuple[str, str], list[str]] = {}
        for name, labels in sorted(self.stored.items()):
            for label in labels.items():
                by_label.setdefault(label, []).append(name)
        for number, hypernode in enumerate(self.hypernodes.values()):
            prefixes = tuple(f"hypernode-{_cleaned(name)}-tier{tier}" for name, tier in sorted(hypernode.tiers.items()))
            kept = (name for name in by_label.get(hypernode.label, ()) if name.startswith(prefixes))
            hypernode.name = next(kept, f"{prefixes[0]}-* ({hypernode.label})")
            hypernode.row_name = hypernode.name if hypernode.name in self.stored else f"not-yet-discovered.{number}"
            self._names_by_row_name[hypernode.row_name] = hypernode.name


def stored_hypernodes(state: State) -> dict[str, Mapping[str, str]]:
    """The labels of each discovered HyperNode."""
    return {name: row.labels for (_, name), row in state.rows(HYPERNODES).items() if row.is_discovered}


def can_build(state: State) -> bool:
    """The tables belong to the family `hypernode`, which may be turned off."""
    return state.knows(NODES) and state.knows(HYPERNODES)


def _members_of(row: HyperNodeRow | None) -> set[tuple[str, str]] | None:
    return None if row is None else {(member.type, str(member.selector)) for member in row.spec.members}


def _member(member_type: str, name: str) -> Member:
    return Member(member_type, Selector(exact_match=ExactMatch(name)))


def _cleaned(type_name: str) -> str:
    return "".join(char if char.isalnum() or char in ".-" else "-" for char in type_name.lower())
