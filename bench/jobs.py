"""What the test of whether a job could fit costs."""

import json
import time
from collections.abc import Callable

from bench import fleets
from bench.harness import ROUNDS, Bench, ratios, report
from policies.builtin import FAMILIES
from policies.engine import Engine, Ref, State
from policies.engine.views import Document
from policies.volcano.hypernode.kinds import NODE

SIZES = (5_000, 50_000)
_ALLOCATABLE = {"cpu": "96", "memory": "1Ti", "pods": "110", "nvidia.com/gpu": "8"}


def fit_test(_: Bench) -> None:
    """A Job that is one Node too large for any rack, beside an edit of a leaf HyperNode (in process)"""
    engine = Engine(FAMILIES)
    leaf, job, after_event = zip(*(_costs(engine, size) for size in SIZES), strict=True)
    report("a fit test at 5,000 Nodes, against a leaf's review", ratios(job[0], leaf[0]), most=10)
    report("a fit test at 50,000 Nodes, against 5,000", ratios(job[1], job[0]), most=10)
    report("the first after a Node event, against a leaf's review", ratios(after_event[0], leaf[0]), most=10)
    report("the first after a Node event at 50,000 Nodes, against 5,000", ratios(*reversed(after_event)), most=10)


def _costs(engine: Engine, size: int) -> tuple[list[float], list[float], list[float]]:
    state = engine.state_of([*map(_node, range(size)), *fleets.hypernodes(size)])
    drained = _node(0)
    ref = Ref(NODE, ("", drained["metadata"]["name"]))
    events = [json.dumps(drained | {"spec": {"unschedulable": cordoned}}).encode() for cordoned in (False, True)]

    def review_leaf(serial: int) -> None:
        edited = fleets.leaf("0001", f"^gpu-r0001-(n[0-9]+|x{serial})$")
        _expect(engine, state, edited, fleets.leaf("0001"), [])

    def review_job(serial: int) -> None:
        _expect(engine, state, _job(serial), None, ["hypernode.no-room"])

    def review_job_after_event(serial: int) -> None:
        state.put(ref, events[serial % 2])
        review_job(serial)

    review_job(0)
    costs = _microseconds(review_leaf), _microseconds(review_job), _microseconds(review_job_after_event)
    for what, values in zip(("a leaf's review", "a fit test", "a Node event and a fit test"), costs, strict=True):
        report(f"{size:,} Nodes: CPU for {what}", values, "us")
    return costs


def _node(number: int) -> Document:
    return fleets.node(number) | {"status": {"allocatable": _ALLOCATABLE}}


def _job(serial: int) -> Document:
    container = {"name": "main", "resources": {"limits": {"nvidia.com/gpu": 8, "cpu": f"{1000 + serial}m"}}}
    pod = {"containers": [container], "nodeSelector": {"feature.example.com/trait-0": "value-0"}}
    task = {"name": "worker", "replicas": fleets.NODES_PER_RACK + 1, "template": {"spec": pod}}
    return {
        "apiVersion": "batch.volcano.sh/v1alpha1",
        "kind": "Job",
        "metadata": {"name": f"train-{serial}", "namespace": "ml"},
        "spec": {"networkTopology": {"highestTierAllowed": 1}, "tasks": [task]},
    }


def _expect(engine: Engine, state: State, new: Document, old: Document | None, rules: list[str]) -> None:
    request = engine.request(new, old, time=0)
    request.origin = "admission"
    findings = engine.validate(request, state, details=()).findings
    if [finding.rule for finding in findings] != rules:
        raise RuntimeError(f"unexpected findings: {findings}")


def _microseconds(review: Callable[[int], None], repeats: int = 40) -> list[float]:
    costs = []
    for number in range(ROUNDS):
        started = time.process_time()
        for serial in range(number * repeats, (number + 1) * repeats):
            review(serial)
        costs.append((time.process_time() - started) / repeats * 1e6)
    return costs
