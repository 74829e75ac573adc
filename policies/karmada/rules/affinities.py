"""Rules for cluster affinities, wherever they occur, and for tolerations."""

from typing import Any

from policies.engine import Problem, Problems, Rules
from policies.engine.text import did_you_mean, quoted
from policies.karmada.model.filters import FIELD_KEYS
from policies.karmada.review import PropagationReview, SelectingReview
from policies.karmada.views.cluster import TAINT_EFFECTS
from policies.karmada.views.placement import BY_CAPACITY, PLACEMENT, WEIGHTS
from policies.kube import names

RULES = Rules[PropagationReview]()
# These hold for override policies too.
SHARED_RULES = Rules[SelectingReview[Any]]()
TERM_RULES = Rules[PropagationReview](when=lambda review: review.placement.cluster_affinities)

_TERMS = f"{PLACEMENT}.clusterAffinities"
_TOLERATIONS = f"{PLACEMENT}.clusterTolerations"
_FIELD_OPERATORS = ("In", "NotIn")
_LONGEST_NAME = 32


@TERM_RULES.deny("karmada.affinity-conflict", upstream="webhook")
def affinity_conflict(review: PropagationReview) -> Problems:
    """A placement has both `clusterAffinity` and `clusterAffinities`."""
    if review.placement.cluster_affinity:
        message = "has both clusterAffinity and clusterAffinities, which Karmada refuses; make the first one more term"
        yield Problem(PLACEMENT, message)


@TERM_RULES.deny("karmada.affinity-name", upstream="schema and webhook")
def affinity_names(review: PropagationReview) -> Problems:
    """The name of a term in `clusterAffinities` is not a label key of at most 32 characters, or is used twice."""
    seen: set[str] = set()
    for i, term in enumerate(review.placement.cluster_affinities):
        yield from _name_problems(f"{_TERMS}[{i}]", term.affinity_name, seen)


@TERM_RULES.deny("karmada.overflow", upstream="webhook")
def overflow_groups(review: PropagationReview) -> Problems:
    """Overflow groups come with a strategy that ignores capacity, follow a term that matches every cluster, or have
    an invalid or repeated name."""
    placement = review.placement
    for i, term in enumerate(placement.cluster_affinities):
        if not term.overflow_affinities:
            continue
        path = f"{_TERMS}[{i}].overflowAffinities"
        if placement.strategy not in BY_CAPACITY:
            message = "nothing overflows under a strategy that ignores capacity; use Aggregated or dynamicWeight"
            yield Problem(path, message, ("strategy", None))
        if not term.has_criteria:
            message = "the term matches every cluster, so none is left to overflow to; give it a selector or names"
            yield Problem(path, message, ("criteria", None))
        seen = {term.affinity_name}
        for j, group in enumerate(term.overflow_affinities):
            yield from _name_problems(f"{path}[{j}]", group.affinity_name, seen)


def _name_problems(path: str, name: str, seen: set[str]) -> Problems:
    if len(name) > _LONGEST_NAME or not names.is_qualified_name(name):
        form = f"1 to {_LONGEST_NAME} letters, digits, '-', '_' or '.', starting and ending with a letter or digit"
        message = f"{quoted(name)} is not a valid name, so Karmada refuses the policy; write {form}"
        yield Problem(f"{path}.affinityName", message, name)
    elif name in seen:
        message = f"{quoted(name)} is used twice, and the scheduler records its choice by name; rename one"
        yield Problem(f"{path}.affinityName", message, name)
    seen.add(name)


@SHARED_RULES.deny("karmada.field-selector", upstream="webhook, except in a static weight")
def field_selectors(review: SelectingReview[Any]) -> Problems:
    """A field expression has a key other than `provider`, `region` and `zone`, or an operator other than `In` and
    `NotIn`. In a static weight's `targetCluster` this is a warning."""
    for path, affinity in review.affinities:
        for i, each in enumerate(affinity.field_expressions):
            if each.key not in FIELD_KEYS:
                remedy = did_you_mean(each.key, FIELD_KEYS) or "; use provider, region or zone, or a labelSelector"
                message = f"{quoted(each.key)} is not a field that clusters can be selected by{remedy}"
                yield _field_problem(path, f"[{i}].key", message, each.key)
            if each.operator not in _FIELD_OPERATORS:
                message = f"{quoted(each.operator)} is not an operator that Karmada supports on fields; use In or NotIn"
                yield _field_problem(path, f"[{i}].operator", message, ("operator", each.operator))


def _field_problem(affinity: str, below: str, message: str, value: object) -> Problem:
    path = f"{affinity}.fieldSelector.matchExpressions{below}"
    return Problem(path, message, value, warn_only=affinity.startswith(WEIGHTS))


@SHARED_RULES.deny("karmada.field-values")
def field_values(review: SelectingReview[Any]) -> Problems:
    """A field expression can match no cluster: it has no values, or on `provider` or `region` one that is not a valid
    label value."""
    for path, affinity in review.affinities:
        for i, each in enumerate(affinity.field_expressions):
            if each.key not in FIELD_KEYS or each.operator not in _FIELD_OPERATORS:
                continue
            if not each.values and (each.key, each.operator) != ("zone", "NotIn"):
                message = f"{each.key} {each.operator} has no values, so no cluster matches; list one or remove it"
                yield Problem(f"{path}.fieldSelector.matchExpressions[{i}].values", message)
            for value in () if each.key == "zone" else each.values:
                if not names.is_label_value(value):
                    message = (
                        f"{quoted(value)} is not a valid label value, so no cluster matches; write {names.SEGMENT_FORM}"
                    )
                    yield Problem(f"{path}.fieldSelector.matchExpressions[{i}].values", message, value)


@SHARED_RULES.deny("karmada.all-excluded")
def all_excluded(review: SelectingReview[Any]) -> Problems:
    """Every name in an affinity's `clusterNames` is also in its `exclude`, so it matches no cluster."""
    for path, affinity in review.affinities:
        if affinity.exclude and affinity.cluster_names and not affinity.allowed_names:
            message = "every name in clusterNames is also in exclude, so no cluster matches; take one out of exclude"
            yield Problem(path, message, sorted(set(affinity.cluster_names)))


@RULES.deny("karmada.toleration-operator", upstream="webhook, for Lt and Gt only")
def toleration_operators(review: PropagationReview) -> Problems:
    """A cluster toleration has an operator other than `Equal` and `Exists`, so it tolerates nothing."""
    for i, each in enumerate(review.placement.cluster_tolerations):
        if each.operator not in ("", "Equal", "Exists"):
            message = f"{quoted(each.operator)} tolerates no taint on a cluster; use Equal or Exists"
            yield Problem(f"{_TOLERATIONS}[{i}].operator", message, each.operator)


@RULES.warn("karmada.toleration-effect")
def toleration_effects(review: PropagationReview) -> Problems:
    """A cluster toleration has an effect that no taint on a Cluster can have."""
    for i, each in enumerate(review.placement.cluster_tolerations):
        if each.effect and each.effect not in TAINT_EFFECTS:
            message = f"no taint on a Cluster has the effect {quoted(each.effect)}; use NoSchedule or NoExecute"
            yield Problem(f"{_TOLERATIONS}[{i}].effect", message)
