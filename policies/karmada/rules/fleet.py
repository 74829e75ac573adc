"""Rules that hold a policy against today's fleet. They only warn, because clusters join, leave and change."""

from collections.abc import Iterator
from typing import Any

from policies.engine import Problem, Problems, Rules, Unchecked
from policies.engine.text import counted, did_you_mean, listed, quoted
from policies.karmada.forecast import ObjectForecast
from policies.karmada.kinds import CLUSTER, Api
from policies.karmada.model import filters
from policies.karmada.model.scheduler import NoCluster
from policies.karmada.model.spread import SpreadUnmet
from policies.karmada.review import PropagationReview, SelectingReview
from policies.karmada.tables import FLEET
from policies.karmada.views.placement import PLACEMENT, SPREAD, WEIGHTS, Affinity
from policies.karmada.views.policy import SELECTORS
from policies.kube.deployments import DEPLOYMENT


def has_fleet(review: SelectingReview[Any]) -> bool:
    return review.has_fleet


SHARED_RULES = Rules[SelectingReview[Any]](when=has_fleet)
RULES = Rules[PropagationReview](when=has_fleet)

# Only this many kinds are reported as having no cluster, since the rest most likely have the same cause.
_MOST_KINDS = 3
# Steps to compare a misspelt name with one cluster's.
_SPELLING_COST = 600
# Names in one fleet resemble each other, so only a very close one is a likely meaning.
_CLOSE_ENOUGH = 0.75


@SHARED_RULES.warn("karmada.unknown-cluster", needs=[CLUSTER])
def unknown_clusters(review: SelectingReview[Any]) -> Problems:
    """A name in `clusterNames` is not the name of a known Cluster."""
    reported: set[str] = set()
    for path, affinity in review.affinities if review.members else ():
        unknown = {name: None for name in affinity.cluster_names if ("", name) not in review.members}
        # Static weights repeat the names of the affinity, and once is enough.
        if not unknown or (path.startswith(WEIGHTS) and reported.issuperset(unknown)):
            continue
        advice = "" if reported else _nearest_cluster(review, next(iter(unknown)))
        reported.update(unknown)
        names = listed([quoted(name) for name in unknown], 3)
        message = f"no Cluster is named {names}, so it has no effect until one joins{advice or '; check the name'}"
        yield Problem(f"{path}.clusterNames", message)


def _nearest_cluster(review: SelectingReview[Any], name: str) -> str:
    budget, cost = review.request.budget, _SPELLING_COST * len(review.members)
    if not budget.affords(4 * cost):
        return ""
    budget.spend(cost)
    return did_you_mean(name, (known for _, known in review.members), _CLOSE_ENOUGH)


@RULES.warn("karmada.no-deployment", needs=[CLUSTER, DEPLOYMENT])
def unmatched_selectors(review: PropagationReview) -> Problems:
    """A resource selector for Deployments matches none."""
    for i, wanted in review.forecast.unmatched.items() if review.members else ():
        if wanted.api == (DEPLOYMENT.api_version(), DEPLOYMENT.name):
            named = f" named {quoted(wanted.id.name)}" if wanted.id.name else ""
            within = f" in {quoted(wanted.id.namespace)}" if wanted.id.namespace else ""
            message = f"matches no Deployment{named}{within}, so it does nothing until one is created; check it"
            yield Problem(f"{SELECTORS}[{i}]", message)


@RULES.warn("karmada.no-cluster", needs=FLEET)
def no_cluster(review: PropagationReview) -> Iterator[Problem | Unchecked]:
    """No cluster passes the scheduler's filters under any term, so nothing is propagated."""
    reported: set[Api] = set()
    for forecast in review.placed:
        api = forecast.template.api
        unplaced = all(isinstance(each.failure, NoCluster) for each in forecast.attempts)
        if not unplaced or api in reported or len(reported) >= _MOST_KINDS:
            continue
        reported.add(api)
        if any(_can_match(each.term) for each in forecast.attempts):
            stays = forecast.binding.held and not forecast.is_rescheduled
            result = f"the next scheduling removes {forecast.template}" if stays else f"no {quoted(api[1])} is placed"
            message = (
                f"no cluster passes the filters, so {result} ({_example(forecast, review.may_quote_clusters)}); "
                "usher explain gives each cluster's reason"
            )
            yield Problem(PLACEMENT, message)
    yield from review.gaps()


def _can_match(affinity: Affinity) -> bool:
    """False for an affinity that other rules deny, where a warning would add nothing."""
    return filters.parses(affinity) and bool(affinity.allowed_names or not affinity.cluster_names)


def _example(forecast: ObjectForecast, may_quote: bool) -> str:
    """Why one cluster fails: if possible, one that the affinity asks for."""
    scheduler, term = forecast.scheduler, forecast.attempt.term
    matched = scheduler.matching(term)
    member = (matched or scheduler.fleet.in_order())[0]
    reason = scheduler.refusals(term, forecast.binding, [member])[member.name]
    if may_quote:
        return f"{member.name}: {reason.full}"
    # Naming the cluster would confirm a guess at its labels. A binding's status gives the reason without the name too.
    return f"a cluster that matches the affinity {reason.redacted}" if matched else "no cluster matches the affinity"


@RULES.warn("karmada.too-few-groups", needs=FLEET)
def too_few_groups(review: PropagationReview) -> Problems:
    """Fewer clusters or regions pass the filters than a spread constraint's `minGroups`, so scheduling fails."""
    failures = (attempt.failure for forecast in review.placed if forecast.fails for attempt in forecast.attempts)
    unmet = next((each for each in failures if isinstance(each, SpreadUnmet) and each.constraint), None)
    if unmet is None or unmet.constraint is None:
        return
    least, placement = unmet.constraint.least, review.claimant.spec.placement
    # Where the names alone rule it out, the policy is denied for that.
    most = placement.most_clusters()
    if most is None or most >= least:
        reason = unmet.reason.text(review.may_quote_clusters)
        message = f"is {least}, but {reason}, so scheduling fails; lower it or allow more"
        yield Problem(f"{SPREAD}[{placement.spread_constraints.index(unmet.constraint)}].minGroups", message)


@RULES.warn("karmada.weights-match-nothing", needs=FLEET)
def weights_match_nothing(review: PropagationReview) -> Problems:
    """No entry of `staticWeightList` matches a cluster that passes the filters, so all weigh the same."""
    if review.placement.strategy != "Static" or not review.placement.static_weights:
        return
    for forecast in review.placed:
        eligible = sorted(forecast.attempt.available)
        if eligible and not forecast.scheduler.weighs_any(forecast.attempt):
            message = (
                f"no entry matches any of the {counted(len(eligible), 'eligible cluster')} "
                f"({review.listed(eligible, 3)}), so all weigh the same; correct targetCluster"
            )
            yield Problem(WEIGHTS, message)
            return
