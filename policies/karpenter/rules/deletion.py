"""Deleting a class that is in use, and deleting a pool that has nodes."""

from collections.abc import Collection, Iterable, Iterator
from heapq import nsmallest

from policies.engine import Kind, Object, Problem, Problems, Ref, Rules, Unchecked
from policies.engine.inspection import missing_state
from policies.engine.text import counted
from policies.karpenter.kinds import NODE_CLAIM, NODE_POOL
from policies.karpenter.model.usage import drained_with_pool, is_managed_by_eks, leaves_orphans
from policies.karpenter.review import ClassReview, PoolReview
from policies.karpenter.tables import NodeLinks

USED_BY_POOL = "nodeclass.delete-used-by-pool"
USED_BY_CLAIM = "nodeclass.delete-used-by-claim"

# The server reads each named object live before it refuses.
_MOST_NAMED = 3


def _is_protected(review: ClassReview[Object]) -> bool:
    return not (review.is_terminating or is_managed_by_eks(review.ref, review.obj.metadata.labels))


CLASS_RULES = Rules[ClassReview[Object]](when=_is_protected)
FINALIZER_RULES = Rules[ClassReview[Object]]()
POOL_RULES = Rules[PoolReview]()


@CLASS_RULES.deny(USED_BY_POOL, on=("DELETE",))
def used_by_pool(review: ClassReview[Object]) -> Iterator[Problem | Unchecked]:
    """A NodeClass is deleted while a NodePool refers to it, so the pool would stop provisioning."""
    pools = review.users.pools
    if pools:
        message = (
            f"the class is used by {_described(NODE_POOL, pools)}, and provisioning would stop; "
            "move or delete the pools first"
        )
        yield Problem("metadata.name", message, rests_on=_first(NODE_POOL, pools))
    elif not review.state.is_complete(NODE_POOL):
        yield Unchecked(missing_state([NODE_POOL]))


@CLASS_RULES.deny(USED_BY_CLAIM, on=("DELETE",), upstream="controller (its finalizer only delays it)")
def used_by_claim(review: ClassReview[Object]) -> Iterator[Problem | Unchecked]:
    """A NodeClass is deleted while a NodeClaim refers to it, so it would stay terminating and launch nothing.
    Claims that go with their deleted pool do not count. It is a warning if their pools name another class now."""
    users = review.users
    if users.claims:
        message = (
            f"the class is used by {_described(NODE_CLAIM, users.claims)}, "
            "so it would hang in Terminating and launch nothing; remove those nodes first"
        )
        rests_on = (*_first(NODE_CLAIM, users.claims), *_first(NODE_POOL, users.owners))
        yield Problem("metadata.name", message, rests_on=rests_on)
    elif users.drifting_claims:
        message = (
            f"the class stays Terminating until drift has replaced {_described(NODE_CLAIM, users.drifting_claims)}, "
            "and cannot be brought back meanwhile; to keep a way back, wait for the drift"
        )
        yield Problem("metadata.name", message, warn_only=True)
    elif not review.state.is_complete(NODE_CLAIM):
        yield Unchecked(missing_state([NODE_CLAIM]))


@FINALIZER_RULES.warn("nodeclass.finalizer-removed", on=("UPDATE",))
def finalizer_removed(review: ClassReview[Object]) -> Problems:
    """The provider's finalizer is stripped from a terminating NodeClass that NodeClaims still refer to."""
    if not (review.old and review.is_terminating):
        return
    finalizer = f"{review.ref.kind.group}/termination"
    if finalizer not in review.old.metadata.finalizers or finalizer in review.obj.metadata.finalizers:
        return
    claims = [name for names in review.state.index(NodeLinks).claims_of(review.ref).values() for name in names]
    if claims:
        message = (
            f"without {finalizer} the class goes at once, though it is used by {_described(NODE_CLAIM, claims)}; "
            "remove those nodes and let the provider release it"
        )
        yield Problem("metadata.finalizers", message)


@POOL_RULES.warn("nodeclass.pool-delete-drains", on=("DELETE",))
def drains_nodes(review: PoolReview) -> Iterator[Problem | Unchecked]:
    """A NodePool that has nodes is deleted, so all of them are drained at once, whatever its budgets."""
    name, pool = review.key[1], review.row
    if pool is None or not pool.live or leaves_orphans(review.request):
        return
    claims = drained_with_pool(name, pool, review.state)
    if claims:
        message = (
            f"this drains {_described(NODE_CLAIM, claims)} at once, past every budget and with no replacement first; "
            "for a paced move, point the pool at the new class and let it drift. Delete a pool before its class"
        )
        yield Problem("metadata.name", message)
    elif not review.state.is_complete(NODE_CLAIM):
        yield Unchecked(missing_state([NODE_CLAIM]))


def _first(kind: Kind, names: Iterable[str]) -> tuple[Ref, ...]:
    return tuple(Ref(kind, ("", name)) for name in nsmallest(_MOST_NAMED, names))


def _described(kind: Kind, names: Collection[str]) -> str:
    more = ", ..." if len(names) > _MOST_NAMED else ""
    return f"{counted(len(names), kind.name)} ({', '.join(nsmallest(_MOST_NAMED, names))}{more})"
