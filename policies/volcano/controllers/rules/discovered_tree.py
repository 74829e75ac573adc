"""Rules about the tree that label discovery would build from today's Nodes."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import wraps

from policies.engine import Problem, Rules, Unchecked
from policies.engine.text import counted, did_you_mean, quoted
from policies.volcano.controllers.review import DiscoveryReview
from policies.volcano.hypernode.discovery.forest import DiscoveredHyperNode, Forest
from policies.volcano.hypernode.tables import NODES

RULES = Rules[DiscoveryReview](when=lambda review: review.label_types)

_SEE_MORE = "usher check --cluster names them"
_STEPS_PER_NODE = 20
_STEPS_PER_SUGGESTION = 4_000


def _on_forest(check: Callable[[DiscoveryReview], Iterator[str]]) -> Callable[..., Iterator[Problem | Unchecked]]:
    """Make a rule from a function that yields messages. It runs if the state has a Node."""

    @wraps(check)
    def rule(review: DiscoveryReview) -> Iterator[Problem | Unchecked]:
        if review.why_no_forest:
            yield Unchecked(review.why_no_forest)
        elif review.state.rows(NODES):
            yield from (Problem(review.field, message) for message in check(review))

    return rule


@RULES.warn("volcano.discovery-two-parents")
@_on_forest
def two_parents(review: DiscoveryReview) -> Iterator[str]:
    """Label discovery would give a HyperNode two parents. The scheduler then skips every job with a topology."""
    adopted_twice = [each for each in review.forest.with_two_parents if _has_one_tier(each)]
    for key, hypernodes in _by_key(adopted_twice).items():
        first = hypernodes[0]
        (one, one_node), (other, other_node) = sorted(first.parents.items())[:2]
        example = _SEE_MORE
        if review.request.may_quote(""):
            example = f"{first.label} is under {one} on {one_node}"
            example += f" and under {other} on {other_node}"
        remedy = f"make the values of {key} unique across {one.key}, or list the highest tier first"
        if one.key != other.key:
            remedy = "give each type its own Nodes or keys"
        yield (
            f"{counted(len(hypernodes), 'HyperNode')} would get two parents ({example}),"
            f" so the scheduler would skip every job with a topology; {remedy}"
        )


@RULES.warn("volcano.discovery-missing-tier")
@_on_forest
def missing_tier(review: DiscoveryReview) -> Iterator[str]:
    """No Node has the labels for some tier of a topology type, so that tier and those above it are not built."""
    forest = review.forest
    for name, keys in forest.types.items():
        height = forest.heights[name]
        if height == len(keys):
            continue
        node_keys = _node_keys(review)
        # One file may serve clusters with different hardware. A type without a key for tier 1 has been denied.
        if not height and (not keys[0] or (forest.hypernodes and node_keys.isdisjoint(_own_keys(forest, name)))):
            continue
        key = keys[height]
        nodes = "no Node" if not height else f"no Node of tier {height}"
        lost = f"gets no tier {height + 1} or above" if height else "builds nothing"
        remedy = "; correct the key, or label the Nodes"
        if review.request.may_quote(""):
            review.request.budget.spend(_STEPS_PER_SUGGESTION * len(node_keys))
            remedy = did_you_mean(key, sorted(node_keys.difference(keys)), 0.85) or remedy
        yield f"{nodes} has the label {quoted(key)}, so the type {quoted(name)} {lost}{_deletions(review)}{remedy}"


@RULES.warn("volcano.discovery-overlap")
@_on_forest
def overlap(review: DiscoveryReview) -> Iterator[str]:
    """Two topology types reach one label at different tiers, or put one Node in two HyperNodes of tier 1."""
    hypernodes, may_quote = review.forest.hypernodes.values(), review.request.may_quote("")
    for key, mixed in _by_key([each for each in hypernodes if not _has_one_tier(each)]).items():
        tiers = " and ".join(f"{tier} in {quoted(name)}" for name, tier in sorted(mixed[0].tiers.items())[:5])
        subject = str(mixed[0].label) if may_quote else f"a value of {key}"
        yield f"{subject} is at tier {tiers}, so its HyperNode gets members of the wrong type; give each its own keys"
    if len({keys[0] for keys in review.forest.types.values()}) > 1:
        memberships = Counter(node for each in hypernodes for node in each.nodes)
        shared = sorted(node for node, count in memberships.items() if count > 1)
        if shared:
            names = review.listed(shared, 3) if may_quote else _SEE_MORE
            message = f"{counted(len(shared), 'Node')} ({names}) would be in two HyperNodes of tier 1"
            yield f"{message}, and the scheduler finds either; give each type its own Nodes"


def _has_one_tier(hypernode: DiscoveredHyperNode) -> bool:
    return len(set(hypernode.tiers.values())) == 1


def _by_key(hypernodes: list[DiscoveredHyperNode]) -> dict[str, list[DiscoveredHyperNode]]:
    by_key: dict[str, list[DiscoveredHyperNode]] = {}
    for hypernode in sorted(hypernodes, key=lambda each: each.label):
        by_key.setdefault(hypernode.label.key, []).append(hypernode)
    return by_key


def _node_keys(review: DiscoveryReview) -> set[str]:
    nodes = review.state.rows(NODES)
    review.request.budget.spend(_STEPS_PER_NODE * len(nodes))
    return set[str]().union(*nodes.values())


def _own_keys(forest: Forest, type_name: str) -> set[str]:
    """The keys of a type that no other type lists."""
    others = (keys for name, keys in forest.types.items() if name != type_name)
    return set(forest.types[type_name]).difference(*others)


def _deletions(review: DiscoveryReview) -> str:
    deleted = review.forest.deleted
    if not deleted:
        return ""
    names = f" ({review.listed(deleted, 3)})" if review.request.may_quote("") else ""
    return f", and Volcano deletes {counted(len(deleted), 'HyperNode')}{names}"
