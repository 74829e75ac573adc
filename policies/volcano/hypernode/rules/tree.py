"""Rules about a HyperNode's place among the others and over the Nodes, and the mutation of its count."""

from collections.abc import Iterator

from policies.engine import Edit, Problem, Problems, Rules, Unchecked
from policies.engine.text import counted, listed, quoted
from policies.volcano.hypernode.kinds import HYPERNODE, LABEL_DISCOVERY, NODE, SOURCE_LABEL, hypernode_ref
from policies.volcano.hypernode.review import HyperNodeReview
from policies.volcano.hypernode.tables import HYPERNODES, NODES_NOT_WATCHED

RULES = Rules[HyperNodeReview]()
PARENT_RULES = Rules[HyperNodeReview](when=lambda review: review.members.children)

NODE_COUNT_MUTATION = "hypernode.node-count"
_MOST_REFS = 6
_TOO_SLOW = Unchecked("the selectors take too long to match against this many Nodes")


@PARENT_RULES.deny("hypernode.cycle")
def cycle(review: HyperNodeReview) -> Problems:
    """A member is the HyperNode itself or one above it. The scheduler then skips every job with a network topology."""
    below = review.topology.lineage([review.name])
    for i, child in review.members.children.items():
        if child in below:
            way: list[str] = []
            step = child
            while step != review.name and len(way) < _MOST_REFS:
                way.append(step)
                step = below[step]
            ring = " > ".join([review.name, *way, *(["..."] if step != review.name else []), review.name])
            message = f"this member closes the cycle {ring}, which stops all topology-aware scheduling; remove it"
            yield Problem(f"spec.members[{i}]", message, child, tuple(map(hypernode_ref, way)))


@PARENT_RULES.deny("hypernode.second-parent")
def second_parent(review: HyperNodeReview) -> Problems:
    """Another HyperNode names the same child. Volcano's controller only gets a warning: it writes in any order."""
    for i, child in review.members.children.items():
        others = review.other_parents_of(child)
        if others and child != review.name:
            message = (
                f"{quoted(child)} is already a child of {listed(others, 3)}, and a second parent stops all "
                "topology-aware scheduling; remove it there first"
            )
            yield Problem(f"spec.members[{i}]", message, child, (hypernode_ref(others[0]),), review.by_volcano)


@PARENT_RULES.warn("hypernode.selector-beside-child")
def selector_beside_child(review: HyperNodeReview) -> Problems:
    """A HyperNode with children also selects Nodes by pattern or label. The scheduler does not keep those current."""
    for i in review.members.selectors:
        message = "beside a HyperNode member, this selector does not follow Node changes; move it to a leaf"
        yield Problem(f"spec.members[{i}]", message)


@RULES.deny("hypernode.in-use", on=("DELETE",))
def in_use(review: HyperNodeReview) -> Problems:
    """The deleted HyperNode is still another's child. For a discovered one, or Volcano's controller, it only warns."""
    if not review.parents:
        return
    source = review.obj.metadata.labels.get(SOURCE_LABEL)
    message = (
        f"this is still a child of {listed(review.parents, 3)}, and a deleted child that is listed can crash the "
        f"scheduler; {_how_to_delete(review, source)}"
    )
    only_warns = review.by_volcano or source is not None
    yield Problem("metadata.name", message, review.name, (hypernode_ref(review.parents[0]),), only_warns)


def _how_to_delete(review: HyperNodeReview, source: str | None) -> str:
    if source is None or review.by_volcano:
        # Volcano makes a discovered parent again at once, so deleting that one first would not help.
        rows = review.state.rows(HYPERNODES)
        if any(SOURCE_LABEL in rows["", parent].labels for parent in review.parents):
            return "remove it there first"
        return "remove it there, or delete the parent first"
    inputs = "the labels of its Nodes, or " if source == LABEL_DISCOVERY else ""
    return (
        f"discovery by {quoted(source)} will make it again, so to remove it for good change {inputs}"
        "networkTopologyDiscovery in the ConfigMap of Volcano's controller"
    )


@RULES.warn("hypernode.tier-order")
def tier_order(review: HyperNodeReview) -> Problems:
    """The tier is not above a child's, or not below the parent's, so tier limits no longer confine a job."""
    tier, vertices = review.spec.tier, review.topology.vertices
    if tier is None:
        return
    for i, child in review.members.children.items():
        other = vertices[child].spec.tier if child in vertices and child != review.name else None
        if other is not None and other >= tier:
            message = f"the child {child} has tier {other}, so tier limits do not hold; write a tier above {other}"
            yield Problem(f"spec.members[{i}]", message)
    for parent in review.parents:
        other = vertices[parent].spec.tier
        if other is not None and other <= tier:
            message = f"the parent {parent} has tier {other}, so tier limits do not hold; give it a tier above {tier}"
            yield Problem("spec.tier", message)


@RULES.warn("hypernode.tier-name-conflict")
def tier_name_conflict(review: HyperNodeReview) -> Problems:
    """The tier name is in use on another tier, so a job that names it gets either one."""
    spec = review.spec
    for tier, names in review.topology.by_tier_name.get(spec.tier_name, {}).items():
        if tier not in (spec.tier, None) and names != {review.name}:
            other = min(names - {review.name})
            message = f"{quoted(spec.tier_name)} also names tier {tier}, in {other}, so jobs get either; rename one"
            yield Problem("spec.tierName", message)
            return


@RULES.warn("hypernode.missing-child", needs=[HYPERNODE])
def missing_child(review: HyperNodeReview) -> Problems:
    """A named child does not exist."""
    topology = review.topology
    for i, child in review.members.children.items():
        if child not in topology.vertices and child != review.name:
            is_node = child in topology.nodes.labels
            remedy = "for the Node of that name, write type: Node" if is_node else "create it, or remove this member"
            yield Problem(f"spec.members[{i}]", f"there is no HyperNode {quoted(child)}, so it adds no Node; {remedy}")


@RULES.warn("hypernode.no-node", needs=[NODE])
def no_node(review: HyperNodeReview) -> Iterator[Problem | Unchecked]:
    """A named Node does not exist, or a selector matches no Node."""
    if not review.knows_nodes:
        yield Unchecked(NODES_NOT_WATCHED)
        return
    for i, survey in review.placed.surveys.items():
        if not survey.selects_any:
            name = review.members.nodes.get(i)
            selector = review.spec.members[i].selector
            fault = f"there is no Node {quoted(name)}" if name else f"no Node matches {quoted(selector)}"
            is_child = name != review.name and name in review.topology.vertices
            remedy = "for the HyperNode of that name, write type: HyperNode" if is_child else "check the spelling"
            yield Problem(f"spec.members[{i}]", f"{fault}, so this member adds nothing today; {remedy}")
    if len(review.placed.surveys) < review.placed.node_members:
        yield _TOO_SLOW


@RULES.warn("hypernode.shared-node")
def shared_node(review: HyperNodeReview) -> Iterator[Problem | Unchecked]:
    """Another HyperNode selects the same Node directly, so the scheduler places it in either."""
    topology, surveys = review.topology, review.placed.surveys
    for i, survey in surveys.items():
        if survey.shared:
            shared = survey.shared
            others = set[str]().union(*{topology.owners[node] for node in shared})
        elif not survey.selects_any and i in review.members.nodes:
            # A Node that does not exist yet is shared all the same if another HyperNode names it.
            shared = [review.members.nodes[i]]
            others = set(topology.naming.get(review.members.nodes[i], ()))
        else:
            continue
        others.discard(review.name)
        if others:
            message = (
                f"this member shares {counted(len(shared), 'Node')} ({listed(sorted(shared), 3)}) "
                f"with {listed(sorted(others), 3)}, so the scheduler picks either; keep each Node in one leaf"
            )
            yield Problem(f"spec.members[{i}]", message)
    if len(surveys) < review.placed.node_members:
        yield _TOO_SLOW
    elif surveys and topology.pending and any(name != review.name for name in topology.pending):
        yield Unchecked("the selectors of other HyperNodes are still being matched")


@RULES.mutation(NODE_COUNT_MUTATION, on=("UPDATE",), subresource="status")
def node_count(review: HyperNodeReview) -> Iterator[Edit]:
    """In a status write, `nodeCount` becomes the number of distinct existing Nodes that the HyperNode reaches."""
    if review.request.by_usher or not review.state.is_current(NODE, HYPERNODE):
        return
    # The API server ignores the spec of a status write, so the stored one counts.
    count = review.old_count
    if count is None:
        return
    yield Edit(("status", "nodeCount"), count)
    # The writer has already been entered as the count's manager. That alone would be a change, and raise an event.
    stored, written = review.old_document or {}, review.document.get("status")
    if stored.get("status") == {**(written if isinstance(written, dict) else {}), "nodeCount": count}:
        metadata = stored.get("metadata")
        if isinstance(metadata, dict) and metadata.get("managedFields"):
            yield Edit(("metadata", "managedFields"), metadata["managedFields"])
