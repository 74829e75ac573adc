"""How long HyperNodes can hold up the server's loop, and what their patterns cost to load. All of it is in process."""

import gc
import json
import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from statistics import median

from bench import fleets
from bench.harness import ROUNDS, Bench, ratios, report
from policies.builtin import FAMILIES
from policies.engine import Engine, Ref, State
from policies.engine.budget import ADMISSION_STEPS, Budget
from policies.engine.config import parse_config
from policies.engine.manifest import Manifest
from policies.engine.views import Document
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.model.topology import Topology

_NODES = 50_000
_SLICES = 60
_RACK = "example.com/rack"
_PATTERNS = ("(?i)^gpu-r{}-", "^(gpu|cpu)-r({})-", "-r{}-n[0-9]+$")

_Event = tuple[Ref, bytes]


def _event(document: Document) -> _Event:
    kind = NODE if document["kind"] == "Node" else HYPERNODE
    return Ref(kind, ("", document["metadata"]["name"])), json.dumps(document).encode()


def _loaded(engine: Engine, events: Iterable[_Event]) -> State:
    """A state as the server holds it."""
    state = engine.new_state(watched_only=True)
    state.defers_work = True
    state.complete.update(engine.kinds.values())
    for ref, text in events:
        state.put(ref, text)
    while state.catch_up():
        pass
    return state


def _milliseconds(action: Callable[[], object]) -> float:
    started = time.process_time()
    action()
    return (time.process_time() - started) * 1e3


def _costly_selectors() -> Iterator[tuple[str, list[Document]]]:
    """Each list is within usher's limits and etcd's."""

    def patterns(texts: Iterable[str]) -> list[Document]:
        return [{"regexMatch": {"pattern": text}} for text in texts]

    def terms(operator: str, values: Iterable[list[str]]) -> list[Document]:
        return [{"key": _RACK, "operator": operator, "values": each} for each in values]

    def labels(expressions: list[Document]) -> Document:
        return {"labelMatch": {"matchExpressions": expressions}}

    yield "20 slow patterns", patterns(f"(.?){{999}}[0-9].{{6}}(x|{i})$" for i in range(20))
    yield "1,000 patterns without text", patterns(f"[^x]*[0-5].{{{i % 9 + 3}}}[^-{i}]$" for i in range(1000))
    yield "1,000 branching patterns", patterns(f"(g|c)(p|q)(u|v)(-|x).(0|1)(2|3).*{i}" for i in range(1000))
    yield "4,000 optional repeats", patterns(["u{0,1000}" * 4])
    yield "2,000 NotIn selectors", [labels([term]) for term in terms("NotIn", ([f"r{i:04}"] for i in range(2000)))]
    yield "20,000 terms", [labels(terms("NotIn", ([f"x{i}"] for i in range(20_000))))]
    yield "140,000 values", [labels(terms("In", [[f"r{i:04}" for i in range(140_000)]]))]
    yield "100,000 labels", [{"labelMatch": {"matchLabels": {f"k{i}": "" for i in range(100_000)}}}]
    yield "2,000 selectors and a fault", [*(labels([term]) for term in terms("NotIn", [["x"]] * 1999)), labels([])]
    yield "45,000 misspelt operators", [labels([{"key": "k", "operator": "in"}] * 45_000)]
    yield "20,000 names", [{"exactMatch": {"name": f"gpu-r{i // 16:04}-n{i % 16:02}"}} for i in range(20_000)]
    yield "all Nodes", [labels([{"key": _RACK, "operator": "Exists"}])]


def stalls(_: Bench) -> None:
    """The longest that one costly HyperNode holds the loop at 50,000 Nodes (in process)"""
    engine = Engine(FAMILIES, parse_config({"guard": {"nodesLost": 64}}, FAMILIES))
    state = _loaded(engine, map(_event, (*map(fleets.node, range(_NODES)), *fleets.hypernodes(_NODES))))
    # The server does this too once it is ready.
    gc.freeze()
    joining = [_event(fleets.node(number)) for number in range(_NODES, _NODES + 20)]
    for name, selectors in _costly_selectors():
        document = fleets.leaf("costly")
        document["spec"]["members"] = [{"type": "Node", "selector": selector} for selector in selectors]
        ref, text = _event(document)
        manifest = Manifest(document, engine)
        reviews = [_review_milliseconds(engine, state, manifest, None)]
        events = [_milliseconds(partial(state.put, ref, text))]
        events += (_milliseconds(state.catch_up) for _slice in range(_SLICES))
        events += (_milliseconds(partial(state.put, *event)) for event in joining)
        reviews.append(_review_milliseconds(engine, state, manifest, manifest))
        events += (_milliseconds(partial(state.put, each, None)) for each, _text in (*joining, (ref, text)))
        report(f"{name}: the longest event or slice", [max(events)], "ms", most=100)
        report(f"{name}: the longest review", [max(reviews)], "ms", most=500)
    gc.unfreeze()


def _review_milliseconds(engine: Engine, state: State, manifest: Manifest, old: Manifest | None) -> float:
    """A dry run with a guard, which is the most that admission does."""
    request = manifest.request("UPDATE" if old else "CREATE", "admission", time.time(), old)
    request.budget, request.dry_run = Budget(ADMISSION_STEPS), True
    return _milliseconds(lambda: engine.validate(request, state, details=["preview"]))


def patterns(_: Bench) -> None:
    """Loading 8,000 Nodes and their racks, against racks with a pattern like ^gpu-r0001- (in process)"""
    engine, size = Engine(FAMILIES), 8_000
    nodes = [_event(fleets.node(number)) for number in range(size)]

    def costs(pattern: str) -> list[float]:
        """With the Nodes first, and with the racks first."""
        racks = [fleets.leaf(f"{rack:04}", pattern.format(f"{rack:04}")) for rack in range(fleets.racks_for(size))]
        for rack in racks:
            del rack["spec"]["members"][0]
        events = list(map(_event, racks))

        def load(order: list[_Event]) -> None:
            if len(_loaded(engine, order).index(Topology).owners) != size:
                raise RuntimeError(f"{pattern} does not select every Node")

        orders = (nodes + events, events + nodes)
        return [median(_milliseconds(partial(load, order)) for _round in range(ROUNDS)) for order in orders]

    plain = costs("^gpu-r{}-")
    report("the plain pattern", plain, "ms")
    for pattern in _PATTERNS:
        report(f"{pattern.format('0001')}, in the worse order", [max(ratios(costs(pattern), plain))], most=3)
