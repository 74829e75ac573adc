"""Which pools and claims need a class, and which claims go with a pool.

It follows each provider's termination controller (AWS's `pkg/controllers/nodeclass/controller.go`, Azure's
`pkg/controllers/nodeclass/termination/controller.go`), and the owner reference that Karpenter gives a claim.
"""

from collections.abc import Mapping
from typing import NamedTuple

from policies.engine import Ref, Request, State
from policies.karpenter.kinds import AUTO_NODE_CLASS, NODE_POOL
from policies.karpenter.tables import ClaimRow, NodeLinks, PoolRow, stored_pool


class ClassUsers(NamedTuple):
    """The names of the live objects that refer to a class."""

    pools: list[str]
    # Nothing is about to remove these claims.
    claims: list[str]
    # The pools of these claims name another class now, so drift is replacing them.
    drifting_claims: list[str]
    # The pools that own any of those claims.
    owners: set[str]


def class_users(node_class: Ref, state: State) -> ClassUsers:
    links = state.index(NodeLinks)
    users = ClassUsers([name for name, pool in links.pools_of(node_class).items() if pool.live], [], [], set())
    for claim, names in links.claims_of(node_class).items():
        if not claim.live or has_lost_its_owner(claim, state):
            continue
        if is_leaving_its_class(claim, state):
            users.drifting_claims.extend(names)
        else:
            users.claims.extend(names)
        if claim.owner:
            users.owners.add(claim.owner)
    return users


def is_owned_by(claim: ClaimRow, name: str, pool: PoolRow) -> bool:
    """Whether the garbage collector deletes the claim with this pool."""
    # In state that was written by hand, a claim has only the label.
    return claim.owner == name if claim.owner else claim.pool == name and not (pool.has_uid or claim.has_uid)


def drained_with_pool(name: str, pool: PoolRow, state: State) -> list[str]:
    """The names of the live claims that deleting a pool removes."""
    groups = state.index(NodeLinks).claims_in(name).items()
    return [each for claim, names in groups if claim.live and is_owned_by(claim, name, pool) for each in names]


def leaves_orphans(deletion: Request) -> bool:
    """Whether a deletion leaves what the object owns running, as `kubectl delete --cascade=orphan` does."""
    options = deletion.options or {}
    return options.get("propagationPolicy") == "Orphan" or options.get("orphanDependents") is True


def is_made_by_eks(node_class: Ref) -> bool:
    """EKS makes the Auto Mode class `default` itself, so no repository holds it."""
    return node_class == Ref(AUTO_NODE_CLASS, ("", "default"))


def is_managed_by_eks(node_class: Ref, labels: Mapping[str, str]) -> bool:
    return node_class.kind == AUTO_NODE_CLASS and labels.get("app.kubernetes.io/managed-by") == "eks"


def is_leaving_its_class(claim: ClaimRow, state: State) -> bool:
    """Whether the claim's pool names another class now, so that drift replaces the claim."""
    pool = stored_pool(claim.pool, state)
    return pool is not None and pool.live and pool.node_class != claim.node_class


def has_lost_its_owner(claim: ClaimRow, state: State) -> bool:
    """The garbage collector is about to delete such a claim."""
    name = claim.owner or claim.pool
    pool = stored_pool(name, state)
    if pool is not None:
        return not pool.live and is_owned_by(claim, name, pool)
    if claim.owner:
        return state.is_complete(NODE_POOL)
    # The label alone may name a pool that never was, so it counts only if this very change deletes the pool.
    return not claim.has_uid and Ref(NODE_POOL, ("", name)).id in state.written
