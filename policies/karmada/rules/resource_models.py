"""Rules for a Cluster's `spec.resourceModels`. Karmada sorts the list first, so messages name grades, not indexes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from policies.engine import Problem, Problems, Rules
from policies.engine.text import listed, quoted
from policies.karmada.model import resources
from policies.karmada.review import ClusterReview
from policies.karmada.rules.cluster import SERVER
from policies.karmada.views.cluster import Model
from policies.kube import quantity
from policies.kube.quantity import QuantityText

RULES = Rules[ClusterReview]()

MODELS = "spec.resourceModels"
_GRADES = range(2**64)
_parts = re.compile(r"[+-]?0*([0-9]*)(\.[0-9]*)?(.*)").match


@RULES.deny("karmada.model-value", upstream=SERVER)
def unreadable_values(review: ClusterReview) -> Problems:
    """A grade is negative, or a bound is not a valid quantity."""
    # Decoding comes before Karmada overwrites the outer bounds, so this rule reads what was written.
    for model in review.obj.spec.resource_models:
        if model.grade not in _GRADES:
            message = f"the grade {quoted(model.grade)} is not an unsigned integer, which Karmada refuses; count from 0"
            yield Problem(MODELS, message, model.grade)
        for each in model.ranges:
            for bound in (each.min, each.max):
                if resources.read(bound) is None:
                    message = f"{_at(model, each.name)}: {quoted(bound)} {quantity.fault(bound)}; correct it"
                    yield Problem(MODELS, message, ("bound", bound))


@RULES.deny("karmada.model-duplicate-grade", upstream=SERVER)
def duplicate_grades(review: ClusterReview) -> Problems:
    """Two resource models have the same grade."""
    for grade, count in Counter(model.grade for model in review.models).items():
        # One finding, but a fault for each entry too many, so that an update cannot add one.
        for _ in range(count - 1):
            message = f"{count} entries have the grade {grade}, which Karmada refuses; renumber them"
            yield Problem(MODELS, message, grade)


@RULES.deny("karmada.model-ranges-differ", upstream=SERVER)
def differing_ranges(review: ClusterReview) -> Problems:
    """Resource models differ in the number, the names or the order of their ranges."""
    for lower, upper in pairwise(review.models):
        if lower.names != upper.names:
            message = (
                f"grade {upper.grade} has {_names(upper)} but grade {lower.grade} has {_names(lower)}; "
                "give every grade the same resources in the same order"
            )
            yield Problem(MODELS, message, (lower.names, upper.names))


@RULES.deny("karmada.model-empty-range", upstream=SERVER)
def empty_ranges(review: ClusterReview) -> Problems:
    """A range's `max` is not above its `min`."""
    for model in review.models:
        for each in model.ranges:
            low, high = resources.read(each.min), resources.read(each.max)
            if low is not None and high is not None and high <= low:
                message = f"max {quoted(each.max)} is not above min {quoted(each.min)}, so it holds no node; raise max"
                yield Problem(MODELS, f"{_at(model, each.name)}: {message}", (str(low), str(high)))


class _Boundary(NamedTuple):
    """Where one grade of a resource ends and the next begins: as written, and in billionths."""

    model: Model
    name: str
    end: str
    start: str
    end_value: int
    start_value: int


def _boundaries(models: list[Model]) -> Iterator[_Boundary]:
    """Those that can be compared. Other rules report the rest."""
    for lower, upper in pairwise(models):
        if lower.grade != upper.grade and lower.names == upper.names:
            for below, above in zip(lower.ranges, upper.ranges, strict=True):
                end, start = resources.read(below.max), resources.read(above.min)
                if end is not None and start is not None:
                    yield _Boundary(upper, above.name, _spelling(below.max), _spelling(above.min), end, start)


@RULES.deny("karmada.model-boundary", upstream=SERVER)
def gaps_and_overlaps(review: ClusterReview) -> Problems:
    """A range does not start where the previous grade's ends, which leaves a gap or an overlap."""
    for each in _boundaries(review.models):
        if each.start_value != each.end_value:
            fault = "leaves a gap after" if each.start_value > each.end_value else "overlaps"
            message = f"min {quoted(each.start)} {fault} the previous max {quoted(each.end)}; make them equal"
            value = (str(each.end_value), str(each.start_value))
            yield Problem(MODELS, f"{_at(each.model, each.name)}: {message}", value)


@RULES.warn("karmada.model-spelling", upstream=f"{SERVER} refuses most")
def fragile_spellings(review: ClusterReview) -> Problems:
    """A boundary is spelled in two ways, or in one such as `1.5Gi`. Karmada compares how its parser holds the two
    values, and may see a gap."""
    for each in _boundaries(review.models):
        if each.start_value != each.end_value:
            continue
        if each.start != each.end:
            message = f"Karmada may take {quoted(each.start)} and {quoted(each.end)} for unequal; spell both alike"
        elif _needs_arbitrary_precision(each.start):
            message = f"Karmada takes {quoted(each.start)} for unequal to itself; use a short whole number, as 1536Mi"
        else:
            continue
        yield Problem(MODELS, f"{_at(each.model, each.name)}: {message}")


def _spelling(bound: QuantityText) -> str:
    """A client sends the bare number 2.0 as 2."""
    return str(int(bound) if isinstance(bound, float) and bound.is_integer() else bound).strip()


def _needs_arbitrary_precision(text: str) -> bool:
    match = _parts(text)
    whole, fraction, suffix = match.groups("") if match else ("", "", "")
    digits = max(len(whole), 1) + len(fraction[1:])
    if suffix in quantity.MOST_DIGITS_BY_BINARY_SUFFIX:
        return bool(fraction) or digits > quantity.MOST_DIGITS_BY_BINARY_SUFFIX[suffix]
    return digits > quantity.MOST_DIGITS


@RULES.deny("karmada.model-no-ranges")
def no_ranges(review: ClusterReview) -> Problems:
    """The resource models have no ranges, which crashes the controller that grades nodes."""
    if review.models and not any(model.ranges for model in review.models):
        message = "no grade has ranges, which crashes the controller that grades nodes; add cpu and memory ranges"
        yield Problem(MODELS, message)


@RULES.deny("karmada.model-duplicate-resource")
def duplicate_resources(review: ClusterReview) -> Problems:
    """A resource has two ranges in one grade, so Karmada grades no node."""
    repeated = {name: None for model in review.models for name, count in Counter(model.names).items() if count > 1}
    for name in repeated:
        yield Problem(MODELS, f"{quoted(name)} has two ranges in one grade, so no node is graded; keep one", name)


@RULES.warn("karmada.model-incomplete")
def incomplete_models(review: ClusterReview) -> Problems:
    """The resource models lack `cpu` or `memory`, or have a single grade, so ordinary workloads find no room."""
    modelled = {name for model in review.models for name in model.names}
    if not modelled:
        return
    lacking = " or ".join(name for name in ("cpu", "memory") if name not in modelled)
    if lacking:
        yield Problem(MODELS, f"there is no range for {lacking}, so a workload that requests it finds no room; add it")
    if len(review.models) == 1:
        yield Problem(MODELS, "a lone grade starts at 0, so a workload with any request finds no room; add grades")


@RULES.warn("karmada.model-unknown-resource")
def unknown_resources(review: ClusterReview) -> Problems:
    """A modelled resource is not one that Karmada counts on nodes, so every node lands in the first grade."""
    for name in dict.fromkeys(name for model in review.models for name in model.names):
        if name != "pods" and not resources.is_counted(name):
            message = (
                f"Karmada counts no {quoted(name)} on nodes, so all land in the first grade and hold nothing; "
                "use cpu, memory, ephemeral-storage or a name with a domain"
            )
            yield Problem(MODELS, message)


def _at(model: Model, name: str) -> str:
    return f"grade {model.grade}, {quoted(name)}"


def _names(model: Model) -> str:
    return listed([quoted(name) for name in model.names], 4) or "no ranges"
