"""The outcome of the fit test in words, for findings and for `usher explain`."""

from collections import Counter
from collections.abc import Iterator

from policies.engine import Block, Grid
from policies.engine.text import counted, quoted
from policies.kube import quantity
from policies.volcano.hypernode.jobs.model.assessment import Assessment, Candidates
from policies.volcano.hypernode.jobs.model.domains import VIRTUAL_ROOT
from policies.volcano.hypernode.jobs.model.fit import PLENTY, Closed, JobFit, Obstacle, Room

_OBSTACLES_SHOWN = 3


def need_of(room: Room, assessment: Assessment) -> str:
    """`6 Pods`, `6 Pods of the task "worker"` or `48 nvidia.com/gpu`."""
    if room.resource:
        return f"{quantity.show(room.needed)} {room.resource[:80]}"
    test = assessment.test
    if not isinstance(test, JobFit):
        return "a Node"
    pods = counted(room.needed, "Pod")
    if room.task is not None and len(test.tasks) > 1:
        name = test.tasks[room.task].name
        pods += f" of the task {quoted(name)}" if name else f" of tasks[{room.task}]"
    sizes = {task.partition_size for i, task in enumerate(test.tasks) if room.task in (None, i)}
    return f"{pods}, in partitions of {max(sizes)}," if len(sizes) == 1 and max(sizes) > 1 else pods


def supply_of(room: Room, assessment: Assessment, candidates: Candidates, *, may_quote: bool) -> str:
    """`room for 4 (1 Node is cordoned)`. Without `may_quote` it shows no taint and no amount of a resource."""
    if not candidates.shape.census:
        return "no Node"
    supply = f"room for {room.available}"
    if room.resource:
        supply = quantity.show(room.available) if may_quote else "less"
    causes = _causes(assessment.test.obstacles(candidates.shape, room), may_quote)
    return f"{supply} ({causes})" if causes else supply


def _causes(obstacles: Counter[Obstacle], may_quote: bool) -> str:
    counts: Counter[Obstacle] = Counter()
    for obstacle, count in obstacles.items():
        is_hidden = obstacle.why is Closed.TAINTED and not may_quote
        counts[Obstacle(obstacle.why) if is_hidden else obstacle] += count
    ranked = sorted(counts, key=lambda obstacle: (-counts[obstacle], obstacle.why.value, obstacle.subject))
    return ", ".join(_cause(obstacle, counts[obstacle]) for obstacle in ranked[:_OBSTACLES_SHOWN])


def _cause(obstacle: Obstacle, count: int) -> str:
    nodes = counted(count, "Node")
    are, have, do = ("is", "has", "does") if count == 1 else ("are", "have", "do")
    match obstacle.why:
        case Closed.NOT_SELECTED:
            return f"{nodes} {do} not match its node selector or affinity"
        case Closed.CORDONED:
            return f"{nodes} {are} cordoned"
        case Closed.TAINTED:
            return f"{nodes} {have} {f'the taint {obstacle.subject}' if obstacle.subject else 'a taint'}"
        case Closed.TOO_SMALL:
            return f"{nodes} {have} too little {obstacle.subject[:80]} for one Pod"


def reason_for(candidates: Candidates, assessment: Assessment) -> str:
    """The tightest need of the gang in these HyperNodes, whether or not it is met."""
    test = assessment.test
    room = test.shortage(candidates.shape) or test.tightest(candidates.shape)
    if room is None:
        return "it needs nothing that usher compares with Nodes"
    if room.available >= PLENTY // 2:
        return "a Node does not report its resources"
    supply = supply_of(room, assessment, candidates, may_quote=True)
    return f"needs {need_of(room, assessment).removesuffix(',')}; has {supply}"


def explain(assessment: Assessment) -> Iterator[Block]:
    limit = assessment.own_limit
    if limit is None and not (assessment.is_job and assessment.limits):
        yield "No tier limit confines it as a whole, so it may span the cluster."
    elif assessment.is_unenforced:
        yield "The scheduler's file does not enforce tier limits, so from Volcano v1.14 it may span the cluster."
    elif assessment.why_not_tested:
        yield f"Whether it could fit was not tested: {assessment.why_not_tested}."
    elif any(assessment.candidates()):
        title = "The whole cluster" if limit is None else f"HyperNodes up to tier {limit}"
        yield Grid(f"{title}, as if empty", ("HyperNode", "Tier", "Nodes", "Could fit", "Room"), _rows(assessment))
    else:
        yield f"No HyperNode is at or below tier {limit}."


def _rows(assessment: Assessment) -> list[tuple[str, ...]]:
    """Those that could hold the gang come first, and then those that lack least."""
    ranked = []
    for each in assessment.candidates():
        shortage = assessment.test.shortage(each.shape)
        nodes = sum(count for _, count in each.shape.census)
        cells = (str(each.tier), str(nodes), "no" if shortage else "yes", reason_for(each, assessment))
        for name in each.names:
            order = (-(shortage.share if shortage else 1), each.tier, name)
            ranked.append((order, ("(all Nodes)" if name == VIRTUAL_ROOT else name, *cells)))
    return [row for _, row in sorted(ranked)]
