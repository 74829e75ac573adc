"""What is kept of each NodeClass, and the review that both kinds share."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

import msgspec

from policies.engine import Block, Grid, Object, Ref, Review, State, Table, View, lazy
from policies.engine.text import listed
from policies.engine.views import Document
from policies.karpenter.holders import Holders
from policies.karpenter.kinds import CLASS_KINDS, HOLDER_KINDS, PROVIDERS

V_co = TypeVar("V_co", bound=Object, covariant=True)

_MOST_EXPLAINED = 20


class Condition(View):
    type: str = ""
    status: str = ""
    reason: str = ""


class Status(View):
    conditions: tuple[Condition, ...] = ()

    def condition(self, name: str) -> Condition:
        return next((condition for condition in self.conditions if condition.type == name), Condition())


class StoredClass(Object):
    spec: dict[str, Any] | None = None
    status: Status = msgspec.field(default_factory=Status)


class ClassRow(NamedTuple):
    """Enough to create the class again, and what references to it are judged by."""

    labels: dict[str, str]
    annotations: dict[str, str]
    # JSON takes less memory than a mapping, and few reviews read it.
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


def _keep(stored: StoredClass) -> ClassRow:
    metadata, ready = stored.metadata, stored.status.condition("Ready")
    subnet = (stored.spec or {}).get("vnetSubnetID")
    return ClassRow(
        labels=metadata.labels,
        annotations=metadata.annotations,
        spec_json=msgspec.json.encode(stored.spec),
        deletion_timestamp=metadata.deletion_timestamp,
        unready=ready.reason if ready.status == "False" else None,
        ready_subnet=subnet
        if isinstance(subnet, str) and stored.status.condition("SubnetsReady").status == "True"
        else "",
    )


TABLE_OF = {kind: Table(kind, StoredClass, _keep) for kind in CLASS_KINDS}
CLASS_TABLES = tuple(TABLE_OF.values())


def stored_class(ref: Ref, state: State) -> ClassRow | None:
    return state.rows(TABLE_OF[ref.kind]).get(ref.key)


class ClassReview(Review[V_co]):
    @lazy
    def ref(self) -> Ref:
        """The name comes from the object, because a collection delete sends none in the request."""
        return Ref(PROVIDERS[self.request.kind].kind, ("", self.obj.metadata.name))

    @property
    def is_terminating(self) -> bool:
        return self.obj.metadata.deletion_timestamp is not None

    def explain(self) -> Iterator[Block]:
        holders = self.state.index(Holders)
        rows = [
            (kind.name, phase, str(len(names)), listed(sorted(names), _MOST_EXPLAINED))
            for kind in HOLDER_KINDS
            for phase, names in (
                ("live", holders.live(kind, self.ref)),
                ("terminating", holders.terminating(kind, self.ref)),
            )
            if names
        ]
        if rows:
            yield Grid(f"Users of {self.ref}", ("Kind", "State", "Count", "Names"), rows)
        if not self.state.is_complete(*HOLDER_KINDS):
            yield f"Without the cluster's NodePools and NodeClaims, not every user of {self.ref} is known."
        elif not rows:
            yield f"No NodePool or NodeClaim refers to {self.ref}."
