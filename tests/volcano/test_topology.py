"""The indexes against a plain walk over all objects, after every event of a random sequence."""

from unittest import mock

import msgspec
import re2
from hypothesis import given, settings
from hypothesis import strategies as st

from policies.engine import Ref
from policies.kube.labels import LabelSelector
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.model import node_index
from policies.volcano.hypernode.model.topology import Topology
from policies.volcano.hypernode.tables import HYPERNODES
from tests.support import ENGINE, request_for, state_with
from tests.volcano.objects import child, hypernode, labelled, named, node, pattern

NODE_NAMES = ["a", "a-1", "a-10", "a-2", "b-1", "b-a-1", "c.1"]
GROUP_NAMES = ["a", "p", "q", "r"]
PATTERNS = ["^a", "^a-1$", "^a-[0-9]+$", "a-1", "-1$", "^a-2|^b", "2|c", "(?i)^B", ".", r"^c\.", "^(a|b)-1", "^z"]

_keys, _values = st.sampled_from("klm"), st.sampled_from(["x", "y", ""])
_expressions = st.tuples(_keys, st.sampled_from(["Exists", "DoesNotExist"])) | st.builds(
    lambda key, operator, values: (key, operator, *values),
    _keys,
    st.sampled_from(["In", "NotIn"]),
    st.lists(_values, min_size=1, max_size=3),
)
_members = st.one_of(
    st.sampled_from(NODE_NAMES).map(named),
    st.sampled_from(GROUP_NAMES).map(child),
    st.sampled_from(PATTERNS).map(pattern),
    st.builds(
        lambda terms, labels: labelled(*terms, **labels),
        st.lists(_expressions, max_size=2),
        st.dictionaries(_keys, _values, max_size=2),
    ),
)
hypernodes = st.builds(
    lambda name, members, tier_name: hypernode(name, *members, tierName=tier_name),
    st.sampled_from(GROUP_NAMES),
    st.lists(_members, max_size=3),
    st.sampled_from(["", "rack"]),
)
nodes = st.builds(
    lambda name, labels: node(name, **labels), st.sampled_from([*NODE_NAMES, "B-1"]), st.dictionaries(_keys, _values)
)
# An object, and whether it is deleted.
events = st.lists(st.tuples(nodes | hypernodes, st.sampled_from([False] * 3 + [True])), min_size=8, max_size=30)


def takes(selector, candidate):
    name, labels = candidate["metadata"]["name"], candidate["metadata"]["labels"]
    if "exactMatch" in selector:
        return selector["exactMatch"]["name"] == name
    if "regexMatch" in selector:
        return re2.search(selector["regexMatch"]["pattern"], name) is not None
    terms = msgspec.convert(selector["labelMatch"], LabelSelector)
    return not terms.is_empty and terms.matches(labels)


def selected(group, cluster):
    members = [member for member in group["spec"]["members"] if member["type"] == "Node"]
    return {name for name, each in cluster[NODE].items() if any(takes(member["selector"], each) for member in members)}


def reached(name, cluster, above=()):
    if name in above or name not in cluster[HYPERNODE]:
        return set()
    group = cluster[HYPERNODE][name]
    children = [m["selector"]["exactMatch"]["name"] for m in group["spec"]["members"] if m["type"] == "HyperNode"]
    return selected(group, cluster).union(*(reached(each, cluster, (*above, name)) for each in children))


def play(sequence, state):
    """Yields the plain picture of the cluster after each event."""
    cluster = {NODE: {}, HYPERNODE: {}}
    with mock.patch.object(node_index, "_LONGEST_BLOCK", 2):
        for document, deleted in sequence:
            kind, name = NODE if document["kind"] == "Node" else HYPERNODE, document["metadata"]["name"]
            state.put(Ref(kind, ("", name)), None if deleted else msgspec.json.encode(document))
            cluster[kind][name] = document
            if deleted:
                del cluster[kind][name]
            yield cluster


@settings(max_examples=150)
@given(events, st.integers(0, 10))
def test_counts_follow_any_sequence_of_events_and_every_change_is_announced(sequence, unwatched):
    state = state_with([])
    topology, announced, counts = state.index(Topology), set(), None
    for step, cluster in enumerate(play(sequence, state)):
        if step < unwatched:
            continue
        now = {name: len(reached(name, cluster)) for name in cluster[HYPERNODE]}
        assert {name: topology.node_count(name) for name in now} == now
        if counts is None:
            topology.on_count_change(announced.add)
        else:
            assert {name for name in now if now[name] != counts.get(name)} <= announced <= set(now)
        counts = now
        announced.clear()


@settings(max_examples=150)
@given(events, hypernodes)
def test_a_review_puts_its_object_in_place_of_the_stored_one(sequence, subject):
    state, name = state_with([]), subject["metadata"]["name"]
    *_, cluster = play(sequence, state)
    decision = ENGINE.validate(request_for(subject), state)
    cluster[HYPERNODE][name] = subject
    assert decision.facts == {"nodeCount": len(reached(name, cluster))}
    assert not decision.crashes

    others = set().union(*(selected(group, cluster) for other, group in cluster[HYPERNODE].items() if other != name))
    warned = {finding.field for finding in decision.findings if finding.rule == "hypernode.shared-node"}
    for i, member in enumerate(subject["spec"]["members"]):
        if own := selected(hypernode(name, member), cluster):
            assert (f"spec.members[{i}]" in warned) == bool(own & others)


@given(events)
def test_nothing_is_left_once_all_is_deleted(sequence):
    ignored = ("state", "_state", "_on_caught_up", "_text")

    def contents(value):
        if isinstance(value, dict):
            return dict(value)
        if isinstance(value, list):
            return list(map(contents, value))
        names = getattr(value, "__slots__", None) or getattr(value, "__dict__", None)
        return {name: contents(getattr(value, name)) for name in names if name not in ignored} if names else value

    state = state_with([])
    for cluster in play([*sequence, *((document, True) for document, _ in sequence)], state):
        for name in cluster[HYPERNODE]:
            state.index(Topology).node_count(name)
    assert contents(state.index(Topology)) == contents(state_with([]).index(Topology))


def test_a_status_change_updates_the_row_and_announces_nothing():
    leaf = hypernode("leaf", named("n1"))
    state, announced = state_with([leaf, node("n1")]), []
    state.index(Topology).on_count_change(announced.append)
    state.put(Ref(HYPERNODE, ("", "leaf")), msgspec.json.encode({**leaf, "status": {"nodeCount": 7}}))
    assert (state.rows(HYPERNODES)["", "leaf"].stored_count, announced) == (7, [])
