"""Warnings about a placement that is well formed and would still not do what it says on today's fleet."""

from collections.abc import Iterator

from policies.engine import Problem, Problems, Rules, Unchecked
from policies.engine.text import counted, did_you_mean, listed, quoted
from policies.fleet import properties
from policies.fleet.contradictions import is_dead
from policies.fleet.forecast import Forecast
from policies.fleet.kinds import MEMBER_CLUSTER
from policies.fleet.members import MEMBERS
from policies.fleet.placement import PlacementReview
from policies.fleet.policy_rules import is_cluster_name
from policies.fleet.reasons import TOO_MUCH_WORK, clipped, describe_failure, why_filtered
from policies.fleet.views import PICK_ALL, PICK_FIXED, PICK_N
from policies.kube import names

RULES = Rules[PlacementReview]()

# Looking for the nearest name takes up to milliseconds.
_MOST_SUGGESTIONS = 5
_MOST_COMPARED_WITHOUT_FLEET = 50


@RULES.warn("fleet.property-unknown", needs=[MEMBER_CLUSTER])
def properties_are_reported(review: PlacementReview) -> Problems:
    """No cluster reports a property that a selector or sorter uses. Where the fleet is unknown or empty: the name is
    close to a well-known one."""
    fleet = review.forecast.fleet
    if not (fleet and review.will_be_scheduled and review.forecast.is_affordable):
        return
    unreported = [(name, path) for name, path in review.property_uses if not any(m.reports(name) for m in fleet)]
    for i, (name, path) in enumerate(use for use in unreported if _is_usable(use[0])):
        meant = None
        if i < _MOST_SUGGESTIONS and not properties.is_well_known(name):
            meant = properties.likely_meant(name, {reported for member in fleet for reported in member.values})
        remedy = f"did you mean {quoted(meant)}?" if meant else "check the name and the clusters' property provider"
        yield Problem(f"{path}.name", f"no cluster reports {quoted(name)}, {_consequence(path)}; {remedy}")


@RULES.warn("fleet.property-unknown")
def properties_are_not_misspelt(review: PlacementReview) -> Problems:
    if not review.will_be_scheduled or (review.forecast.fleet and review.state.is_complete(MEMBER_CLUSTER)):
        return
    unfamiliar = [(name, path) for name, path in review.property_uses if not properties.is_well_known(name)]
    for name, path in unfamiliar[:_MOST_COMPARED_WITHOUT_FLEET]:
        reported = any(member.reports(name) for member in review.forecast.fleet)
        if _is_usable(name) and not reported and (meant := properties.likely_meant(name)):
            message = f"KubeFleet's providers do not report {quoted(name)}, {_consequence(path)}"
            yield Problem(f"{path}.name", f"{message}; did you mean {quoted(meant)}?")


def _is_usable(name: str) -> bool:
    """False for a name that another rule reports."""
    return not (name in properties.TEXT_PROPERTIES or properties.name_fault(name) or properties.breaks_scheduler(name))


def _consequence(path: str) -> str:
    return "so the sorter scores nothing" if path.endswith("propertySorter") else "so the term matches nothing"


@RULES.warn("fleet.property-not-numeric")
def properties_are_numeric(review: PlacementReview) -> Problems:
    """A selector or sorter uses a property that holds text, such as k8s.io/k8s-version. One such value fails the
    scheduling of the placement for all clusters."""
    if not review.will_be_scheduled:
        return
    for name, path in review.property_uses:
        if name in properties.TEXT_PROPERTIES:
            message = f"{quoted(name)} holds text, so scheduling fails once a cluster reports it; use a label instead"
            yield Problem(f"{path}.name", message)
    for failure in review.forecast.failures:
        if failure.unreadable and failure.unreadable not in properties.TEXT_PROPERTIES:
            message = f"{describe_failure(failure)}, so scheduling fails for all clusters; correct it or use a label"
            yield Problem(f"{failure.path}.name", message)


@RULES.warn("fleet.no-match", needs=[MEMBER_CLUSTER])
def some_cluster_passes(review: PlacementReview) -> Iterator[Problem | Unchecked]:
    """No cluster passes the required affinity, the taints and the eligibility tests, so nothing is placed."""
    forecast = review.forecast
    if not forecast.is_affordable:
        yield Unchecked(TOO_MUCH_WORK)
    elif _wants_clusters(review) and forecast.candidates == [] and not _is_hopeless(forecast):
        yield Problem("spec.policy", f"no cluster passes, so nothing is placed; {_nearest_miss(forecast)}")


def _wants_clusters(review: PlacementReview) -> bool:
    policy = review.policy
    wanted = policy.type == PICK_ALL or (policy.type == PICK_N and (policy.number_of_clusters or 0) > 0)
    return wanted and review.will_be_scheduled


def _is_hopeless(forecast: Forecast) -> bool:
    """The terms are denied whatever the fleet, which says more than a count of today's clusters."""
    return bool(forecast.required) and all(map(is_dead, forecast.required))


def _nearest_miss(forecast: Forecast) -> str:
    if not forecast.fleet:
        return "the fleet has no MemberCluster yet"
    member = min(forecast.affinity[0] or forecast.fleet, key=lambda member: member.name)
    example = clipped(f"{member.name}: {why_filtered(forecast, member)}")
    return example if len(forecast.fleet) == 1 else f"{example} (usher explain shows all {len(forecast.fleet)})"


@RULES.warn("fleet.pickn-short", needs=[MEMBER_CLUSTER])
def pickn_gets_its_count(review: PlacementReview) -> Iterator[Problem | Unchecked]:
    """PickN asks for more clusters than pass the filters, or than its DoNotSchedule constraints let it take."""
    forecast, count = review.forecast, review.policy.number_of_clusters or 0
    if forecast.type != PICK_N or not _wants_clusters(review) or forecast.candidates is None:
        return
    possible = len(forecast.candidates)
    cause, remedy = f"{possible} of {len(forecast.fleet)} can be picked", "widen the policy"
    strict = [constraint.topology_key for constraint in forecast.constraints if constraint.is_strict]
    if strict and forecast.ranking is None and not forecast.failures:
        yield Unchecked(TOO_MUCH_WORK)
    elif strict and forecast.ranking and len(forecast.ranking.picked) < min(count, possible):
        possible = len(forecast.ranking.picked)
        cause = f"the spread over {listed([quoted(key) for key in strict], 2)} stops at {possible}"
        remedy = "raise maxSkew"
    if possible < count and not _is_hopeless(forecast):
        message = f"asks for {counted(count, 'cluster')} but {cause}, so Scheduled stays False; lower it or {remedy}"
        yield Problem("spec.policy.numberOfClusters", message)


@RULES.warn("fleet.fixed-unavailable", needs=[MEMBER_CLUSTER])
def named_clusters_are_available(review: PlacementReview) -> Problems:
    """PickFixed names a cluster that does not exist or cannot take work."""
    if review.policy.type != PICK_FIXED or not review.will_be_scheduled:
        return
    members = review.state.rows(MEMBERS)
    named = [name for name in dict.fromkeys(review.policy.cluster_names or ()) if is_cluster_name(name)]
    if missing := [name for name in named if ("", name) not in members]:
        unnamed = {name for _, name in members}.difference(named)
        hint = did_you_mean(missing[0], unnamed, 0.8) if len(missing) == 1 else ""
        message = f"no MemberCluster is named {listed([quoted(name) for name in missing])}, so nothing is placed there"
        yield Problem("spec.policy.clusterNames", message + (hint or "; correct the list, or join what is missing"))
    by_reason: dict[str, list[str]] = {}
    for name in named:
        if (member := members.get(("", name))) and member.ineligible:
            by_reason.setdefault(member.ineligible, []).append(quoted(name))
    for reason, affected in by_reason.items():
        yield Problem("spec.policy.clusterNames", f"nothing is placed on {listed(affected)} for now: {reason}")


@RULES.warn("fleet.topology-key")
def topology_keys_are_label_keys(review: PlacementReview) -> Problems:
    """The key of a spread constraint is on no cluster, or cannot be a label key, so nothing is spread."""
    for i, constraint in enumerate(review.forecast.constraints):
        if not names.is_qualified_name(constraint.topology_key):
            message = f"{quoted(constraint.topology_key)} is no label key, so nothing is spread"
            yield Problem(_topology_key(i), f"{message}; write {names.QUALIFIED_FORM}")


@RULES.warn("fleet.topology-key", needs=[MEMBER_CLUSTER])
def topology_keys_are_in_use(review: PlacementReview) -> Problems:
    fleet = review.forecast.fleet
    if not (fleet and review.will_be_scheduled and review.forecast.is_affordable):
        return
    for i, constraint in enumerate(review.forecast.constraints):
        key = constraint.topology_key
        if not any(key in member.labels for member in fleet) and names.is_qualified_name(key):
            hint = did_you_mean(key, {k for m in fleet for k in m.labels}, 0.8) if i < _MOST_SUGGESTIONS else ""
            message = f"no cluster has the label {quoted(key)}, so nothing is spread"
            yield Problem(_topology_key(i), message + (hint or "; label the clusters, or remove the constraint"))


def _topology_key(index: int) -> str:
    return f"spec.policy.topologySpreadConstraints[{index}].topologyKey"
