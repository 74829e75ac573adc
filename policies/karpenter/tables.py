"""What is kept of each NodeClass, NodePool and NodeClaim, and the indexes that link them."""

from collections.abc import Collection, Hashable, Mapping
from functools import lru_cache, partial
from typing import Generic, NamedTuple, TypeVar

import msgspec

from policies.engine import Index, Key, Kind, Ref, State, Table
from policies.engine.decoding import decode
from policies.engine.groups import remove_from_group
from policies.engine.views import Document
from policies.karpenter.kinds import (
    AKS_NODE_CLASS,
    AUTO_NODE_CLASS,
    CLASS_KINDS,
    NODE_CLAIM,
    NODE_POOL,
    WATCHED_CLASS_KINDS,
)
from policies.karpenter.model.hashes import NO_HASH, StoredHash, stored_hash
from policies.karpenter.model.subnets import Network, network_of
from policies.karpenter.views import ClassReference, OwnerReference, PoolSpec, StoredClaim, StoredClass, StoredPool

K = TypeVar("K", bound=Hashable)

_POOL_LABEL = "karpenter.sh/nodepool"
_INFERENCE_SET_LABEL = "karpenter.kaito.sh/inferenceset"

# JSON takes less memory than a mapping, and few reviews read what is kept this way.
_encode = msgspec.json.encode


class ClassRow(NamedTuple):
    """Enough to create the class again, and what references to it are judged by."""

    kind: Kind
    labels: dict[str, str]
    annotations: dict[str, str]
    spec_json: bytes
    deletion_timestamp: str | None
    # The reason of `Ready=False`, which may be empty. None if the class does not have that condition.
    unready: str | None
    # The subnet that the provider has accepted, on Azure.
    ready_subnet: str

    @property
    def spec(self) -> Document | None:
        spec: Document | None = msgspec.json.decode(self.spec_json)
        return spec

    @property
    def live(self) -> bool:
        return self.deletion_timestamp is None

    @property
    def hash(self) -> StoredHash:
        return stored_hash(self.kind, self.annotations)


class PoolRow(NamedTuple):
    node_class: Ref | None
    live: bool
    # It is false for a pool that was never in a cluster, as in state that was written by hand.
    has_uid: bool
    hash: StoredHash
    spec_json: bytes
    # KAITO made the pool for an InferenceSet, and then edits its budget itself.
    is_of_inference_set: bool

    def read_spec(self) -> PoolSpec:
        return decode(self.spec_json, PoolSpec)[0]


class ClaimRow(NamedTuple):
    """It lacks the claim's name, so that the many claims that are alike share one row and are judged together."""

    node_class: Ref | None
    live: bool
    # The pool that its label names, which decides drift, and the pool that owns it, which decides deletion.
    # Either may be empty.
    pool: str
    owner: str
    # It is false in state that was written by hand.
    has_uid: bool
    labels_json: bytes
    pool_hash: StoredHash
    class_hash: StoredHash
    launched: bool
    # The reason of `Drifted=True`. None if the claim does not have that condition.
    drifted: str | None
    image: str

    def read_labels(self) -> dict[str, str]:
        labels: dict[str, str] = msgspec.json.decode(self.labels_json)
        return labels


# Names of NodeClaims, by their row.
ClaimGroups = Mapping[ClaimRow, Collection[str]]


def _keep_class(kind: Kind, stored: StoredClass) -> ClassRow:
    metadata, ready = stored.metadata, stored.status.condition("Ready")
    subnet = (stored.spec or {}).get("vnetSubnetID")
    is_accepted = stored.status.condition("SubnetsReady").status == "True"
    return ClassRow(
        kind=kind,
        labels=metadata.labels,
        annotations=metadata.annotations,
        spec_json=_encode(stored.spec),
        deletion_timestamp=metadata.deletion_timestamp,
        unready=ready.reason if ready.status == "False" else None,
        ready_subnet=subnet if is_accepted and isinstance(subnet, str) else "",
    )


def _keep_pool(stored: StoredPool) -> PoolRow:
    metadata = stored.metadata
    reference = stored.spec
    for key in ("template", "spec", "nodeClassRef"):
        reference = reference[key] if isinstance(reference.get(key), dict) else {}
    return PoolRow(
        node_class=_watched_class(decode(_encode(reference), ClassReference)[0]),
        live=metadata.deletion_timestamp is None,
        has_uid=bool(metadata.uid),
        hash=stored_hash(NODE_POOL, metadata.annotations),
        spec_json=_encode(stored.spec),
        is_of_inference_set=_INFERENCE_SET_LABEL in metadata.labels,
    )


def _keep_claim(stored: StoredClaim) -> ClaimRow:
    metadata, status = stored.metadata, stored.status
    drifted = status.condition("Drifted")
    class_hashes = (stored_hash(kind, metadata.annotations) for kind in CLASS_KINDS)
    row = ClaimRow(
        node_class=_watched_class(stored.spec.node_class_ref),
        live=metadata.deletion_timestamp is None,
        pool=metadata.labels.get(_POOL_LABEL, ""),
        owner=_owning_pool(metadata.owner_references),
        has_uid=bool(metadata.uid),
        labels_json=_encode(metadata.labels),
        pool_hash=stored_hash(NODE_POOL, metadata.annotations),
        class_hash=next((each for each in class_hashes if each.value), NO_HASH),
        launched=status.condition("Launched").status == "True",
        drifted=drifted.reason if drifted.status == "True" else None,
        image=status.image_id,
    )
    return _shared(row)


@lru_cache(maxsize=1024)
def _shared(row: ClaimRow) -> ClaimRow:
    """An equal row that was seen before, so that a thousand identical nodes share one copy of their labels."""
    return row


def _watched_class(reference: ClassReference | None) -> Ref | None:
    target = reference.target if reference else None
    return target if target and target.kind in WATCHED_CLASS_KINDS else None


def _owning_pool(owners: Collection[OwnerReference]) -> str:
    return next((owner.name for owner in owners if owner.kind == NODE_POOL.name), "")


CLASS_TABLE_OF: dict[Kind, Table[ClassRow]] = {
    kind: Table(kind, StoredClass, partial(_keep_class, kind), optional=kind == AUTO_NODE_CLASS)
    for kind in WATCHED_CLASS_KINDS
}
# The tables of the classes whose content usher understands.
CLASS_TABLES = tuple(CLASS_TABLE_OF[kind] for kind in CLASS_KINDS)
POOLS = Table(NODE_POOL, StoredPool, _keep_pool)
CLAIMS = Table(NODE_CLAIM, StoredClaim, _keep_claim)


def stored_class(ref: Ref | None, state: State) -> ClassRow | None:
    return state.rows(CLASS_TABLE_OF[ref.kind]).get(ref.key) if ref and ref.kind in CLASS_TABLE_OF else None


def stored_pool(name: str, state: State) -> PoolRow | None:
    return state.rows(POOLS).get(("", name))


class _NamesByRow(Generic[K]):
    """Names of NodeClaims, by a key and then by their row."""

    def __init__(self) -> None:
        self.groups: dict[K, dict[ClaimRow, set[str]]] = {}

    def add(self, key: K, row: ClaimRow, name: str) -> None:
        self.groups.setdefault(key, {}).setdefault(row, set()).add(name)

    def remove(self, key: K, row: ClaimRow, name: str) -> None:
        groups = self.groups[key]
        groups[row].remove(name)
        if not groups[row]:
            del groups[row]
        if not groups:
            del self.groups[key]


class NodeLinks(Index):
    """Which pools and claims name each class, and which claims belong to each pool. Terminating ones are included."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._pools: dict[Ref | None, dict[str, PoolRow]] = {}
        self._claims_by_class: _NamesByRow[Ref | None] = _NamesByRow()
        self._claims_by_pool: _NamesByRow[str] = _NamesByRow()
        state.follow(POOLS, self._pool_changed)
        state.follow(CLAIMS, self._claim_changed)

    def pools_of(self, node_class: Ref) -> Mapping[str, PoolRow]:
        return self._pools.get(node_class, {})

    def claims_of(self, node_class: Ref) -> ClaimGroups:
        return self._claims_by_class.groups.get(node_class, {})

    def claims_in(self, pool: str) -> ClaimGroups:
        return self._claims_by_pool.groups.get(pool, {})

    def named_classes(self) -> set[Ref]:
        return {ref for ref in (*self._pools, *self._claims_by_class.groups) if ref}

    def _pool_changed(self, key: Key, old: PoolRow | None, new: PoolRow | None) -> None:
        if old:
            remove_from_group(self._pools, old.node_class, key[1])
        if new:
            self._pools.setdefault(new.node_class, {})[key[1]] = new

    def _claim_changed(self, key: Key, old: ClaimRow | None, new: ClaimRow | None) -> None:
        if old:
            self._claims_by_class.remove(old.node_class, old, key[1])
            self._claims_by_pool.remove(old.pool, old, key[1])
        if new:
            self._claims_by_class.add(new.node_class, new, key[1])
            self._claims_by_pool.add(new.pool, new, key[1])


class ReadyNetworks(Index):
    """The AKSNodeClasses whose subnet the provider has accepted, by virtual network."""

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.classes: dict[Network, set[Key]] = {}
        state.follow(CLASS_TABLE_OF[AKS_NODE_CLASS], self._class_changed)

    def _class_changed(self, key: Key, old: ClassRow | None, new: ClassRow | None) -> None:
        old_network = network_of(old.ready_subnet) if old else None
        if old_network:
            self.classes[old_network].remove(key)
            if not self.classes[old_network]:
                del self.classes[old_network]
        new_network = network_of(new.ready_subnet) if new else None
        if new_network:
            self.classes.setdefault(new_network, set()).add(key)
