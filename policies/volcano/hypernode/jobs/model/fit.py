"""Could a HyperNode hold a gang, if it were empty?

The test is ours, and errs only towards yes. It ignores running Pods, queues, volumes, ports, Pod affinity and
spreading, and that Volcano's `allocate` action packs greedily.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from policies.engine.budget import Budget
from policies.volcano.hypernode.jobs.model.domains import Census, Lens, NodeClass, Shape
from policies.volcano.hypernode.jobs.model.gang import JobDemand, TaskDemand

# What a Node that does not report its resources has of each, and how many Pods it takes.
PLENTY = 10**40

_STEPS_PER_CLASS = 20
_STEPS_PER_COMPARISON = 15
_STEPS_PER_TASK = 100


class Closed(Enum):
    """Why a Node takes no Pod of a task."""

    NOT_SELECTED = auto()
    CORDONED = auto()
    TAINTED = auto()
    TOO_SMALL = auto()


class Obstacle(NamedTuple):
    why: Closed
    # The key of the taint, or the name of the resource.
    subject: str = ""


class Room(NamedTuple):
    """One thing that a gang needs, and how much of it a HyperNode has."""

    needed: int
    available: int
    # A resource, in billionths. Without one the amounts are Pods.
    resource: str = ""
    # The position of the task whose Pods are meant. None stands for all tasks.
    task: int | None = None

    @property
    def suffices(self) -> bool:
        return self.available >= self.needed

    @property
    def share(self) -> float:
        """How much of the need is met, from 0 to 1."""
        return 1.0 if self.suffices else max(self.available, 0) / self.needed


class FitTest:
    """The test of one gang."""

    lens = Lens()

    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    def rooms(self, shape: Shape) -> Iterator[Room]:
        """Each thing that the gang needs. It could fit if all of them suffice."""
        raise NotImplementedError

    def fits(self, shape: Shape) -> bool:
        return all(room.suffices for room in self.rooms(shape))

    def shortage(self, shape: Shape) -> Room | None:
        """The need that is furthest from being met. A lack of room for Pods ranks before a lack of resources."""
        lacking = [room for room in self.rooms(shape) if not room.suffices]
        return min(lacking, key=lambda room: (bool(room.resource), room.share), default=None)

    def tightest(self, shape: Shape) -> Room | None:
        """Where the gang fits, the need with the least to spare."""
        rooms = [room for room in self.rooms(shape) if room.needed > 0]
        # The room for all tasks is capped at the replicas, so it would always look the tightest.
        uncapped = [room for room in rooms if room.resource or room.task is not None]
        return min(uncapped or rooms, key=lambda room: room.available * 1000 // room.needed, default=None)

    def obstacles(self, shape: Shape, room: Room) -> Counter[Obstacle]:
        """How many of the Nodes add nothing to this room, and why."""
        return Counter()

    def _total(self, resource: str, nodes: list[tuple[NodeClass, int]]) -> int:
        self._budget.spend(_STEPS_PER_CLASS * (1 + len(nodes)))
        return sum(
            PLENTY if capacity.allocatable is None else count * capacity.allocatable.get(resource, 0)
            for (capacity, _), count in nodes
        )


class PodGroupFit(FitTest):
    """A PodGroup shows no Pods. Volcano compares its `minResources` with all Nodes, the cordoned ones too."""

    def __init__(self, resources: Mapping[str, int], budget: Budget) -> None:
        super().__init__(budget)
        self._resources = resources

    def rooms(self, shape: Shape) -> Iterator[Room]:
        if not shape.census:
            yield Room(needed=1, available=0)
            return
        nodes = list(shape.census)
        for resource, amount in self._resources.items():
            yield Room(amount, self._total(resource, nodes), resource)


class JobFit(FitTest):
    def __init__(self, demand: JobDemand, budget: Budget) -> None:
        super().__init__(budget)
        self.demand = demand
        self.tasks = demand.tasks
        # The positions of the tasks that request something.
        self._placed = [i for i, task in enumerate(self.tasks) if task.requests]
        placed = [self.tasks[i] for i in self._placed]
        self.lens = Lens(
            label_keys=tuple(sorted({key for task in placed for key in task.node_filter.label_keys})),
            partition_limits=tuple(sorted({t.partition_limit for t in placed if t.partition_limit is not None})),
        )
        self._needed: Counter[str] = Counter()
        for task in placed:
            self._needed.update({resource: amount * task.need for resource, amount in task.requests.items()})
        self._per_node: dict[tuple[int, NodeClass], int | Obstacle] = {}

    def rooms(self, shape: Shape) -> Iterator[Room]:
        self._budget.spend(_STEPS_PER_TASK * len(self.tasks))
        placeable = 0
        for i, task in enumerate(self.tasks):
            slots = self._slots(i, shape) if task.requests else task.replicas
            placeable += min(slots, task.replicas)
            if task.requests:
                yield Room(task.need, slots, task=i)
        yield Room(self.demand.minimum, placeable)
        if len(self._placed) > 1:
            # Each task was given the Nodes to itself above, but they share them.
            self._budget.spend(_STEPS_PER_CLASS * len(shape.census) * len(self._placed))
            open_nodes = [(node, count) for node, count in shape.census if self._is_open_to_any(node)]
            for resource, amount in self._needed.items():
                yield Room(amount, self._total(resource, open_nodes), resource)

    def obstacles(self, shape: Shape, room: Room) -> Counter[Obstacle]:
        positions = self._placed if room.task is None else [room.task]
        found: Counter[Obstacle] = Counter()
        for node, count in shape.census if positions else ():
            outcomes = [self._on_node(i, node) for i in positions]
            closed = [outcome for outcome in outcomes if isinstance(outcome, Obstacle)]
            if len(closed) == len(outcomes):
                found[closed[0]] += count
        return found

    def _slots(self, position: int, shape: Shape) -> int:
        """How many Pods of a task the HyperNode takes, in whole partitions."""
        task = self.tasks[position]
        places = [(shape.census, 1)]
        if task.partition_limit is not None:
            places = list(shape.partition_places[self.lens.partition_limits.index(task.partition_limit)])
        partitions = sum(count * (self._pods(position, census) // task.partition_size) for census, count in places)
        return partitions * task.partition_size

    def _pods(self, position: int, census: Census) -> int:
        self._budget.spend(_STEPS_PER_CLASS * (1 + len(census)))
        total = 0
        for node, count in census:
            pods = self._on_node(position, node)
            if not isinstance(pods, Obstacle):
                total += pods * count
        return total

    def _is_open_to_any(self, node: NodeClass) -> bool:
        outcomes = (self._on_node(i, node) for i in self._placed)
        return any(not isinstance(outcome, Obstacle) or outcome.why is Closed.TOO_SMALL for outcome in outcomes)

    def _on_node(self, position: int, node: NodeClass) -> int | Obstacle:
        key = position, node
        if key not in self._per_node:
            self._per_node[key] = self._judge_node(self.tasks[position], node)
        return self._per_node[key]

    def _judge_node(self, task: TaskDemand, node: NodeClass) -> int | Obstacle:
        """How many Pods of the task one such Node takes, or why it takes none."""
        (capacity, values), node_filter = node, task.node_filter
        comparisons = node_filter.label_cost + node_filter.taint_cost * (1 + len(capacity.taints))
        self._budget.spend(_STEPS_PER_COMPARISON * (comparisons + len(values) + len(task.requests)))
        labels = {key: value for key, value in zip(self.lens.label_keys, values, strict=True) if value is not None}
        if not node_filter.selects(labels):
            return Obstacle(Closed.NOT_SELECTED)
        if capacity.cordoned and not node_filter.tolerates_cordon():
            return Obstacle(Closed.CORDONED)
        for taint in node_filter.untolerated(capacity.taints):
            return Obstacle(Closed.TAINTED, taint.key)
        room = capacity.allocatable
        if room is None:
            return PLENTY
        pods, scarcest = min((room.get(name, 0) // amount, name) for name, amount in task.requests.items())
        return pods if pods > 0 else Obstacle(Closed.TOO_SMALL, scarcest)
