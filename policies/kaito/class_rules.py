"""Rules on NodeClasses, NodePools and NodeClaims that need to know the cluster's KAITO controllers."""

from collections.abc import Iterator

from policies.engine import Block, Object, Problem, Problems, Rules, State, Unchecked
from policies.engine.text import listed
from policies.kaito.running import dependants, running
from policies.karpenter.classes import ClassReview
from policies.karpenter.deletion import unknown_objects
from policies.karpenter.holders import HolderReview
from policies.karpenter.kinds import PROVIDERS
from policies.kube.deployments import DEPLOYMENT

PROTECTING_RULE = "kaito.delete-declared-class"
_OTHER_CLOUD = "kaito.other-cloud"
_MOST_NAMED = 3


class KaitoClassReview(ClassReview[Object]):
    def explain(self) -> Iterator[Block]:
        for owner in dependants(self.ref, self.obj.metadata.labels, self.state):
            yield f"KAITO ({owner}) depends on {self.ref}, and creates it only at start."


CLASS_RULES = Rules[KaitoClassReview]()
HOLDER_RULES = Rules[HolderReview]()


@CLASS_RULES.deny(PROTECTING_RULE, on=("DELETE",))
def delete_declared(review: KaitoClassReview) -> Iterator[Problem | Unchecked]:
    """A NodeClass is deleted while a running KAITO controller declares it. KAITO creates its classes only at start."""
    if review.is_terminating:
        return
    if owners := dependants(review.ref, review.obj.metadata.labels, review.state):
        message = (
            f"the class is used by KAITO ({listed([str(owner) for owner in owners], _MOST_NAMED)}), whose Workspaces "
            "would not provision until it restarts; take it out of KAITO's classes first"
        )
        yield Problem("metadata.name", message, rests_on=tuple(owners[:_MOST_NAMED]))
    elif not review.state.is_complete(DEPLOYMENT):
        yield unknown_objects(DEPLOYMENT)


@CLASS_RULES.warn(_OTHER_CLOUD, needs=[DEPLOYMENT])
def class_of_other_cloud(review: KaitoClassReview) -> Problems:
    """A NodeClass, or a reference to one, belongs to a cloud that none of the cluster's KAITO controllers is on."""
    if not review.is_terminating:
        yield from _other_cloud("kind", review.request.kind, review.state)


@HOLDER_RULES.warn(_OTHER_CLOUD, needs=[DEPLOYMENT])
def reference_to_other_cloud(review: HolderReview) -> Problems:
    """A reference names a class of a cloud that none of the cluster's KAITO controllers is on."""
    if review.wanted:
        yield from _other_cloud(f"{review.path}.kind", review.wanted.kind.name, review.state)


def _other_cloud(field: str, kind: str, state: State) -> Problems:
    cloud = PROVIDERS[kind].cloud
    owners = {controller.cloud: owner for owner, controller in running(state)}
    other = "aws" if cloud == "azure" else "azure"
    if other in owners and cloud not in owners:
        message = (
            f"{kind} is for {cloud}, but KAITO ({owners[other]}) has CLOUD_PROVIDER={other}; "
            "check that this is the right cluster"
        )
        yield Problem(field, message, kind, rests_on=(owners[other],))
