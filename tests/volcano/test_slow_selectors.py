"""No HyperNode holds up the server. Work is counted in names tried, so that no test depends on a clock."""

from unittest import mock

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from policies.engine import Ref
from policies.engine.budget import ADMISSION_STEPS, Budget
from policies.kube import labels
from policies.kube.regex import Pattern
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.model import membership, selectors
from policies.volcano.hypernode.model.topology import Topology
from tests.support import ENGINE, engine_with, found, request_for, state_with
from tests.volcano.objects import child, hypernode, labelled, named, node, pattern
from tests.volcano.test_topology import events, play, reached

SLOW = hypernode("slow", *(pattern(f"(.?){{999}}[0-9].{{4}}(x|{i})$") for i in range(3)))
RACK = hypernode("rack", labelled(rack="r0001"))
TOP = hypernode("top", child("slow"), tier=2)


def machines(count):
    return [node(f"gpu-r{i // 16:04}-n{i % 16:02}", rack=f"r{i // 16:04}") for i in range(count)]


def put(state, *documents):
    for document in documents:
        kind = NODE if document["kind"] == "Node" else HYPERNODE
        state.put(Ref(kind, ("", document["metadata"]["name"])), msgspec.json.encode(document))


def served(*documents):
    state = state_with([])
    state.defers_work = True
    put(state, *documents)
    return state


@pytest.fixture
def tried(monkeypatch):
    """Gets an entry each time that a pattern is tried on a name, or a requirement on a Node's labels."""
    tries = []
    filter_names, matches = Pattern.filter, Pattern.matches
    monkeypatch.setattr(Pattern, "filter", lambda self, names: tries.extend(names) or filter_names(self, names))
    monkeypatch.setattr(Pattern, "matches", lambda self, name: tries.append(name) or matches(self, name))
    monkeypatch.setattr(selectors, "meets", lambda *arguments: tries.append("") or labels.meets(*arguments))
    return tries


COSTLY = {
    "slow patterns": (SLOW, 100),
    "many NotIn selectors": (hypernode("slow", *(labelled(("rack", "NotIn", f"x{i}")) for i in range(300))), 10_000),
}


@pytest.mark.parametrize("nodes_first", [True, False], ids=["Nodes first", "HyperNode first"])
@pytest.mark.parametrize(("costly", "most"), COSTLY.values(), ids=COSTLY)
def test_each_event_and_each_slice_does_little(tried, costly, most, nodes_first):
    state, nodes = served(), machines(200)
    topology, per_step = state.index(Topology), []
    for document in [*nodes, costly] if nodes_first else [costly, *nodes]:
        put(state, document)
        per_step.append(len(tried))
        tried.clear()
    assert topology.node_count("slow") is None
    while not topology.is_ready:
        state.catch_up()
        per_step.append(len(tried))
        tried.clear()
    assert max(per_step) <= most
    assert topology.node_count("slow") == state_with([*nodes, costly]).index(Topology).node_count("slow") > 0


def test_a_count_that_is_not_ready_is_unknown_and_others_stay_known():
    state, announced = served(*machines(200), RACK, SLOW, TOP), set()
    topology = state.index(Topology)
    topology.on_count_change(announced.add)
    assert [topology.node_count(name) for name in ("rack", "slow", "top")] == [16, None, None]

    status_write = request_for(TOP | {"status": {"nodeCount": 1}}, old=TOP, subresource="status")
    assert ENGINE.mutate(status_write, state).patch == []
    assert ENGINE.validate(request_for(hypernode("top", child("slow"), tier=3), old=TOP), state).facts == {}
    guarded = engine_with({"guard": {"nodesLost": 1}})
    decision = guarded.validate(request_for(TOP, operation="DELETE"), state)
    assert (found(decision), [rule for rule, _ in decision.unchecked]) == ([], ["change.too-wide"])

    while state.catch_up():
        pass
    assert announced == {"slow", "top"}
    assert ENGINE.mutate(status_write, state).patch[0]["value"] == topology.node_count("slow")


def test_a_count_is_announced_though_a_what_if_finishes_the_matching(monkeypatch):
    monkeypatch.setattr(membership, "_STEPS_PER_NODE_EVENT", 0)
    state, announced = served(RACK, *machines(20)), set()
    topology = state.index(Topology)
    topology.on_count_change(announced.add)
    assert topology.node_count("rack") is None
    with state.assuming({Ref(HYPERNODE, ("", "rack")): None}):
        pass
    assert announced == set()
    state.catch_up()
    assert (announced, topology.node_count("rack")) == ({"rack"}, 4)


def test_a_pending_hypernode_already_counts_as_a_parent():
    slow_parent = hypernode("slow", *SLOW["spec"]["members"], child("rack"), tier=2)
    state = served(*machines(200), RACK, slow_parent)
    assert not state.index(Topology).is_ready
    assert ENGINE.validate(request_for(RACK, operation="DELETE"), state).denied


def test_a_review_stops_when_its_budget_is_spent(tried):
    state = served(*machines(2000))
    decision = ENGINE.validate(request_for(SLOW, budget=Budget(ADMISSION_STEPS)), state)
    assert (found(decision), decision.facts, len(tried) < 2000) == ([], {}, True)


def test_the_rules_try_one_node_of_a_rack_and_those_of_other_racks(tried):
    state = served(*machines(64), RACK, hypernode("other", named("gpu-r0001-n07")))
    decision = ENGINE.validate(request_for(hypernode("rack", pattern("^gpu-r0001-")), old=RACK), state, details=())
    assert found(decision) == [("warn", "hypernode.shared-node", "spec.members[0]")]
    assert tried == ["gpu-r0001-n00", "gpu-r0001-n07"]


@pytest.mark.parametrize("nodes_first", [True, False], ids=["Nodes first", "racks first"])
@pytest.mark.parametrize("form", ["^gpu-r{}-", "(?i)^GPU-r{}-", "^(gpu|cpu)-r({})-", "-r{}-n[0-9]+$", r"^\w+-r{}"])
def test_an_ordinary_pattern_is_tried_only_on_its_own_rack(tried, form, nodes_first):
    nodes = machines(640)
    racks = [hypernode(f"rack-{i}", pattern(form.format(f"{i:04}"))) for i in range(40)]
    state = served(*(nodes + racks if nodes_first else racks + nodes))
    assert len(state.index(Topology).owners) == len(nodes)
    assert len(tried) <= 2 * len(nodes)


@settings(max_examples=120)
@given(events, st.lists(st.integers(0, 4), min_size=30, max_size=30), st.sampled_from([0, 1000]))
def test_a_known_count_is_true_however_events_and_slices_interleave(sequence, slices, longest_backlog):
    state = served()
    topology = state.index(Topology)
    limits = {"_STEPS_PER_SLICE": 1, "_STEPS_PER_NODE_EVENT": 30, "_LONGEST_BACKLOG": longest_backlog}
    with mock.patch.multiple(membership, **limits):
        for cluster, count in zip(play(sequence, state), slices, strict=False):
            for _ in range(count):
                state.catch_up()
            for name in cluster[HYPERNODE]:
                assert topology.node_count(name) in (None, len(reached(name, cluster)))
        while state.catch_up():
            pass
    for name in cluster[HYPERNODE]:
        assert topology.node_count(name) == len(reached(name, cluster))
