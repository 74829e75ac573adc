"""Rules for `spec.placement.spreadConstraints`."""

from policies.engine import Problem, Problems, Rules
from policies.engine.text import counted, quoted
from policies.karmada.review import PropagationReview
from policies.karmada.tables import FLEET
from policies.karmada.views.placement import SPREAD

RULES = Rules[PropagationReview]()

_COUNTED_FIELDS = ("cluster", "region")


@RULES.deny("karmada.spread-constraint", upstream="webhook")
def malformed_constraints(review: PropagationReview) -> Problems:
    """A spread constraint has both a field and a label, a negative group count, or `maxGroups` below `minGroups`."""
    for i, each in enumerate(review.placement.spread_constraints):
        if each.spread_by_field and each.spread_by_label:
            message = "has both spreadByField and spreadByLabel, which Karmada refuses; keep one"
            yield Problem(f"{SPREAD}[{i}]", message, each.spread_by_label)
        if each.min_groups < 0:
            message = "is negative, which Karmada refuses; write 1 or more"
            yield Problem(f"{SPREAD}[{i}].minGroups", message, ("min", each.min_groups))
        if each.max_groups < 0:
            message = "is negative, which Karmada refuses; write minGroups or more"
            yield Problem(f"{SPREAD}[{i}].maxGroups", message, ("max", each.max_groups))
        elif 0 < each.max_groups < each.min_groups:
            message = f"maxGroups {each.max_groups} is below minGroups {each.min_groups}, so nothing fits; raise it"
            yield Problem(f"{SPREAD}[{i}]", message, (each.min_groups, each.max_groups))


@RULES.deny("karmada.spread-fields", upstream="webhook")
def spread_fields(review: PropagationReview) -> Problems:
    """Two spread constraints are on the same field, or there is one on a field and none on `cluster`."""
    seen: set[str] = set()
    for i, each in enumerate(review.placement.spread_constraints):
        if each.field in seen:
            message = f"is one more constraint on {quoted(each.field)}, which Karmada refuses; merge them"
            yield Problem(f"{SPREAD}[{i}]", message, each.field)
        elif each.field:
            seen.add(each.field)
    if seen and "cluster" not in seen:
        message = "spreading by a field also takes a count of clusters; add a constraint with spreadByField: cluster"
        yield Problem(SPREAD, message)


@RULES.deny("karmada.spread-max-groups")
def missing_max_groups(review: PropagationReview) -> Problems:
    """The constraint that the scheduler selects by has no `maxGroups`. It reads that as 0 and never schedules."""
    constraints = review.enforced_spread
    deciding = None
    for i, each in enumerate(constraints):
        if each.max_groups == 0:
            deciding = deciding or ("region" if any(other.field == "region" for other in constraints) else "cluster")
            if each.field == deciding:
                message = (
                    f"the scheduler reads an absent maxGroups as 0, selects no {deciding} and never schedules; "
                    f"set it to {max(each.least, 1)} or more"
                )
                yield Problem(f"{SPREAD}[{i}].maxGroups", message, deciding)


@RULES.deny("karmada.spread-by-label")
def only_labels(review: PropagationReview) -> Problems:
    """All spread constraints are by label, which the default scheduler does not implement: it never schedules."""
    for each in review.enforced_spread:
        if each.field:
            return
    if review.enforced_spread:
        message = "the scheduler cannot spread by label and never schedules; use spreadByField: cluster or region"
        yield Problem(SPREAD, message)


@RULES.warn("karmada.spread-ignored")
def ignored_constraints(review: PropagationReview) -> Problems:
    """The scheduler does not enforce a spread constraint: any under static weights, and those on a zone, a provider
    or a label."""
    constraints = review.enforced_spread
    if not constraints and review.placement.spread_constraints and review.default_scheduler:
        advice = "remove the constraints, and choose the clusters with an affinity"
        if _could_divide_by_room(review):
            advice = "use dynamicWeight or Aggregated"
        yield Problem(SPREAD, f"static or equal weights make the scheduler ignore the group counts; {advice}")
    # A lone constraint is either enforced or denied.
    if len(constraints) > 1 and any(each.field == "cluster" for each in constraints):
        for i, each in enumerate(constraints):
            if each.field in ("zone", "provider", ""):
                message = f"the scheduler does not count groups by {each.field or 'label'}; use region, or an affinity"
                yield Problem(f"{SPREAD}[{i}]", message)


def _could_divide_by_room(review: PropagationReview) -> bool:
    """Dividing by room enforces the constraints and reads the resource models, and either can fail a scheduling."""
    if not (review.state.is_complete(*FLEET) and review.placed and review.forecast.is_complete):
        return False
    return all(each.binding.demand and review.schedules_by_room(each) for each in review.placed)


@RULES.deny("karmada.spread-exceeds-names")
def more_groups_than_names(review: PropagationReview) -> Problems:
    """`minGroups` is above the number of clusters that the affinity names, so no fleet can satisfy it."""
    most = review.placement.most_clusters() if review.enforced_spread else None
    if most is None:
        return
    for i, each in enumerate(review.enforced_spread):
        if each.field in _COUNTED_FIELDS and each.least > most:
            message = (
                f"wants {counted(each.least, each.field)}, but clusterNames allows {counted(most, 'cluster')}, "
                "so scheduling always fails; name more or lower it"
            )
            yield Problem(f"{SPREAD}[{i}].minGroups", message, (each.field, each.least))
