"""Edits of a pool or a class that make Karpenter replace nodes."""

from collections.abc import Iterator, Mapping

from policies.engine import Object, Problem, Rules, State, Unchecked
from policies.engine.inspection import missing_state
from policies.engine.text import counted, listed
from policies.karpenter.kinds import CLASS_USER_KINDS, NODE_CLAIM
from policies.karpenter.model.drift import REQUIREMENTS, Drift, DriftCause, PoolSetup, remark_on_outdated
from policies.karpenter.review import ClassReview, PoolReview
from policies.karpenter.tables import NodeLinks

CLASS_RULES = Rules[ClassReview[Object]]()
SELECTOR_RULES = Rules[ClassReview[Object]]()
POOL_RULES = Rules[PoolReview]()

_MOST_POOLS_NAMED = 3
# Pointing the pool at a copy of the class would replace every node too.
_CLASS_ADVICE = "to keep them, leave this class and its pools as they are, and add a new class with a new pool"


@POOL_RULES.warn("nodeclass.pool-replaces-nodes", on=("UPDATE",))
def pool_replaces_nodes(review: PoolReview) -> Iterator[Problem | Unchecked]:
    """An edit changes a hashed field of a NodePool's template, or makes its requirements exclude nodes that run,
    so those nodes drift and are replaced."""
    edit = review.edit
    if edit is None:
        return
    drift = edit.drift(review.state.index(NodeLinks).claims_in(review.key[1]))
    causes = {cause: names for cause, names in drift.by_cause.items() if cause.is_sure}
    for cause, names in causes.items():
        pace = edit.after.pace(review.state)
        if cause.field == REQUIREMENTS:
            fault, advice = "fail the requirements and", "to keep them, allow the labels that they have"
        else:
            fault, advice = "drift and", "to keep them, leave the template as it is and put the change in a new pool"
        message = (
            f"{len(names)} of {counted(len(drift.before), 'node')} would {fault} be replaced, "
            f"{pace.clause}; {advice}{_of_outdated(drift.outdated)}"
        )
        yield Problem(cause.field, message)
    if not causes and not review.state.is_complete(NODE_CLAIM):
        yield Unchecked(missing_state([NODE_CLAIM]))


@CLASS_RULES.warn("nodeclass.replaces-nodes", on=("UPDATE",))
def class_replaces_nodes(review: ClassReview[Object]) -> Iterator[Problem | Unchecked]:
    """An edit changes a field in the provider's hash of a NodeClass, so the nodes of its pools drift and are
    replaced."""
    if review.edit is None or not review.edit.hashed:
        return
    drifts = review.drift_by_pool
    outdated = sum(drift.outdated for _, drift in drifts.values())
    for cause in review.edit.hashed:
        losses = _losses(cause, drifts, review.state)
        if losses:
            yield Problem(cause.field, f"this change replaces {losses}; {_CLASS_ADVICE}{_of_outdated(outdated)}")
    yield from _unknown_users(review)


@SELECTOR_RULES.warn("nodeclass.likely-replaces-nodes", on=("UPDATE",))
def selector_replaces_nodes(review: ClassReview[Object]) -> Iterator[Problem | Unchecked]:
    """An edit pins an EC2NodeClass to another image or to other security groups, so its nodes are all but certain
    to drift and be replaced."""
    if review.edit is None:
        return
    drifts = review.drift_by_pool
    # Where the hash already replaces every such node, the selector adds nothing.
    causes = (cause for _, drift in drifts.values() if drift.near_certain for cause in drift.by_cause)
    for cause in dict.fromkeys(cause for cause in causes if cause.is_near_certain):
        message = f"this change almost certainly replaces {_losses(cause, drifts, review.state)}; {_CLASS_ADVICE}"
        yield Problem(cause.field, message)
    if not review.edit.hashed:
        yield from _unknown_users(review)


def _losses(cause: DriftCause, drifts: Mapping[str, tuple[PoolSetup, Drift]], state: State) -> str:
    """How many nodes a cause replaces, in which pools and how fast. It is empty if there are none."""
    lost = {name: len(drift.by_cause[cause]) for name, (_, drift) in drifts.items() if cause in drift.by_cause}
    if not lost:
        return ""
    total = counted(sum(lost.values()), "node")
    largest = sorted(lost, key=lambda name: -lost[name])[:_MOST_POOLS_NAMED]
    paces = {name: drifts[name][0].pace(state).clause for name in largest}
    if len(lost) == 1:
        return f"{total} of NodePool {largest[0]}, {paces[largest[0]]}"
    named = [f"{lost[name]} of NodePool {name} ({paces[name]})" for name in largest]
    others = f", and those of {counted(len(lost) - len(named), 'more pool')}" if len(lost) > len(named) else ""
    return f"{total}: {listed(named)}{others}"


def _of_outdated(count: int) -> str:
    return f" ({remark_on_outdated(count)})" if count else ""


def _unknown_users(review: ClassReview[Object]) -> Iterator[Unchecked]:
    unknown = review.state.incomplete(*CLASS_USER_KINDS)
    if unknown:
        yield Unchecked(missing_state(unknown))
