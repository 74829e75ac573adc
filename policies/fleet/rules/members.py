"""Rules on MemberCluster."""

from policies.engine import Problem, Problems, Rules
from policies.engine.text import quoted
from policies.fleet.review import MemberReview
from policies.fleet.rules import checks

RULES = Rules[MemberReview]()

_MOST_TAINTS = 100


@RULES.deny("fleet.taint", upstream="webhook")
def taints_are_well_formed(review: MemberReview) -> Problems:
    """A taint of a MemberCluster has a bad key, value or effect or is repeated, or there are more than 100."""
    taints = review.obj.spec.taints
    yield from checks.at_most("spec.taints", taints, _MOST_TAINTS)
    for i, taint in enumerate(taints):
        yield from checks.key_and_value(f"spec.taints[{i}]", taint.key, taint.value, "taint")
        yield from checks.one_of(f"spec.taints[{i}].effect", taint.effect, ("NoSchedule",))
    for i, taint in checks.repeats(taints):
        yield Problem(f"spec.taints[{i}]", f"{quoted(taint)} is listed twice; remove one", taint)
