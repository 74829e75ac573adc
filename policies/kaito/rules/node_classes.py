"""Rules on NodeClasses, NodePools and NodeClaims that need to know the cluster's KAITO controllers."""

from collections.abc import Iterator

from policies.engine import Object, Problem, Review, Rules, Unchecked
from policies.engine.inspection import missing_state
from policies.engine.text import listed
from policies.kaito.review import KaitoClassReview
from policies.kaito.tables import running
from policies.karpenter.kinds import PROVIDERS
from policies.karpenter.review import ReferenceReview
from policies.karpenter.views import NodeClaim, NodePool
from policies.kube.deployments import DEPLOYMENT

DELETE_DECLARED = "kaito.delete-declared-class"
_OTHER_CLOUD = "kaito.other-cloud"
_MOST_NAMED = 3

CLASS_RULES = Rules[KaitoClassReview]()
REFERENCE_RULES = Rules[ReferenceReview[NodePool | NodeClaim]]()


@CLASS_RULES.deny(DELETE_DECLARED, on=("DELETE",))
def delete_declared(review: KaitoClassReview) -> Iterator[Problem | Unchecked]:
    """A NodeClass is deleted while a running KAITO controller declares it. KAITO creates its classes only at start."""
    if review.is_terminating:
        return
    owners = review.needed_by
    if owners:
        message = (
            f"the class is used by KAITO ({listed([str(owner) for owner in owners], _MOST_NAMED)}), whose Workspaces "
            "would not provision until it restarts; take it out of KAITO's classes first"
        )
        yield Problem("metadata.name", message, rests_on=tuple(owners[:_MOST_NAMED]))
    elif not review.state.is_complete(DEPLOYMENT):
        yield Unchecked(missing_state([DEPLOYMENT]))


@CLASS_RULES.warn(_OTHER_CLOUD)
def class_of_other_cloud(review: KaitoClassReview) -> Iterator[Problem | Unchecked]:
    """A NodeClass, or a reference to one, belongs to a cloud that none of the cluster's KAITO controllers is on."""
    if not review.is_terminating:
        yield from _other_cloud(review, "kind", review.request.kind)


@REFERENCE_RULES.warn(_OTHER_CLOUD)
def reference_to_other_cloud(review: ReferenceReview[NodePool | NodeClaim]) -> Iterator[Problem | Unchecked]:
    """A reference names a class of a cloud that none of the cluster's KAITO controllers is on."""
    if review.wanted and review.wanted.kind.name in PROVIDERS:
        yield from _other_cloud(review, f"{review.path}.kind", review.wanted.kind.name)


def _other_cloud(review: Review[Object], field: str, kind: str) -> Iterator[Problem | Unchecked]:
    """Most clusters have no KAITO, so nothing is said, not even "not checked", until a controller is in sight."""
    cloud = PROVIDERS[kind].cloud
    owners = {controller.cloud: owner for owner, controller in running(review.state, review.config)}
    other = "aws" if cloud == "azure" else "azure"
    if other not in owners or cloud in owners:
        return
    if review.state.is_complete(DEPLOYMENT):
        message = (
            f"{kind} is for {cloud}, but KAITO ({owners[other]}) is on {other}; check that this is the right cluster"
        )
        yield Problem(field, message, kind, rests_on=(owners[other],))
    else:
        yield Unchecked(missing_state([DEPLOYMENT]))
