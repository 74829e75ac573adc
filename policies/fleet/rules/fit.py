"""Warnings about a placement that is well formed and would still not do what it says on today's fleet."""

from policies.engine import Problem, Problems, Rules
from policies.engine.text import counted, listed, quoted
from policies.fleet.kinds import MEMBER_CLUSTER
from policies.fleet.model import properties
from policies.fleet.model.contradictions import is_dead
from policies.fleet.model.filters import clipped
from policies.fleet.review import PlacementReview
from policies.fleet.rules import checks
from policies.fleet.rules.policy import is_cluster_name
from policies.fleet.views import PICK_ALL, PICK_FIXED, PICK_N
from policies.kube import names

RULES = Rules[PlacementReview](when=lambda review: review.will_be_scheduled)

# Looking for the nearest name takes up to milliseconds.
_MOST_SUGGESTIONS = 5
_MOST_COMPARED_WITHOUT_FLEET = 50
_STEPS_PER_LOOKUP = 4


@RULES.warn("fleet.property-unknown", needs=[MEMBER_CLUSTER])
def properties_are_reported(review: PlacementReview) -> Problems:
    """No cluster reports a property that a selector or sorter uses. Where the fleet is unknown or empty: the name is
    close to a well-known one."""
    if not (review.parsed.property_uses and review.hub.fleet):
        return
    unreported = [(name, path) for name, path in review.parsed.property_uses if not _is_reported(review, name)]
    for i, (name, path) in enumerate(use for use in unreported if _is_usable(use[0])):
        meant = None
        if i < _MOST_SUGGESTIONS and not properties.is_well_known(name):
            visible = review.hub.fleet.members if review.may_quote_clusters else ()
            meant = properties.likely_meant(name, {reported for member in visible for reported in member.values})
        remedy = f"did you mean {quoted(meant)}?" if meant else "check the name and the clusters' property provider"
        yield Problem(f"{path}.name", f"no cluster reports {quoted(name)}, {_consequence(path)}; {remedy}")


@RULES.warn("fleet.property-unknown")
def properties_are_not_misspelt(review: PlacementReview) -> Problems:
    unfamiliar = [(name, path) for name, path in review.parsed.property_uses if not properties.is_well_known(name)]
    if not unfamiliar or (review.hub.fleet and review.state.is_complete(MEMBER_CLUSTER)):
        return
    for name, path in unfamiliar[:_MOST_COMPARED_WITHOUT_FLEET]:
        meant = properties.likely_meant(name) if _is_usable(name) and not _is_reported(review, name) else None
        if meant:
            message = f"KubeFleet's providers do not report {quoted(name)}, {_consequence(path)}"
            yield Problem(f"{path}.name", f"{message}; did you mean {quoted(meant)}?")


def _is_reported(review: PlacementReview, name: str) -> bool:
    members = review.hub.fleet.members
    review.request.budget.spend(_STEPS_PER_LOOKUP * len(members))
    return any(member.reports(name) for member in members)


def _is_usable(name: str) -> bool:
    """False for a name that another rule reports."""
    return not (name in properties.TEXT_PROPERTIES or properties.name_fault(name) or properties.breaks_scheduler(name))


def _consequence(path: str) -> str:
    return "so the sorter scores nothing" if path.endswith("propertySorter") else "so the term matches nothing"


@RULES.warn("fleet.property-not-numeric")
def properties_are_numeric(review: PlacementReview) -> Problems:
    """A selector or sorter uses a property that holds text, such as k8s.io/k8s-version. One such value fails the
    scheduling of the placement for all clusters."""
    for name, path in review.parsed.property_uses:
        if name in properties.TEXT_PROPERTIES:
            message = f"{quoted(name)} holds text, so scheduling fails once a cluster reports it; use a label instead"
            yield Problem(f"{path}.name", message)
    for failure in review.scheduler.failures if review.parsed.property_uses else ():
        if failure.property_name and failure.property_name not in properties.TEXT_PROPERTIES:
            cause = failure.reason.text(review.may_quote_clusters)
            yield Problem(
                f"{failure.path}.name", f"{cause}, so scheduling fails for all clusters; correct it or use a label"
            )


@RULES.warn("fleet.no-match", needs=[MEMBER_CLUSTER])
def some_cluster_passes(review: PlacementReview) -> Problems:
    """No cluster passes the required affinity, the taints and the eligibility tests. Nothing is placed, or what is
    placed goes with the next policy edit."""
    if not _wants_clusters(review) or review.scheduler.candidates != [] or _is_hopeless(review):
        return
    consequence = "nothing is placed"
    if review.kept:
        consequence = f"the next policy edit takes it off {review.listed(sorted(review.kept))}"
    yield Problem("spec.policy", f"no cluster passes, so {consequence}; {_nearest_miss(review)}")


def _wants_clusters(review: PlacementReview) -> bool:
    policy = review.policy
    return policy.type == PICK_ALL or (policy.type == PICK_N and (policy.number_of_clusters or 0) > 0)


def _is_hopeless(review: PlacementReview) -> bool:
    """The terms are denied whatever the fleet, which says more than a count of today's clusters."""
    return bool(review.parsed.required) and all(map(is_dead, review.parsed.required))


def _nearest_miss(review: PlacementReview) -> str:
    scheduler, fleet = review.scheduler, review.hub.fleet
    if not fleet:
        return "the fleet has no MemberCluster yet"
    if not review.may_quote_clusters:
        # Even naming the cluster that comes nearest would confirm a guess at its labels.
        return "check the affinity and the tolerations, or ask someone who may read MemberClusters to run usher explain"
    member = min(scheduler.affinity[0] or fleet.members, key=lambda member: member.name)
    reason = scheduler.why_not(member)
    example = clipped(f"{member.name}: {reason.full if reason else ''}")
    return example if len(fleet) == 1 else f"{example} (usher explain shows all {len(fleet)})"


@RULES.warn("fleet.pickn-short", needs=[MEMBER_CLUSTER])
def pickn_gets_its_count(review: PlacementReview) -> Problems:
    """Some clusters pass, but PickN asks for more than that, or than its DoNotSchedule constraints let it take."""
    scheduler, count = review.scheduler, review.policy.number_of_clusters or 0
    # If no cluster passes, fleet.no-match says so.
    if review.policy.type != PICK_N or count <= 0 or not scheduler.candidates:
        return
    strict = [constraint.topology_key for constraint in review.parsed.constraints if constraint.is_strict]
    if len(scheduler.candidates) >= count and not strict:
        return
    kept = scheduler.fleet.staying & review.kept.keys()
    possible = len(kept.union(member.name for member in scheduler.candidates))
    cause, remedy = f"{possible} of {len(scheduler.fleet)} can be picked", "widen the policy"
    if strict:
        schedule = scheduler.run(review.recorded_picks, new_policy=review.has_new_policy)
        if not schedule.obstacle and len(schedule.picks) < min(count, possible):
            possible = len(schedule.picks)
            cause = f"the spread over {listed([quoted(key) for key in strict], 2)} stops at {possible}"
            remedy = "raise maxSkew"
    if possible < count:
        message = f"asks for {counted(count, 'cluster')} but {cause}, so Scheduled stays False; lower it or {remedy}"
        yield Problem("spec.policy.numberOfClusters", message)


@RULES.warn("fleet.fixed-unavailable", needs=[MEMBER_CLUSTER])
def named_clusters_are_available(review: PlacementReview) -> Problems:
    """PickFixed names a cluster that does not exist or cannot take work."""
    if review.policy.type != PICK_FIXED:
        return
    fleet, field = review.hub.fleet, "spec.policy.clusterNames"
    named = [name for name in dict.fromkeys(review.policy.cluster_names or ()) if is_cluster_name(name)]
    missing = [name for name in named if name not in fleet.by_name]
    if missing:
        unnamed = fleet.by_name.keys() - named if len(missing) == 1 else set()
        hint = checks.suggestion(missing[0], unnamed, review.request.budget, 0.8)
        message = f"no MemberCluster is named {listed([quoted(name) for name in missing])}, so nothing is placed there"
        yield Problem(field, message + (hint or "; correct the list, or join what is missing"))
    by_reason: dict[str, list[str]] = {}
    for member in review.scheduler.named:
        reason = fleet.why_ineligible(member)
        if reason:
            by_reason.setdefault(reason if review.may_quote_clusters else "it is not eligible", []).append(member.name)
    for reason, affected in by_reason.items():
        shown = listed([quoted(name) for name in affected])
        if review.kept.keys() >= set(affected):
            yield Problem(field, f"the next policy edit takes it off {shown}: {reason}")
        else:
            yield Problem(field, f"nothing is placed on {shown} for now: {reason}")


@RULES.warn("fleet.topology-key")
def topology_keys_are_label_keys(review: PlacementReview) -> Problems:
    """The key of a spread constraint is on no cluster, or cannot be a label key, so nothing is spread."""
    for i, constraint in enumerate(review.parsed.constraints):
        if not names.is_qualified_name(constraint.topology_key):
            message = f"{quoted(constraint.topology_key)} is not a valid label key, so nothing is spread"
            yield Problem(_topology_key(i), f"{message}; write {names.QUALIFIED_FORM}")


@RULES.warn("fleet.topology-key", needs=[MEMBER_CLUSTER])
def topology_keys_are_in_use(review: PlacementReview) -> Problems:
    for i, constraint in enumerate(review.parsed.constraints):
        key, members, budget = constraint.topology_key, review.hub.fleet.members, review.request.budget
        budget.spend(_STEPS_PER_LOOKUP * len(members))
        if members and names.is_qualified_name(key) and not any(key in member.labels for member in members):
            visible = members if review.may_quote_clusters and i < _MOST_SUGGESTIONS else ()
            hint = checks.suggestion(key, {label for member in visible for label in member.labels}, budget, 0.8)
            message = f"no cluster has the label {quoted(key)}, so nothing is spread"
            yield Problem(_topology_key(i), message + (hint or "; label the clusters, or remove the constraint"))


def _topology_key(index: int) -> str:
    return f"spec.policy.topologySpreadConstraints[{index}].topologyKey"
