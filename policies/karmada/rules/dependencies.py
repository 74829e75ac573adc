"""Rules about the ConfigMaps, Secrets, accounts and volume claims that a workload needs on its clusters."""

from collections.abc import Iterator

from policies.engine import ObjectId, Problem, Rules, Unchecked
from policies.engine.text import counted, printable
from policies.karmada import kinds
from policies.karmada.forecast import ObjectForecast
from policies.karmada.model.templates import Template
from policies.karmada.review import PropagationReview
from policies.karmada.rules.fleet import has_fleet
from policies.karmada.settings import PROPAGATE_DEPS
from policies.karmada.tables import FLEET
from policies.karmada.views.policy import DEFAULT_SCHEDULER

RULES = Rules[PropagationReview](when=has_fleet)

_FIELD = "spec.propagateDeps"
_NEEDS = (*FLEET, kinds.POLICY, kinds.CLUSTER_POLICY)
# Kubernetes puts this ConfigMap in every namespace of every cluster.
_EVERYWHERE = ("ConfigMap", "kube-root-ca.crt")


@RULES.warn("karmada.dependency-not-propagated", needs=_NEEDS)
def unselected_dependencies(review: PropagationReview) -> Iterator[Problem | Unchecked]:
    """Without `propagateDeps`, a workload needs an object of the control plane that no policy selects."""
    plane, required, left_behind = review.plane, list(_required(review)), []
    for workload, identity in required:
        dependency = plane.template(identity)
        if dependency and _is_unmanaged(review, dependency) and not review.following.clusters(identity):
            left_behind.append(f"{workload.template} needs {identity.kind} {identity.name}")
    if left_behind:
        message = f"{left_behind[0]}, which no policy propagates{_others(left_behind)}, so the members lack it"
        yield Problem(_FIELD, printable(f"{message}; {_advice(review)}"))
    yield from _unseen(review, [identity for _, identity in required])


@RULES.warn("karmada.dependency-elsewhere", needs=_NEEDS)
def misplaced_dependencies(review: PropagationReview) -> Iterator[Problem | Unchecked]:
    """Without `propagateDeps`, an object that a workload needs is propagated, but not to all of its clusters."""
    required, misplaced = list(_required(review)), []
    for workload, identity in required:
        dependency = review.plane.template(identity)
        clusters = _clusters_of(review, dependency) if dependency else None
        if clusters is None:
            continue
        missed = [sorted(assignment.keys() - clusters) for assignment in workload.result.assignments]
        if all(missed):
            followed = review.following.clusters(identity)
            missed = [[name for name in names if name not in followed] for names in missed]
        if all(missed):
            where = review.listed(missed[0], 3)
            misplaced.append(f"{workload.template} needs {identity.kind} {identity.name}, which does not go to {where}")
    if misplaced:
        yield Problem(_FIELD, printable(f"{misplaced[0]}{_others(misplaced)}; {_advice(review)}"))
    yield from _unseen(review, [identity for _, identity in required])


def _unseen(review: PropagationReview, required: list[ObjectId]) -> Iterator[Unchecked]:
    """For the dependencies that the control plane may hold although the state does not show them."""
    plane = review.plane
    absent = {identity.kind for identity in required if plane.template(identity) is None}
    for kind in sorted(absent):
        if not plane.knows_every("", kind):
            yield Unchecked(f"needs the {kind} objects that the workloads refer to; give them to the command line")


def _required(review: PropagationReview) -> Iterator[tuple[ObjectForecast, ObjectId]]:
    """Each workload that is placed, with each object that it needs and that does not follow it."""
    if review.claimant.spec.propagate_deps and review.plane.settings.is_on(PROPAGATE_DEPS):
        return
    for workload in review.placed:
        if not workload.template.dependencies or not workload.targets:
            continue
        for kind, name, is_optional in workload.template.dependencies:
            review.request.budget.spend(200)
            if not is_optional and (kind, name) != _EVERYWHERE:
                yield workload, ObjectId("", kind, workload.template.id.namespace, name)


def _is_unmanaged(review: PropagationReview, dependency: Template) -> bool:
    return not (dependency.claim or review.plane.binding(dependency.id) or review.plane.bids(dependency))


def _clusters_of(review: PropagationReview, dependency: Template) -> set[str] | None:
    """Where a dependency will be. None if it is not propagated, or if that cannot be told."""
    if _is_unmanaged(review, dependency):
        return review.following.clusters(dependency.id) or None
    plane = review.plane
    binding = plane.binding(dependency.id)
    policy = plane.holder_or_winner(dependency, dependency.claim)
    if policy is None or policy.spec.scheduler != DEFAULT_SCHEDULER:
        return binding.clusters if binding else None
    forecast = review.forecast.of(dependency, policy)
    if forecast.fails and policy is review.claimant:
        # Another rule says why this policy cannot place it.
        return None
    return forecast.clusters.union(*forecast.binding.required_by.values())


def _others(findings: list[str]) -> str:
    return f" (and {counted(len(findings) - 1, 'more case')} like it)" if len(findings) > 1 else ""


def _advice(review: PropagationReview) -> str:
    if review.plane.settings.is_on(PROPAGATE_DEPS):
        return "set propagateDeps: true"
    return f"select it in a policy that covers those clusters, or turn on the feature gate {PROPAGATE_DEPS}"
