"""Rules about the tier limits of Jobs and PodGroups. Of the last four rules, only the first that applies reports."""

from collections.abc import Iterator

from policies.engine import Problem, Problems, Rules, Unchecked
from policies.engine.budget import OverBudgetError
from policies.engine.text import did_you_mean, quoted
from policies.volcano.hypernode.jobs.explanation import need_of, supply_of
from policies.volcano.hypernode.jobs.model.assessment import Assessment
from policies.volcano.hypernode.jobs.model.limits import TierLimit, is_hard
from policies.volcano.hypernode.jobs.review import GangReview
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.tables import NODES
from policies.volcano.scheduler_file import TOPOLOGY_PLUGIN, TOPOLOGY_SWITCH

RULES = Rules[GangReview](when=lambda review: review.is_judged)

NO_TIER = "the mode is hard but no tier is given, so from Volcano v1.14 the Pods may span the cluster"
UNENFORCED = (
    f"the scheduler's file lacks the plugin {TOPOLOGY_PLUGIN} or turns off its {TOPOLOGY_SWITCH},"
    " so from Volcano v1.14 this limit does not hold; turn the plugin on in that file"
)
# Comparing a word with one tier name.
_STEPS_PER_SUGGESTION = 2_000


@RULES.warn("hypernode.no-tier-limit")
def no_tier_limit(review: GangReview) -> Problems:
    """A Job or PodGroup asks for a hard topology and gives no tier, so from Volcano v1.14 nothing confines it."""
    for field, topology in review.obj.topologies():
        if is_hard(topology) and topology.highest_tier_allowed is None and not topology.highest_tier_name:
            yield Problem(field, f"{NO_TIER}; add highestTierAllowed or highestTierName")


@RULES.warn("hypernode.unknown-tier-name", needs=[HYPERNODE])
def unknown_tier_name(review: GangReview) -> Iterator[Problem | Unchecked]:
    """A Job or PodGroup names a tier that no HyperNode has, and so runs without a tier limit."""
    known = review.state.index(Topology).by_tier_name
    suggestions = known if review.request.may_quote("") else {}
    for field, topology in review.obj.topologies():
        name = topology.highest_tier_name
        if is_hard(topology) and topology.highest_tier_allowed is None and name and name not in known:
            review.request.budget.spend(_STEPS_PER_SUGGESTION * len(suggestions))
            remedy = did_you_mean(name, suggestions) or "; use the tierName of a HyperNode"
            message = f"no HyperNode has the tier name {quoted(name)}, so no tier limit applies{remedy}"
            yield _unless_rebuilt(review, f"{field}.highestTierName", message)


@RULES.warn("hypernode.limit-not-enforced", needs=[HYPERNODE])
def limit_not_enforced(review: GangReview) -> Problems:
    """A job has a tier limit, and the scheduler's file lacks the plugin that enforces it."""
    assessment = review.assessment
    if assessment.limits and assessment.is_unenforced:
        yield Problem(assessment.limits[0].field, UNENFORCED)


@RULES.warn("hypernode.limit-below-tiers", needs=[HYPERNODE])
def limit_below_tiers(review: GangReview) -> Iterator[Problem | Unchecked]:
    """A job's tier limit is below the tier of every HyperNode, so it stays pending."""
    assessment = review.assessment
    for limit in () if assessment.is_unenforced else _below_every_tier(assessment):
        yield _unless_rebuilt(
            review, limit.field, below_tiers_message(limit.tier, min(assessment.domains.names_by_tier))
        )


@RULES.warn("hypernode.limit-without-requests", needs=[HYPERNODE])
def limit_without_requests(review: GangReview) -> Problems:
    """A Job has a tier limit and none of its Pods requests anything. Volcano places such Pods anywhere."""
    assessment = review.assessment
    if _has_sound_limits(assessment) and assessment.requests_nothing:
        message = "no Pod requests any resource, and Volcano places such Pods without regard to this limit"
        yield Problem(assessment.limits[0].field, f"{message}; add requests, unless a LimitRange does")


@RULES.warn("hypernode.no-room", needs=[HYPERNODE, NODE])
def no_room(review: GangReview) -> Iterator[Problem | Unchecked]:
    """No HyperNode within a job's tier limit could hold its gang, even if nothing else ran there."""
    assessment = review.assessment
    if not _has_sound_limits(assessment) or not review.state.rows(NODES):
        return
    # The sub-groups of a PodGroup do not show what they request.
    if (assessment.own_limit is None and not assessment.is_job) or assessment.requests_nothing:
        return
    if assessment.why_untestable:
        return
    if assessment.why_unknown:
        yield Unchecked(assessment.why_unknown)
    elif not assessment.could_fit():
        when = " if it had to start again" if review.obj.is_running else ""
        shortage = _shortage(assessment, review.request.may_quote(""))
        message = f"{shortage}, so it would stay pending{when}; {_advice(review)}"
        yield _unless_rebuilt(review, assessment.limits[0].field, message)


def below_tiers_message(limit: int, lowest: int) -> str:
    return f"no HyperNode is at or below tier {limit}, so the Pods would stay pending; the lowest tier is {lowest}"


def _unless_rebuilt(review: GangReview, field: str, message: str) -> Problem | Unchecked:
    """A problem that rests on the stored HyperNodes, or `Unchecked` if discovery is about to replace them."""
    if review.awaits_discovery:
        return Unchecked("label discovery is about to build another tree; usher plan predicts jobs on that")
    return Problem(field, message)


def _below_every_tier(assessment: Assessment) -> list[TierLimit]:
    lowest = min(assessment.domains.names_by_tier, default=None)
    return [limit for limit in assessment.limits if lowest is not None and limit.tier < lowest]


def _has_sound_limits(assessment: Assessment) -> bool:
    return bool(assessment.limits) and not assessment.is_unenforced and not _below_every_tier(assessment)


def _shortage(assessment: Assessment, may_quote: bool) -> str:
    miss = assessment.nearest_miss()
    if miss is None:
        return "there is no HyperNode"
    best, room = miss
    need, supply = need_of(room, assessment), supply_of(room, assessment, best, may_quote=may_quote)
    if assessment.own_limit is None:
        return f"needs {need} with each partition in one HyperNode; today's Nodes have {supply}"
    noun = assessment.noun(may_quote=may_quote)
    place = f"HyperNode up to tier {assessment.own_limit}" if noun == "HyperNode" else noun
    return f"needs {need} in one {place}; of today's Nodes the best, {best.names[0]}, has {supply}"


def _advice(review: GangReview) -> str:
    try:
        advice = _limits_that_fit(review.assessment)
    except OverBudgetError:
        return "usher explain shows the room in each HyperNode"
    if advice is None:
        return "a higher tier would not help, so ask for less or add Nodes that it can use"
    if review.assessment.is_job and (review.old or review.request.origin == "audit"):
        return f"{advice}; to change a limit, create the Job again"
    return advice


def _limits_that_fit(assessment: Assessment) -> str | None:
    root = assessment.domains.root_tier
    if (tier := assessment.lowest_tier_that_fits()) is not None:
        if tier == root:
            return "only the cluster as a whole could hold it, so ask for less or set mode: soft"
        return f"tier {tier} is the lowest that could hold it"
    if (tier := assessment.lowest_partition_tier_that_fits()) is not None:
        if tier == root:
            return "only the cluster as a whole could hold its partitions, so make them smaller or set their mode: soft"
        return f"tier {tier} is the lowest limit for its partitions that could hold it"
    if (tier := assessment.lowest_partition_tier_that_fits(with_own_limit=True)) is not None:
        if tier == root:
            return "only the cluster as a whole could hold it, so ask for less or set mode: soft in every limit"
        return f"tier {tier} is the lowest that could hold it, as the limit of both the Job and its partitions"
    return None
