"""What `usher explain` shows of a HyperNode: the tree below it, and what each member matches."""

from collections.abc import Callable, Collection, Iterable, Iterator

from policies.engine import Block, Grid, Tree
from policies.engine.text import counted
from policies.volcano.hypernode.model.placed import Placed
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.views import Spec

_DEEPEST_SHOWN = 32

# Joins names, and may cut a long list short.
Lister = Callable[[Collection[str]], str]


def explain_hypernode(name: str, spec: Spec, placed: Placed, topology: Topology, listed: Lister) -> Iterator[Block]:
    children = dict.fromkeys(placed.members.children.values())
    yield Tree(_heading(name, spec, placed.count), _branches(children, topology, {name}, 1))
    rows = [
        (str(i), member.type, str(member.selector or ""), _matches(i, placed, topology, listed))
        for i, member in enumerate(spec.members)
    ]
    yield Grid("Members", ("#", "Type", "Selector", "Matches"), rows)


def _branches(children: Iterable[str], topology: Topology, shown: set[str], depth: int) -> list[Tree]:
    branches = []
    for child in children:
        vertex = topology.vertices.get(child)
        if child in shown:
            branches.append(Tree(f"{child} (reached again, counted once)"))
        elif vertex is None:
            branches.append(Tree(f"{child} (not found)"))
        else:
            shown.add(child)
            below = _branches(vertex.children, topology, shown, depth + 1) if depth < _DEEPEST_SHOWN else [Tree("...")]
            branches.append(Tree(_heading(child, vertex.spec, topology.node_count(child)), below))
    return branches


def _matches(i: int, placed: Placed, topology: Topology, listed: Lister) -> str:
    if i in placed.members.void:
        return "nothing: the scheduler skips this member"
    if i in placed.members.children:
        child = placed.members.children[i]
        if child not in topology.vertices:
            return "not found"
        count = topology.node_count(child)
        return "not known" if count is None else counted(count, "Node")
    nodes = placed.selected.get(i)
    if nodes is None:
        return "not worked out: the selectors take too long"
    return f"{counted(len(nodes), 'Node')}: {listed(sorted(nodes))}" if nodes else "no Node"


def _heading(name: str, spec: Spec, count: int | None) -> str:
    tier = "no tier" if spec.tier is None else f"tier {spec.tier}"
    details = (tier, spec.tier_name, "" if count is None else counted(count, "Node"))
    return f"{name} ({', '.join(filter(None, details))})"
