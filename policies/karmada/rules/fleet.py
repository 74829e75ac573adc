"""Rules that hold a policy against today's fleet. They only warn: clusters join, and room comes and goes."""

from collections.abc import Iterator

from policies.engine import Problem, Problems, Rules, Unchecked
from policies.engine.text import counted, listed, quoted
from policies.karmada import estimator, filters
from policies.karmada.kinds import CLUSTER, Api
from policies.karmada.placement import BY_CAPACITY, PLACEMENT, SPREAD, WEIGHTS, Affinity
from policies.karmada.policy import SELECTORS
from policies.karmada.prediction import Prediction
from policies.karmada.review import FLEET, PolicyReview
from policies.karmada.scheduler import NoCluster, NoRoom
from policies.karmada.spread import Unmet
from policies.karmada.workloads import is_reserved
from policies.kube.deployments import DEPLOYMENT

# Without complete state they run all the same, so that the engine lists them as not checked.
RULES = Rules[PolicyReview](when=lambda review: review.members or not review.state.complete.issuperset(FLEET))

Findings = Iterator[Problem | Unchecked]

# More kinds without a cluster have most likely the same cause.
_MOST_KINDS = 3


@RULES.warn("karmada.unknown-cluster", needs=[CLUSTER])
def unknown_clusters(review: PolicyReview) -> Problems:
    """A name in `clusterNames` is no known Cluster."""
    if not review.members:
        return
    reported: set[str] = set()
    for path, affinity in review.affinities:
        unknown = {quoted(name): None for name in affinity.cluster_names if ("", name) not in review.members}
        # Static weights repeat the names of the affinity, and once is enough.
        if unknown and not (path.endswith(".targetCluster") and reported.issuperset(unknown)):
            reported.update(unknown)
            message = f"no Cluster is named {listed(unknown, 3)}, so nothing goes there until it joins; check the name"
            yield Problem(f"{path}.clusterNames", message)


@RULES.warn("karmada.no-deployment", needs=[CLUSTER, DEPLOYMENT])
def unmatched_selectors(review: PolicyReview) -> Problems:
    """A resource selector for Deployments matches none."""
    if not review.members:
        return
    for i in review.forecast.selected.unmatched:
        selector = review.spec.resource_selectors[i]
        namespace = selector.namespace or review.request.namespace
        if is_reserved(namespace):
            message = f"Karmada propagates nothing from the namespace {quoted(namespace)}; move the Deployment"
        else:
            named = f" named {quoted(selector.name)}" if selector.name else ""
            within = f" in {quoted(namespace)}" if namespace else ""
            message = f"matches no Deployment{named}{within}, so it does nothing until one is created; check it"
        yield Problem(f"{SELECTORS}[{i}]", message)


@RULES.warn("karmada.no-cluster", needs=FLEET)
def no_cluster(review: PolicyReview) -> Findings:
    """No cluster passes the scheduler's filters under any term, so nothing is propagated."""
    reported: set[Api] = set()
    for prediction in review.judged.predictions:
        api = prediction.workload.api
        unplaced = all(isinstance(each.failure, NoCluster) for each in prediction.attempts)
        if unplaced and api not in reported and len(reported) < _MOST_KINDS:
            reported.add(api)
            if any(_can_match(each.term) for each in prediction.attempts):
                message = f"no cluster passes the filters, so no {quoted(api[1])} is placed ({_example(prediction)})"
                yield Problem(PLACEMENT, f"{message}; usher explain gives each cluster's reason")
    yield from review.judged.gaps


def _can_match(affinity: Affinity) -> bool:
    """False for an affinity that other rules deny, where a warning would add nothing."""
    return filters.parses(affinity) and bool(affinity.allowed_names or not affinity.cluster_names)


def _example(prediction: Prediction) -> str:
    """Why one cluster fails: if possible, one that the affinity asks for."""
    attempt, members = prediction.attempt, prediction.scheduler.members
    member = members["", min(attempt.tiers)] if attempt.tiers else members[min(members)]
    reasons = prediction.scheduler.refusals(attempt.term, prediction.workload, prediction.binding, [member])
    return f"{member.name}: {reasons[member.name]}"


@RULES.warn("karmada.too-few-groups", needs=FLEET)
def too_few_groups(review: PolicyReview) -> Problems:
    """Fewer clusters or regions pass the filters than a spread constraint's `minGroups`, so scheduling fails."""
    placement = review.placement
    for prediction in review.judged.predictions:
        failures = (each.failure for each in prediction.attempts) if prediction.fails else ()
        unmet = next((each for each in failures if isinstance(each, Unmet)), None)
        if unmet and unmet.constraint:
            # Where the names alone rule it out, the policy is denied for that.
            most = placement.most_clusters()
            if most is None or most >= unmet.constraint.least:
                message = (
                    f"is {unmet.constraint.least}, but {unmet.reason}, so scheduling fails; lower it or allow more"
                )
                yield Problem(f"{SPREAD}[{placement.spread_constraints.index(unmet.constraint)}].minGroups", message)
            return


@RULES.warn("karmada.no-room", needs=FLEET)
def no_room(review: PolicyReview) -> Findings:
    """The selected clusters together have room for fewer replicas than a Deployment has, so scheduling fails.
    Replicas that it already holds count as room."""
    for prediction in review.judged.predictions:
        short = [each.failure for each in prediction.attempts if isinstance(each.failure, NoRoom)]
        if prediction.fails and short:
            best = max(short, key=lambda failure: failure.room)
            message = (
                f"{best.reason} of {prediction.workload}, so scheduling fails; allow more clusters or ask for less"
            )
            yield Problem(PLACEMENT, message)
    yield from review.judged.gaps


@RULES.warn("karmada.share-exceeds-room", needs=FLEET)
def share_exceeds_room(review: PolicyReview) -> Findings:
    """Under `Duplicated` or static weights, which ignore capacity, a cluster gets more replicas than it has room
    for."""
    for prediction in review.judged.predictions:
        if review.placement.strategy not in BY_CAPACITY and (overfull := _overfull(prediction)):
            shares = [f"{name} gets {share} with room for {prediction.available(name)}" for name, share in overfull]
            message = (
                f"pods of {prediction.workload} may stay pending: {listed(shares, 2)}; use dynamicWeight or add room"
            )
            yield Problem(PLACEMENT, message)
    yield from review.judged.gaps


def _overfull(prediction: Prediction) -> list[tuple[str, int]]:
    """Clusters with their shares, if there are such clusters however the open choices fall."""
    replicas = prediction.workload.replicas
    if not replicas or prediction.fails or replicas <= min(prediction.attempt.estimates.values()):
        return []
    assignments = prediction.outcome.assignments
    if not assignments and prediction.scheduler.placement.strategy == "Duplicated":
        assignments = tuple({name: replicas} for name in prediction.targets)
    overfull = [[entry for entry in each.items() if entry[1] > prediction.available(entry[0])] for each in assignments]
    return overfull[0] if overfull and all(overfull) else []


@RULES.warn("karmada.unmodelled-resource", needs=FLEET)
def unmodelled_resources(review: PolicyReview) -> Findings:
    """A Deployment requests a resource that a cluster's models lack. Since v1.18 Karmada then sees no room there,
    however much is free."""
    for prediction in review.judged.predictions:
        wanted = frozenset(name for name, _ in prediction.workload.requests)
        lacking = {
            member.name: names
            for attempt in prediction.attempts
            for member in attempt.eligible
            if (names := estimator.unmodelled(member.capacity, wanted))
        }
        if lacking and not _holds_enough(prediction):
            message = (
                f"{prediction.workload} requests {quoted(min(lacking[min(lacking)]))}, which the resource models of "
                f"{listed(sorted(lacking), 3)} lack, so since v1.18 Karmada sees no room there; model it or empty them"
            )
            yield Problem(PLACEMENT, message)
    yield from review.judged.gaps


def _holds_enough(prediction: Prediction) -> bool:
    """Whether the workload already runs all that it is to run, so that estimates do not matter."""
    held, assignments = prediction.binding.held, prediction.outcome.assignments
    if not assignments:
        kept = sum(held.get(name, 0) for name in prediction.targets)
        return kept >= (prediction.workload.replicas or 0)
    return all(share <= held.get(name, 0) for each in assignments for name, share in each.items())


@RULES.warn("karmada.weights-match-nothing", needs=FLEET)
def weights_match_nothing(review: PolicyReview) -> Problems:
    """No entry of `staticWeightList` matches a cluster that passes the filters, so all weigh the same."""
    placement = review.placement
    for prediction in review.judged.predictions:
        weighted = placement.strategy == "Static" and placement.static_weights
        if weighted and prediction.attempt.eligible and not prediction.scheduler.weighs_any(prediction.attempt):
            eligible = sorted(prediction.attempt.estimates)
            message = (
                f"no entry matches any of the {counted(len(eligible), 'eligible cluster')} ({listed(eligible, 3)}), "
                "so all weigh the same; correct targetCluster"
            )
            yield Problem(WEIGHTS, message)
            return
