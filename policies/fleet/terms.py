"""Cluster selector terms with their paths and parsed values, as rules and the forecast share them."""

import operator
from collections.abc import Callable

from msgspec import Struct

from policies.fleet.views import (
    PREFERRED_KEY,
    REQUIRED_KEY,
    ClusterSelector,
    PlacementPolicy,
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


class Expression(Struct, gc=False):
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
    expressions: list[Expression]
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


def required_terms(policy: PlacementPolicy) -> list[Term]:
    return terms_of(policy.cluster_affinity.required, REQUIRED)


def preferred_terms(policy: PlacementPolicy) -> list[Term]:
    preferred = enumerate(policy.cluster_affinity.preferred)
    return [_term(item.preference, f"{PREFERRED}[{i}].preference", item.weight) for i, item in preferred]


def _term(written: SelectorTerm, path: str, weight: int = 0) -> Term:
    labels = written.label_selector or LabelSelector()
    properties = (written.property_selector.match_expressions if written.property_selector else None) or ()
    expressions = [
        Expression(path, i, item.name, item.operator, item.values, _wanted(item)) for i, item in enumerate(properties)
    ]
    return Term(path, written, labels.requirements, labels.is_valid, expressions, weight)


def _wanted(item: PropertyRequirement) -> int | None:
    return quantity.parse(item.values[0]) if len(item.values) == 1 and item.operator in COMPARISONS else None
