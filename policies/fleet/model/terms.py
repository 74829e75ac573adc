"""Cluster selector terms with their paths and parsed values, as rules and the scheduler share them."""

import operator
from collections.abc import Callable

from msgspec import Struct

from policies.engine import lazy
from policies.fleet.views import (
    PICK_ALL,
    PREFERRED_KEY,
    REQUIRED_KEY,
    ClusterSelector,
    PlacementSpec,
    PropertyRequirement,
    PropertySorter,
    SelectorTerm,
)
from policies.kube import quantity
from policies.kube.labels import LabelSelector, Requirement

REQUIRED = f"spec.policy.affinity.clusterAffinity.{REQUIRED_KEY}"
PREFERRED = f"spec.policy.affinity.clusterAffinity.{PREFERRED_KEY}"

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "Gt": operator.gt,
    "Ge": operator.ge,
    "Eq": operator.eq,
    "Ne": operator.ne,
    "Lt": operator.lt,
    "Le": operator.le,
}
_VALUES_PER_PART = 16


class PropertyExpression(Struct, gc=False):
    term_path: str
    index: int
    name: str
    operator: str
    values: tuple[str, ...]
    # The value in billionths. None unless there is exactly one, it is a quantity and the operator is known.
    wanted: int | None

    @property
    def path(self) -> str:
        return f"{self.term_path}.propertySelector.matchExpressions[{self.index}]"

    def __str__(self) -> str:
        return f"{self.operator} {', '.join(self.values)}"


class Term(Struct, gc=False):
    path: str
    written: SelectorTerm
    requirements: list[Requirement]
    labels_parse: bool
    expressions: list[PropertyExpression]
    weight: int

    @property
    def sorter(self) -> PropertySorter | None:
        return self.written.property_sorter

    @property
    def property_names(self) -> set[str]:
        return {expression.name for expression in self.expressions}


def terms_of(selector: ClusterSelector | None, path: str) -> list[Term]:
    written = (selector.cluster_selector_terms if selector else None) or ()
    return [_term(term, f"{path}.clusterSelectorTerms[{i}]") for i, term in enumerate(written)]


class ParsedPolicy:
    """The policy of a placement in `namespace`, which is empty for a ClusterResourcePlacement."""

    def __init__(self, spec: PlacementSpec, namespace: str) -> None:
        self.spec = spec
        self.policy = spec.policy
        self.namespace = namespace
        self.constraints = self.policy.topology_spread_constraints or ()

    @lazy
    def required(self) -> list[Term]:
        return terms_of(self.policy.cluster_affinity.required, REQUIRED)

    @lazy
    def preferred(self) -> list[Term]:
        preferred = enumerate(self.policy.cluster_affinity.preferred)
        return [_term(item.preference, f"{PREFERRED}[{i}].preference", item.weight) for i, item in preferred]

    @lazy
    def effective_preferred(self) -> list[Term]:
        """A ResourcePlacement of the type PickAll is stored with its preferences, and nothing ever reads them."""
        return [] if self.namespace and self.policy.type == PICK_ALL else self.preferred

    @lazy
    def expressions(self) -> list[PropertyExpression]:
        return [expression for term in self.required for expression in term.expressions]

    @lazy
    def property_uses(self) -> list[tuple[str, str]]:
        """The name and the path of each expression and sorter that the scheduler reads."""
        preferred = self.effective_preferred
        sorters = [(term.sorter.name, f"{term.path}.propertySorter") for term in preferred if term.sorter]
        return [(expression.name, expression.path) for expression in self.expressions] + sorters

    @lazy
    def label_keys(self) -> set[str]:
        keys = {requirement.key for term in (*self.required, *self.preferred) for requirement in term.requirements}
        return keys.union(constraint.topology_key for constraint in self.constraints)

    @lazy
    def required_parts(self) -> int:
        """How many tests one cluster can meet, which is what filtering costs."""
        selector = self.policy.cluster_affinity.required
        return sum(map(_parts, (selector and selector.cluster_selector_terms) or ()))

    @lazy
    def preferred_parts(self) -> int:
        return sum(_parts(item.preference) for item in self.policy.cluster_affinity.preferred)


def _parts(term: SelectorTerm) -> int:
    """It reads the term as it is written, so that the cost is known before anything is parsed."""
    properties = term.property_selector
    return label_parts(term.label_selector) + len((properties and properties.match_expressions) or ())


def label_parts(selector: LabelSelector | None) -> int:
    """How many tests it takes to match one object. A long list of values counts as several."""
    if selector is None:
        return 1
    values = sum(len(requirement.values) for requirement in selector.match_expressions)
    return 1 + len(selector.match_labels) + len(selector.match_expressions) + values // _VALUES_PER_PART


def _term(written: SelectorTerm, path: str, weight: int = 0) -> Term:
    labels = written.label_selector or LabelSelector()
    properties = (written.property_selector.match_expressions if written.property_selector else None) or ()
    expressions = [
        PropertyExpression(path, i, item.name, item.operator, item.values, _wanted(item))
        for i, item in enumerate(properties)
    ]
    return Term(path, written, labels.requirements, labels.is_valid, expressions, weight)


def _wanted(item: PropertyRequirement) -> int | None:
    return quantity.parse(item.values[0]) if len(item.values) == 1 and item.operator in COMPARISONS else None
