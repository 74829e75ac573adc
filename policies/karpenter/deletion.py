"""Deleting a class that NodePools or NodeClaims still use."""

from collections.abc import Collection, Iterator
from heapq import nsmallest

from policies.engine import Kind, Object, Problem, Problems, Ref, Rules, Unchecked
from policies.engine.text import counted
from policies.karpenter.classes import ClassReview
from policies.karpenter.holders import Holders
from policies.karpenter.kinds import NODE_CLAIM, NODE_POOL

RULES = Rules[ClassReview[Object]]()

# The rule that protects a class on behalf of each kind of holder.
PROTECTING_RULE = {NODE_POOL: "nodeclass.delete-used-by-pool", NODE_CLAIM: "nodeclass.delete-used-by-claim"}

# The server reads each named object live before it refuses.
_MOST_NAMED = 3


def unknown_objects(kind: Kind) -> Unchecked:
    return Unchecked(f"needs the cluster's {kind.name} objects")


@RULES.deny(PROTECTING_RULE[NODE_POOL], on=("DELETE",))
def used_by_pool(review: ClassReview[Object]) -> Iterator[Problem | Unchecked]:
    """A NodeClass is deleted while a NodePool refers to it, so the pool would stop provisioning."""
    return _in_use(review, NODE_POOL, "and provisioning would stop; move or delete the pools first")


@RULES.deny(PROTECTING_RULE[NODE_CLAIM], on=("DELETE",), upstream="controller (its finalizer only delays it)")
def used_by_claim(review: ClassReview[Object]) -> Iterator[Problem | Unchecked]:
    """A NodeClass is deleted while a NodeClaim refers to it, so it would stay terminating and launch nothing."""
    return _in_use(review, NODE_CLAIM, "so it would hang in Terminating and launch nothing; remove those nodes first")


@RULES.warn("nodeclass.finalizer-removed", on=("UPDATE",))
def finalizer_removed(review: ClassReview[Object]) -> Problems:
    """The provider's finalizer is stripped from a terminating NodeClass that NodeClaims still refer to."""
    if not (review.old and review.is_terminating):
        return
    finalizer = f"{review.ref.kind.group}/termination"
    if finalizer in review.old.metadata.finalizers and finalizer not in review.obj.metadata.finalizers:
        holders = review.state.index(Holders)
        if claims := [*holders.live(NODE_CLAIM, review.ref), *holders.terminating(NODE_CLAIM, review.ref)]:
            message = (
                f"without {finalizer} the class goes at once, though it is used by {_users(NODE_CLAIM, claims)}; "
                "remove those nodes and let the provider release it"
            )
            yield Problem("metadata.finalizers", message)


def _in_use(review: ClassReview[Object], kind: Kind, consequence: str) -> Iterator[Problem | Unchecked]:
    if review.is_terminating:
        return
    if names := review.state.index(Holders).live(kind, review.ref):
        named = tuple(Ref(kind, ("", name)) for name in nsmallest(_MOST_NAMED, names))
        yield Problem("metadata.name", f"the class is used by {_users(kind, names)}, {consequence}", rests_on=named)
    elif not review.state.is_complete(kind):
        yield unknown_objects(kind)


def _users(kind: Kind, names: Collection[str]) -> str:
    more = ", ..." if len(names) > _MOST_NAMED else ""
    return f"{counted(len(names), kind.name)} ({', '.join(nsmallest(_MOST_NAMED, names))}{more})"
