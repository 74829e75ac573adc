"""For a plan: the stored objects whose findings a change to a class or a pool may alter."""

from collections.abc import Iterator

from policies.engine import ObjectId, Ref
from policies.engine.change import Change
from policies.karpenter.kinds import AKS_NODE_CLASS, NODE_CLAIM, NODE_POOL
from policies.karpenter.tables import CLASS_TABLE_OF, POOLS, ClaimGroups, ClassRow, NodeLinks


def dependents(change: Change) -> Iterator[ObjectId]:
    """The findings of a stored pool, claim or class rest on classes, and those of a claim also on its owner."""
    links = change.state.index(NodeLinks)
    for pool in change.rows(POOLS):
        if not (pool.old and pool.new):
            yield from _claim_ids(links.claims_in(pool.key[1]))
    for kind, table in CLASS_TABLE_OF.items():
        for each in change.rows(table):
            if _usability(each.old) != _usability(each.new):
                ref = Ref(kind, each.key)
                yield from (Ref(NODE_POOL, ("", name)).id for name in links.pools_of(ref))
                yield from _claim_ids(links.claims_of(ref))
    if change.writes_of(AKS_NODE_CLASS):
        yield from (Ref(AKS_NODE_CLASS, key).id for key in change.state.rows(CLASS_TABLE_OF[AKS_NODE_CLASS]))


def _claim_ids(claims: ClaimGroups) -> Iterator[ObjectId]:
    return (Ref(NODE_CLAIM, ("", name)).id for names in claims.values() for name in names)


def _usability(node_class: ClassRow | None) -> tuple[bool, str | None] | None:
    return (node_class.live, node_class.unready) if node_class else None
