"""NodePools and NodeClaims, the holders of references to classes, indexed by the class that they name."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from msgspec import field

from policies.engine import Index, Key, Kind, Object, Ref, Review, State, Table, View, lazy
from policies.karpenter.kinds import CLASS_KINDS, NODE_CLAIM, NODE_POOL, PROVIDERS


class ClassReference(View):
    group: str = ""
    kind: str = ""
    name: str = ""

    @property
    def target(self) -> Ref | None:
        """The class, if it is of a kind that we know. KAITO up to 0.6.2 leaves the group empty."""
        provider = PROVIDERS.get(self.kind)
        if provider and self.name and self.group in ("", provider.kind.group):
            return Ref(provider.kind, ("", self.name))
        return None


class ClaimSpec(View):
    node_class_ref: ClassReference | None = None


class NodeClaim(Object):
    spec: ClaimSpec = field(default_factory=ClaimSpec)

    @property
    def reference(self) -> ClassReference | None:
        return self.spec.node_class_ref


class ClaimTemplate(View):
    spec: ClaimSpec = field(default_factory=ClaimSpec)


class Budget(View):
    schedule: str | None = None


class Disruption(View):
    budgets: tuple[Budget, ...] = ()


class PoolSpec(View):
    template: ClaimTemplate = field(default_factory=ClaimTemplate)
    disruption: Disruption = field(default_factory=Disruption)


class NodePool(Object):
    spec: PoolSpec = field(default_factory=PoolSpec)

    @property
    def reference(self) -> ClassReference | None:
        return self.spec.template.spec.node_class_ref


class HolderReview(Review[NodePool | NodeClaim]):
    @property
    def path(self) -> str:
        return "spec.template.spec.nodeClassRef" if isinstance(self.obj, NodePool) else "spec.nodeClassRef"

    @lazy
    def wanted(self) -> Ref | None:
        """The class that the holder needs. One that is being deleted needs none."""
        reference = self.obj.reference
        return reference.target if reference and self.obj.metadata.deletion_timestamp is None else None


class HolderRow(NamedTuple):
    target: Ref
    live: bool


def _keep(holder: NodePool | NodeClaim) -> HolderRow | None:
    target = holder.reference.target if holder.reference else None
    if target is None or target.kind not in CLASS_KINDS:
        return None
    return HolderRow(target, holder.metadata.deletion_timestamp is None)


HOLDER_TABLES: tuple[Table[HolderRow], ...] = (Table(NODE_POOL, NodePool, _keep), Table(NODE_CLAIM, NodeClaim, _keep))


class Holders(Index):
    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._names: dict[tuple[Kind, HolderRow], set[str]] = {}
        for table in HOLDER_TABLES:
            state.follow(table, partial(self._change, table.kind))

    def live(self, kind: Kind, target: Ref) -> Collection[str]:
        """The names of the objects of `kind` that refer to a class and are not being deleted."""
        return self._names.get((kind, HolderRow(target, True)), ())

    def terminating(self, kind: Kind, target: Ref) -> Collection[str]:
        return self._names.get((kind, HolderRow(target, False)), ())

    def targets(self) -> set[Ref]:
        """The classes that live holders refer to."""
        return {row.target for _, row in self._names if row.live}

    def _change(self, kind: Kind, key: Key, old: HolderRow | None, new: HolderRow | None) -> None:
        if old:
            self._names[kind, old].remove(key[1])
            if not self._names[kind, old]:
                del self._names[kind, old]
        if new:
            self._names.setdefault((kind, new), set()).add(key[1])
