"""The reviews of NodeClasses, NodePools and NodeClaims, with what several rules derive."""

from collections.abc import Iterator
from typing import TypeVar

from policies.engine import Block, Object, Ref, Request, Review, State, Unchecked, lazy
from policies.engine.views import Document, Json
from policies.karpenter import explanation
from policies.karpenter.kinds import NODE_CLAIM, WATCHED_CLASS_KINDS
from policies.karpenter.model import bottlerocket, mime
from policies.karpenter.model.bottlerocket import NotToml
from policies.karpenter.model.budgets import ParsedBudget, parse_budgets
from policies.karpenter.model.drift import ClassEdit, Drift, PoolEdit, PoolSetup
from policies.karpenter.model.mime import MimeReport
from policies.karpenter.model.terms import TermList, term_lists
from policies.karpenter.model.usage import ClassUsers, class_users, has_lost_its_owner, is_leaving_its_class
from policies.karpenter.tables import (
    CLAIMS,
    CLASS_TABLE_OF,
    POOLS,
    ClaimRow,
    ClassRow,
    NodeLinks,
    PoolRow,
)
from policies.karpenter.views import AKSNodeClass, AKSSpec, EC2NodeClass, EC2Spec, NodeClaim, NodePool

V_co = TypeVar("V_co", bound=Object, covariant=True)
User_co = TypeVar("User_co", bound=NodePool | NodeClaim, covariant=True)

_CLASS_KIND_NAMED = {kind.name: kind for kind in WATCHED_CLASS_KINDS}
_STEPS_PER_MIME_CHARACTER = 20


class ClassReview(Review[V_co]):
    @lazy
    def ref(self) -> Ref:
        """The name comes from the object, because a collection delete sends none in the request."""
        return Ref(_CLASS_KIND_NAMED[self.request.kind], ("", self.obj.metadata.name))

    @property
    def is_terminating(self) -> bool:
        return self.obj.metadata.deletion_timestamp is not None

    @lazy
    def users(self) -> ClassUsers:
        return class_users(self.ref, self.state)

    def row(self, text: Json | None) -> ClassRow | None:
        return CLASS_TABLE_OF[self.ref.kind].row(text) if text else None

    @lazy
    def edit(self) -> ClassEdit | None:
        """What an update changes, if it could replace a node."""
        if self.is_terminating or not _may_have_nodes(self.state):
            return None
        _pay_for_rows(self.request)
        old, new = self.row(self.request.old_object), self.row(self.request.object)
        if old is None or new is None:
            return None
        edit = ClassEdit(old, new, self.request.budget)
        return edit if edit.may_replace_nodes else None

    @lazy
    def drift_by_pool(self) -> dict[str, tuple[PoolSetup, Drift]]:
        """What an update does to each pool that names the class, and that pool afterwards."""
        if self.edit is None:
            return {}
        links, work = self.state.index(NodeLinks), self.request.budget
        drifts = {}
        for name, pool in sorted(links.pools_of(self.ref).items()):
            if pool.live and links.claims_in(name):
                before, after = PoolSetup(pool, self.edit.old, work), PoolSetup(pool, self.edit.new, work)
                drifts[name] = after, PoolEdit(before, after, self.edit, work).drift(links.claims_in(name))
        return drifts

    def explain(self) -> Iterator[Block]:
        row = self.row(self.request.object or self.request.old_object)
        return explanation.of_class(self.ref, row, self.state, self.request.verbose)


class AKSReview(ClassReview[AKSNodeClass]):
    @lazy
    def spec(self) -> AKSSpec:
        return self.obj.spec or AKSSpec()


class EC2Review(ClassReview[EC2NodeClass]):
    @lazy
    def spec(self) -> EC2Spec:
        return self.obj.spec or EC2Spec()

    @lazy
    def family(self) -> str:
        return self.spec.family

    @lazy
    def term_lists(self) -> list[TermList]:
        return term_lists(self.obj.spec) if self.obj.spec else []

    @lazy
    def mime(self) -> MimeReport:
        """It is empty unless the provider reads the user data as MIME."""
        return self._read_mime(self.spec)

    @lazy
    def toml(self) -> Document | NotToml | Unchecked:
        """It is empty unless the provider reads the user data as TOML."""
        return self._read_toml(self.spec)

    @lazy
    def old_user_data_was_unreadable(self) -> bool:
        """A parser stops at the first error, so mending that one can bring others to light."""
        old = self.old.spec if self.old else None
        if old is None or old.family != self.family:
            return False
        report = self._read_mime(old)
        return bool(report.wrong_type or report.fatal) or isinstance(self._read_toml(old), NotToml)

    def _read_mime(self, spec: EC2Spec) -> MimeReport:
        if spec.family not in ("AL2", "AL2023") or not mime.is_mime(spec.user_data):
            return MimeReport()
        self.request.budget.spend(len(spec.user_data) * _STEPS_PER_MIME_CHARACTER)
        return mime.read_mime(spec.user_data)

    def _read_toml(self, spec: EC2Spec) -> Document | NotToml | Unchecked:
        if spec.family != "Bottlerocket" or not spec.user_data:
            return {}
        return bottlerocket.parse_toml(spec.user_data, self.request.budget)


class ReferenceReview(Review[User_co]):
    """The review of an object that refers to a class."""

    @property
    def path(self) -> str:
        return "spec.template.spec.nodeClassRef" if isinstance(self.obj, NodePool) else "spec.nodeClassRef"

    @lazy
    def wanted(self) -> Ref | None:
        """The class that the object needs. One that is being deleted needs none."""
        reference = self.obj.reference
        return reference.target if reference and self.obj.metadata.deletion_timestamp is None else None

    def is_about_to_go(self) -> bool:
        """Whether the object is due to be deleted or replaced, so that its class no longer matters."""
        return False


class PoolReview(ReferenceReview[NodePool]):
    @lazy
    def budgets(self) -> list[ParsedBudget]:
        return parse_budgets(self.obj.spec.disruption.budgets, self.request.budget)

    @lazy
    def row(self) -> PoolRow | None:
        return POOLS.row(self.request.object or self.request.old_object or b"{}")

    @lazy
    def edit(self) -> PoolEdit | None:
        """What an update changes, if it could replace a node."""
        if not (self.request.old_object and _may_have_nodes(self.state)):
            return None
        _pay_for_rows(self.request)
        old = POOLS.row(self.request.old_object)
        if old is None or self.row is None or not old.live or old.spec_json == self.row.spec_json:
            return None
        before, after = self._setup(old), self._setup(self.row)
        edit = PoolEdit.of(before, after, after.node_class, self.request.budget)
        return edit if edit.may_replace_nodes else None

    def explain(self) -> Iterator[Block]:
        if self.row:
            yield from explanation.of_pool(self.key[1], self._setup(self.row), self.state, self.request.verbose)

    def _setup(self, pool: PoolRow) -> PoolSetup:
        return PoolSetup.with_stored_class(pool, self.state, self.request.budget)


class ClaimReview(ReferenceReview[NodeClaim]):
    @lazy
    def row(self) -> ClaimRow | None:
        return CLAIMS.row(self.request.object or self.request.old_object or b"{}")

    def is_about_to_go(self) -> bool:
        claim = self.row
        if claim is None:
            return False
        return has_lost_its_owner(claim, self.state) or (claim.launched and is_leaving_its_class(claim, self.state))

    def explain(self) -> Iterator[Block]:
        if self.row:
            yield from explanation.of_claim(self.row, self.state)


def _may_have_nodes(state: State) -> bool:
    return bool(state.rows(CLAIMS)) or not state.is_complete(NODE_CLAIM)


def _pay_for_rows(request: Request) -> None:
    request.budget.spend(len(request.object or b"") + len(request.old_object or b""))
