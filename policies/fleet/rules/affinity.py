"""Rules on the terms of a placement, which hold whatever the fleet looks like."""

from itertools import islice

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.fleet.model import properties
from policies.fleet.model.contradictions import is_dead, property_contradictions
from policies.fleet.model.terms import COMPARISONS, PREFERRED, REQUIRED, Term
from policies.fleet.review import PlacementReview
from policies.fleet.rules import checks
from policies.fleet.views import HEAVIEST_WEIGHT, PICK_ALL, PICK_N, SORT_ORDERS
from policies.kube import quantity

RULES = Rules[PlacementReview]()

# Conflicts are pairs, so there can be far more of them than expressions.
_MOST_CONFLICTS = 100
_FAILS = "so scheduling would fail"
_MEANT_OPERATORS = {
    **{operator.lower(): operator for operator in COMPARISONS},
    "gte": "Ge",
    ">=": "Ge",
    "lte": "Le",
    "<=": "Le",
    ">": "Gt",
    "<": "Lt",
    "greaterthan": "Gt",
    "lessthan": "Lt",
    "=": "Eq",
    "==": "Eq",
    "equal": "Eq",
    "equals": "Eq",
    "in": "Eq",
    "!=": "Ne",
    "neq": "Ne",
    "notin": "Ne",
}


@RULES.deny("fleet.label-selector", upstream=checks.PLACEMENT_WEBHOOK)
def label_selectors_parse(review: PlacementReview) -> Problems:
    """A label selector in a term, a preference, a resource selector or an override does not parse, or stands beside
    a resource's name."""
    yield from checks.label_selectors((*review.parsed.required, *review.parsed.effective_preferred), _FAILS)
    for i, selector in enumerate(review.obj.spec.resource_selectors):
        if selector.label_selector:
            path = f"spec.resourceSelectors[{i}].labelSelector"
            yield from selector.label_selector.problems(path, "so no resource would be placed")
            if selector.name:
                message = f"KubeFleet selects by name or by labels, not both; remove this or {quoted(selector.name)}"
                yield Problem(path, message, "beside a name")


@RULES.deny("fleet.pickall-preference", upstream=checks.PLACEMENT_WEBHOOK)
def pickall_has_no_preferences(review: PlacementReview) -> Problems:
    """A PickAll placement has preferences, which only PickN reads. For a ResourcePlacement it is a warning."""
    if review.parsed.preferred and review.policy.type == PICK_ALL:
        message = f"PickAll ranks no clusters, so preferences do nothing; remove them, or {review.switch_to(PICK_N)}"
        yield Problem(PREFERRED, message, warn_only=review.is_namespaced)


@RULES.deny("fleet.term-shape", upstream=checks.PLACEMENT_WEBHOOK)
def required_terms_only_select(review: PlacementReview) -> Problems:
    """A required term has a sorter, a preference has a property selector, or a list, weight or sort order in the
    affinity is outside what the schema allows. For a ResourcePlacement the first two are warnings."""
    yield from checks.term_list(REQUIRED, review.policy.cluster_affinity.required)
    for term in review.parsed.required:
        if term.sorter:
            message = "a required term ignores its sorter; move the sorter to a preference"
            yield Problem(
                f"{term.path}.propertySorter", message, ("sorter", term.sorter.name), warn_only=review.is_namespaced
            )
        if term.written.property_selector and term.written.property_selector.match_expressions is None:
            message = "is missing, so the selector is refused; list the expressions under it"
            yield Problem(f"{term.path}.propertySelector.matchExpressions", message, "matchExpressions")


@RULES.deny("fleet.term-shape", upstream=checks.PLACEMENT_WEBHOOK)
def preferences_only_score(review: PlacementReview) -> Problems:
    for i, term in enumerate(review.parsed.preferred):
        if term.written.property_selector:
            message = "a preference ignores its property selector; move it to a required term, or use a propertySorter"
            yield from checks.misplaced(
                f"{term.path}.propertySelector", message, term.property_names, review.is_namespaced
            )
        if abs(term.weight) > HEAVIEST_WEIGHT:
            message = f"{quoted(term.weight)} is out of range; write -{HEAVIEST_WEIGHT} to {HEAVIEST_WEIGHT}"
            yield Problem(f"{PREFERRED}[{i}].weight", message, ("weight", str(term.weight)))
        if term.sorter:
            yield from checks.one_of(f"{term.path}.propertySorter.sortOrder", term.sorter.sort_order, SORT_ORDERS)


@RULES.deny("fleet.property-name", upstream=checks.PLACEMENT_WEBHOOK)
def property_names_are_well_formed(review: PlacementReview) -> Problems:
    """The property name in a selector or sorter is malformed, or names an unknown type of capacity."""
    for name, path in review.parsed.property_uses:
        remedy = properties.name_fault(name)
        if remedy:
            yield Problem(f"{path}.name", f"{quoted(name)} is not a valid property name; {remedy}", name)


@RULES.deny("fleet.resource-name-hyphen")
def resources_have_no_hyphen(review: PlacementReview) -> Problems:
    """A resource property names a resource with a hyphen, such as ephemeral-storage. KubeFleet admits it, and its
    scheduler then fails on it."""
    for name, path in review.parsed.property_uses:
        if properties.breaks_scheduler(name) and not properties.name_fault(name):
            resource = quoted(name.removeprefix(properties.RESOURCE_PREFIX).partition("-")[2])
            message = f"the scheduler cannot read a resource with '-' like {resource}, {_FAILS}; use a label instead"
            yield Problem(f"{path}.name", message, name)


@RULES.deny("fleet.property-operator", upstream=checks.NEWER_PLACEMENT_WEBHOOK)
def operators_are_known(review: PlacementReview) -> Problems:
    """The operator of a property expression is not one of Gt, Ge, Eq, Ne, Lt and Le."""
    for expression in review.parsed.expressions:
        if expression.operator not in COMPARISONS:
            remedy = _MEANT_OPERATORS.get(expression.operator.lower()) or f"one of {', '.join(COMPARISONS)}"
            message = f"{quoted(expression.operator)} is not a property operator, {_FAILS}; write {remedy}"
            yield Problem(f"{expression.path}.operator", message, expression.operator)


@RULES.deny("fleet.property-value-count", upstream=f"schema for several values; for none, {checks.PLACEMENT_WEBHOOK}")
def expressions_have_one_value(review: PlacementReview) -> Problems:
    """A property expression does not have exactly one value."""
    for expression in review.parsed.expressions:
        if len(expression.values) != 1:
            remedy = "write a range as two expressions, alternatives as two terms" if expression.values else "add it"
            message = f"has {len(expression.values)} values and needs exactly one, {_FAILS}; {remedy}"
            # Each surplus value is one fault, whatever it is: an update may mend or drop a value, but not add one.
            faults = ["surplus"] * (len(expression.values) - 1)
            yield from checks.misplaced(f"{expression.path}.values", message, faults)


@RULES.deny("fleet.property-value", upstream=checks.PLACEMENT_WEBHOOK)
def values_are_quantities(review: PlacementReview) -> Problems:
    """The value of a property expression is not a valid Kubernetes quantity."""
    for expression in review.parsed.expressions:
        for i, value in enumerate(expression.values if expression.wanted is None else ()):
            if quantity.parse(value) is None:
                message = f"{quoted(value)} {quantity.fault(value)}, {_FAILS}"
                yield Problem(f"{expression.path}.values[{i}]", message, value)


@RULES.warn("fleet.value-without-number")
def values_have_a_number(review: PlacementReview) -> Problems:
    """A value such as Gi has no number, so it is read as 0."""
    for expression in review.parsed.expressions:
        if expression.wanted == 0 and not quantity.has_number(expression.values[0]):
            message = f"{quoted(expression.values[0])} has no number, so it is read as 0; write the amount, as in 8Gi"
            yield Problem(f"{expression.path}.values[0]", message)


@RULES.deny("fleet.property-contradiction", upstream=checks.NEWER_PLACEMENT_WEBHOOK)
def expressions_are_consistent(review: PlacementReview) -> Problems:
    """Two expressions of one term exclude each other, such as Gt 10 and Lt 5 on the same property. For a
    ResourcePlacement that has another usable term it is a warning."""
    conflicts = ((term, conflict) for term in review.parsed.required for conflict in property_contradictions(term))
    reported = list(islice(conflicts, _MOST_CONFLICTS))
    still_works = bool(reported) and review.is_namespaced and not _none_can_match(review.parsed.required)
    for term, conflict in reported:
        yield checks.conflict_problem(term, conflict, "so the term never matches", warn_only=still_works)


@RULES.deny("fleet.dead-term")
def terms_can_match(review: PlacementReview) -> Problems:
    """A term can match no cluster: its labels contradict each other, or Ne removes the only value in range. It is
    denied if every required term is dead or malformed, and is a warning otherwise."""
    required = review.parsed.required
    problems = list(checks.dead_terms(required, "so the term never matches"))
    if problems and _none_can_match(required):
        problems = list(checks.dead_terms(required, "so no cluster can ever match", warn_only=False))
    yield from problems
    yield from checks.dead_terms(review.parsed.effective_preferred, "so the preference never scores")


def _none_can_match(terms: list[Term]) -> bool:
    return all(is_dead(term) or _is_malformed(term) for term in terms)


def _is_malformed(term: Term) -> bool:
    """Such a term matches no cluster either, so removing it takes nothing away."""
    return not term.labels_parse or any(
        each.wanted is None or properties.name_fault(each.name) or properties.breaks_scheduler(each.name)
        for each in term.expressions
    )
