"""The reference from a NodePool or a NodeClaim to its class."""

from collections.abc import Iterator

from policies.engine import Edit, Problem, Problems, Rules, Unchecked
from policies.engine.inspection import missing_state
from policies.engine.text import printable, quoted
from policies.karpenter.kinds import CLASS_KINDS, KAITO_NODE_CLASS, PROVIDERS, WATCHED_CLASS_KINDS
from policies.karpenter.model.usage import is_made_by_eks
from policies.karpenter.review import ClaimReview, ReferenceReview
from policies.karpenter.tables import stored_class
from policies.karpenter.views import ClassReference, NodeClaim, NodePool

PoolOrClaimReview = ReferenceReview[NodePool | NodeClaim]

RULES = Rules[PoolOrClaimReview]()

_CLASS_OF_GROUP = {kind.group: kind.name for kind in CLASS_KINDS}
# gpu-provisioner takes a NodeClaim with one of these, whatever its reference says.
_GPU_PROVISIONER_LABELS = frozenset(("kaito.sh/workspace", "kaito.sh/ragengine"))


@RULES.mutation("nodeclass.fill-ref-group", on=("CREATE", "UPDATE"))
def fill_group(review: PoolOrClaimReview) -> Iterator[Edit]:
    """An absent or empty `nodeClassRef.group` of a new NodePool or NodeClaim is filled from a known kind.
    An update gets it again while the stored object has that group, because the field is immutable."""
    reference = review.obj.reference
    if reference is None or reference.group or reference.kind not in PROVIDERS:
        return
    group = PROVIDERS[reference.kind].kind.group
    stored = review.old.reference if review.old else None
    if review.old is None or (stored and stored.group == group):
        yield Edit((*review.path.split("."), "group"), group)


@RULES.deny("nodeclass.ref-form", upstream="schema")
def malformed(review: PoolOrClaimReview) -> Problems:
    """A `nodeClassRef` lacks its group, kind or name, or has a version in its group."""
    warn_only = _goes_to_gpu_provisioner(review)
    reference = review.obj.reference
    if reference is None:
        message = "is missing, so no provider would launch a node; give the group, kind and name of a NodeClass"
        yield Problem(review.path, message, warn_only=warn_only)
        return
    # The group of a known kind is filled in when empty, and has a rule of its own when wrong.
    known = reference.kind in PROVIDERS
    for name, value in (("group", known or reference.group), ("kind", reference.kind), ("name", reference.name)):
        if not value:
            message = f"is empty, so the reference leads nowhere; give the {name} of the NodeClass"
            yield Problem(f"{review.path}.{name}", message, name, warn_only=warn_only)
    if "/" in reference.group and not known:
        message = f"{quoted(reference.group)} has a version, so no provider would match it; end it before the slash"
        yield Problem(f"{review.path}.group", message, (reference.group,), warn_only=warn_only)


@RULES.deny("nodeclass.ref-group-kind")
def group_and_kind_disagree(review: PoolOrClaimReview) -> Problems:
    """The group and the kind in a `nodeClassRef` do not belong together, so every provider ignores the object.
    It is a warning on a NodeClaim that gpu-provisioner takes by its labels."""
    reference = review.obj.reference
    mismatch = _mismatch(reference) if reference else None
    if reference and mismatch:
        name, right = mismatch
        warn_only = _goes_to_gpu_provisioner(review)
        message = (
            f"the group {quoted(reference.group)} has no kind {quoted(reference.kind)}, "
            f'so {"only gpu-provisioner" if warn_only else "no provider"} would act on this; write {name} "{right}"'
        )
        yield Problem(f"{review.path}.{name}", message, (reference.group, reference.kind), warn_only=warn_only)


@RULES.deny("nodeclass.pool-on-kaito-class")
def pool_on_placeholder(review: PoolOrClaimReview) -> Problems:
    """A NodePool refers to KaitoNodeClass, whose provider runs no NodePool controller."""
    reference = review.obj.reference if isinstance(review.obj, NodePool) else None
    if reference and reference.kind == KAITO_NODE_CLASS.name and not _mismatch(reference):
        message = (
            "nothing serves a NodePool of KaitoNodeClass, so it would get no node; use AKSNodeClass or EC2NodeClass"
        )
        yield Problem(f"{review.path}.kind", message)


@RULES.warn("nodeclass.ref-missing", upstream="controller")
def missing(review: PoolOrClaimReview) -> Iterator[Problem | Unchecked]:
    """A NodePool or NodeClaim refers to an AKSNodeClass, EC2NodeClass or EKS Auto Mode class that does not exist."""
    target = review.wanted
    if target is None or target.kind not in WATCHED_CLASS_KINDS:
        return
    if stored_class(target, review.state) or is_made_by_eks(target) or review.is_about_to_go():
        return
    if review.state.is_complete(target.kind):
        remedy = "create it again" if _is_launched(review) else "create it or correct the name"
        message = f"there is no {target.kind.name} {quoted(target.key[1])}, so {_without_class(review)}; {remedy}"
        yield Problem(f"{review.path}.name", message, target.key)
    else:
        yield Unchecked(missing_state([target.kind]))


@RULES.warn("nodeclass.ref-unusable", upstream="controller")
def unusable(review: PoolOrClaimReview) -> Problems:
    """A NodePool or NodeClaim refers to a NodeClass that is terminating or has `Ready=False`."""
    target = review.wanted
    row = stored_class(target, review.state)
    if target is None or row is None:
        return
    if not row.live and not is_made_by_eks(target):
        fault = "is being deleted"
        remedy = "point its pool at another class" if _is_launched(review) else "use another class"
    elif row.unready is not None and target.kind in CLASS_KINDS:
        fault, remedy = f"is not Ready ({printable(row.unready[:80]) or 'no reason given'})", "repair it or use another"
    else:
        return
    if not review.is_about_to_go():
        message = f"{target} {fault}, so {_without_class(review)}; {remedy}"
        yield Problem(f"{review.path}.name", message, target.key, rests_on=(target,))


def _mismatch(reference: ClassReference) -> tuple[str, str] | None:
    """The field to change and its right value. Pairs of other providers pass."""
    provider = PROVIDERS.get(reference.kind)
    if provider:
        return None if reference.group in ("", provider.kind.group) else ("group", provider.kind.group)
    if reference.kind and reference.group in _CLASS_OF_GROUP:
        return "kind", _CLASS_OF_GROUP[reference.group]
    return None


def _goes_to_gpu_provisioner(review: PoolOrClaimReview) -> bool:
    is_labelled = not _GPU_PROVISIONER_LABELS.isdisjoint(review.obj.metadata.labels)
    return isinstance(review.obj, NodeClaim) and is_labelled


def _is_launched(review: PoolOrClaimReview) -> bool:
    """Such a claim has its node already, and its reference cannot be changed."""
    return isinstance(review, ClaimReview) and review.row is not None and review.row.launched


def _without_class(review: PoolOrClaimReview) -> str:
    if isinstance(review.obj, NodePool):
        return "the pool provisions nothing"
    return "this node runs on but cannot be replaced" if _is_launched(review) else "no node can be launched from it"
