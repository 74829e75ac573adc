"""Rules about claims: objects that a policy does not get or lets go, and what keeps it from acting at all."""

from policies.engine import Problem, Problems, Rules
from policies.engine.text import counted, did_you_mean, printable, quoted
from policies.karmada import kinds, tables
from policies.karmada.forecast import Withheld
from policies.karmada.model.selectors import Match
from policies.karmada.review import PropagationReview
from policies.karmada.rules.fleet import has_fleet
from policies.karmada.settings import PREEMPTION
from policies.karmada.views.policy import SELECTORS

RULES = Rules[PropagationReview](when=has_fleet)
OVERRIDE_RULES = Rules[PropagationReview](when=lambda review: review.spec.dependent_overrides)
PRIORITY_RULES = Rules[PropagationReview](when=lambda review: review.spec.schedule_priority)

_POLICIES = (kinds.POLICY, kinds.CLUSTER_POLICY)
_TAKE_IT_OUT = "take it out of that policy's resourceSelectors"


@RULES.warn("karmada.claimed-elsewhere", needs=_POLICIES)
def claimed_elsewhere(review: PropagationReview) -> Problems:
    """Another policy keeps an object that this one names, or that this one would win by kind, priority or match if
    it were not claimed."""
    by_selector: dict[int, list[Withheld]] = {}
    for each in review.forecast.withheld.values():
        if _is_a_surprise(review, each):
            by_selector.setdefault(each.selector, []).append(each)
    for index, withheld in by_selector.items():
        first = min(withheld, key=lambda each: each.template.id)
        rival = first.rival.policy if first.rival else None
        others = f" (likewise {counted(len(withheld) - 1, 'other object')})" if len(withheld) > 1 else ""
        # Neither priority nor preemption lets a cluster-wide policy beat a namespaced one.
        can_win = bool(review.key[0]) or not (rival and rival.key[0])
        if first.template.claim is None:
            advice = "raise priority, or remove one" if can_win else _TAKE_IT_OUT
            why = "ranks higher" if can_win else "outranks every ClusterPropagationPolicy"
            message = f"{first.template} goes to {rival}, which {why}{others}; {advice}"
        else:
            message = (
                f"{first.template} stays with {rival}, which has claimed it{others}, so this policy does not place "
                f"it; {_TAKE_IT_OUT}{_about_preemption(review) if can_win else ''}"
            )
        yield Problem(f"{SELECTORS}[{index}]", printable(message))


def _is_a_surprise(review: PropagationReview, withheld: Withheld) -> bool:
    rival, request = withheld.rival, review.request
    if rival is None:
        return False
    # Offline, a holder that no longer matches may be edited in this same change, which releases the object.
    # In a live cluster that release would already have happened, so the claim stays.
    is_settled = request.origin == "admission" or request.published
    may_match = withheld.template.labels is None and rival.policy.selectors.by_labels(withheld.template)
    if not (rival.match or may_match or is_settled):
        return False
    return withheld.bid.match == Match.NAME or withheld.bid.strength > rival.strength


def _about_preemption(review: PropagationReview) -> str:
    if review.plane.settings.is_on(PREEMPTION):
        return ", or name it here with preemption: Always and a higher priority"
    return f" (preemption needs the feature gate {PREEMPTION})" if review.spec.preemption == "Always" else ""


@RULES.warn("karmada.released", needs=(*_POLICIES, kinds.BINDING), on=("UPDATE",))
def released_objects(review: PropagationReview) -> Problems:
    """An update releases a running object, and no other policy takes it. It keeps running, but no longer follows its
    manifest."""
    unselected = (template for template in review.released if not review.plane.bids(template))
    # The edits of a dependency still reach the members while it follows a workload.
    orphans = sorted(str(template) for template in unselected if not review.following.clusters(template.id))
    if orphans:
        message = (
            f"no policy selects {review.listed(orphans, 3)} any more, so it keeps running on its clusters while its "
            "edits no longer reach them; select it again, or delete it"
        )
        yield Problem(SELECTORS, printable(message))


@OVERRIDE_RULES.warn("karmada.missing-override", needs=(kinds.OVERRIDE_POLICY, kinds.CLUSTER_OVERRIDE_POLICY))
def missing_overrides(review: PropagationReview) -> Problems:
    """A name in `dependentOverrides` is not that of an override policy, so the policy claims and updates nothing."""
    namespace = review.key[0]
    kind = kinds.OVERRIDE_POLICY if namespace else kinds.CLUSTER_OVERRIDE_POLICY
    missing = [quoted(name) for name in review.plane.missing_overrides(review.claimant)]
    if missing:
        where = f" in {quoted(namespace)}" if namespace else ""
        message = (
            f"there is no {kind.name} {review.listed(missing, 3)}{where}, and only that kind counts here, so the "
            "policy claims and updates nothing; create it, or remove the name"
        )
        yield Problem("spec.dependentOverrides", message)


@PRIORITY_RULES.warn("karmada.missing-priority-class", needs=[kinds.PRIORITY_CLASS])
def missing_priority_class(review: PropagationReview) -> Problems:
    """The PriorityClass in `schedulePriority` does not exist, so since v1.19 no binding is made or updated."""
    priority = review.spec.schedule_priority
    if priority and review.plane.lacks_priority_class(review.claimant):
        name = priority.priority_class_name
        known = (each for _, each in review.state.rows(tables.PRIORITY_CLASSES))
        advice = did_you_mean(name, known) if review.may_quote_clusters else ""
        message = f"there is no PriorityClass {quoted(name)}, so no binding is made or updated{advice or '; create it'}"
        yield Problem("spec.schedulePriority.priorityClassName", message)
