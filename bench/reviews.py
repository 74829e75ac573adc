"""What a review costs, on state from files."""

import json
import time

from bench import fleets
from bench.harness import ROUNDS, Bench, Load, ratios, report, resident_megabytes, reviews_to
from policies.builtin import FAMILIES
from policies.engine import Ref
from policies.engine.batch import state_of
from policies.engine.engine import Engine
from policies.engine.manifest import Manifest
from policies.volcano.hypernode.kinds import NODE
from policies.volcano.hypernode.model.topology import Topology

SIZES = (5_000, 50_000)


def stateless(bench: Bench) -> None:
    """A PropagationPolicy on empty state, beside the bare server and OPA"""
    review = fleets.policy_review()
    bare, url = bench.bare()
    loads = {"bare server": Load(bare, f"{url}/validate", review), "OPA": Load(*bench.opa(), review)}
    costs = bench.compare(loads | {"usher": reviews_to(bench.usher_on([]), review)})
    report("usher's reviews per CPU second, against OPA's", ratios(costs["OPA"], costs["usher"]), least=2)
    report("usher's CPU per review, against the bare server's", ratios(costs["usher"], costs["bare server"]))


def racks(bench: Bench) -> None:
    """An edit of a leaf HyperNode with a label selector and a pattern that usher has not seen"""
    loads = {"OPA, stateless": Load(*bench.opa(), fleets.policy_review())}
    for size in SIZES:
        usher = bench.usher_on([*map(fleets.node, range(size)), *fleets.hypernodes(size)])
        patterns = {"anchored": "^gpu-r@R@-(n[0-9]+|x@N@)$", "unanchored": "(r@R@-n|x@N@)[0-9]+"}
        for name, pattern in patterns.items():
            loads[f"{name}, {size:,} Nodes"] = reviews_to(usher, fleets.leaf_review(pattern), fleets.racks_for(size))
    costs = bench.compare(loads)
    small, large = (costs[f"anchored, {size:,} Nodes"] for size in SIZES)
    report("usher's rate at 5,000 Nodes, against OPA's", ratios(costs["OPA, stateless"], small), least=1)
    report("the cost at 50,000 Nodes, against 5,000", ratios(large, small), most=1.5)


def node_events(_: Bench) -> None:
    """A Node joins or leaves, up to the new counts of its rack, spine and root (in process)"""
    engine = Engine(FAMILIES)
    states = [
        state_of(engine, (Manifest(d, engine) for d in (*map(fleets.node, range(size)), *fleets.hypernodes(size))))
        for size in SIZES
    ]
    costs: list[list[float]] = [[], []]
    for state, size, spent in zip(states, SIZES, costs, strict=True):
        topology, changed = state.index(Topology), list[str]()
        topology.on_count_change(changed.append)
        nodes = [fleets.node(number) for number in range(0, size, size // 1000)]
        events = [
            (Ref(NODE, ("", n["metadata"]["name"])), text) for n in nodes for text in (None, json.dumps(n).encode())
        ]
        for _round in range(ROUNDS):
            started = time.process_time()
            for ref, text in events:
                changed.clear()
                state.put(ref, text)
                if {name: topology.node_count(name) for name in changed}["root"] != size - (text is None):
                    raise RuntimeError("the root's count is wrong")
            spent.append((time.process_time() - started) / len(events) * 1e6)
        report(f"{size:,} Nodes: CPU per event", spent, "us")
    report("the cost at 50,000 Nodes, against 5,000", ratios(costs[1], costs[0]), most=1.5)


def growth(bench: Bench) -> None:
    """Resident memory over a million distinct reviews, at 5,000 Nodes"""
    usher = bench.usher_on([*map(fleets.node, range(5000)), *fleets.hypernodes(5000)])
    leaves = reviews_to(usher, fleets.leaf_review("^gpu-r@R@-(n[0-9]+|x@N@)$"), fleets.racks_for(5000))
    policies = reviews_to(usher, fleets.policy_review())
    # The first reviews fill the bounded caches.
    for load in (leaves, policies):
        bench.send(load, 5)
    before, answered = resident_megabytes(usher.process), 0
    while answered < 1_000_000:
        answered += bench.send(leaves, 5) + bench.send(policies, 10)
    report(f"growth over {answered:,} reviews", [resident_megabytes(usher.process) - before], "MB", most=1)
