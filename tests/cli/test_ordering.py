import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from policies.engine.batch import Batch, Stored
from policies.engine.manifest import Manifest
from policies.engine.ordering import with_apply_order
from tests.cli.shelves import shelf
from tests.support import ENGINE, NOW, judge

RULE = "object.apply-order"
OVERRIDDEN = {"kube-usher/override": "shelf.taken"}
BEFORE = [shelf("a", "a1", "one"), shelf("b", "b1", "two")]
SWAPPED = [shelf("a", "a1", "two"), shelf("b", "b1", "one")]


@pytest.fixture
def change(results, write):
    def change(before, after, *options):
        entries = results("check", write("in.yaml", *after), "--base", write("base.yaml", *before), *options)
        return {entry["name"]: finding for entry in entries for finding in entry["findings"] if finding["rule"] == RULE}

    return change


def test_a_swap_is_warned_of_with_its_two_steps(change):
    found = change([*BEFORE, shelf("c", "x")], [*SWAPPED, shelf("c", "w")])
    assert {name: (finding["severity"], finding["field"]) for name, finding in found.items()} == {
        "a": ("warn", "spec.books[1]"),
        "b": ("warn", "spec.books[1]"),
    }
    assert found["a"]["message"].endswith(
        'first only drop spec.books[1] ("one") from Shelf default/a, drop spec.books[1] ("two") from Shelf default/b, '
        "then apply the rest"
    )


def test_an_unrelated_denial_does_not_hide_it(change):
    assert change(BEFORE, [*SWAPPED, shelf("c")]).keys() == {"a", "b"}


def test_a_first_step_that_would_be_refused_is_not_advised(change):
    message = change([shelf("a", "x"), shelf("b", "w")], [shelf("a", "w"), shelf("b", "x")])["a"]["message"]
    assert "drop" not in message
    assert 'kube-usher/override: "shelf.taken"' in message


@pytest.mark.parametrize(
    ("after", "first_commit"),
    [
        pytest.param([shelf("a", "a1", "one", "two"), shelf("b", "b1")], "update Shelf default/b", id="a move"),
        pytest.param([shelf("a", "a1", "one", "two")], "delete Shelf default/b", id="a move from a deleted object"),
    ],
)
def test_a_write_that_only_the_dry_run_refuses_is_warned_of(change, after, first_commit):
    (finding,) = change(BEFORE, after).values()
    assert f"first only {first_commit}" in finding["message"]


@pytest.mark.parametrize(
    "after",
    [
        pytest.param(BEFORE, id="no change"),
        pytest.param([shelf("a", "a1", "one", "three"), shelf("b", "b1")], id="independent edits"),
        pytest.param([shelf("a", "a1", "one", "two"), shelf("b")], id="the write that it waits for is denied"),
        pytest.param(
            [shelf("a", "two", annotations=OVERRIDDEN), shelf("b", "one", annotations=OVERRIDDEN)], id="override"
        ),
    ],
)
def test_no_warning(change, after):
    assert change(BEFORE, after) == {}


@pytest.mark.parametrize(
    ("modes", "severities", "status"),
    [
        pytest.param({RULE: "deny"}, ["deny", "deny"], 1, id="deny"),
        pytest.param({RULE: "off"}, [], 0, id="off"),
        pytest.param({"shelf.taken": "warn"}, [], 0, id="the refusing rule only warns"),
    ],
)
def test_it_takes_modes(change, usher, write, modes, severities, status):
    config = write("usher.yaml", {"rules": modes})
    assert [finding["severity"] for finding in change(BEFORE, SWAPPED, "--config", config).values()] == severities
    assert usher("check", "in.yaml", "--base", "base.yaml", "--config", config).exit_code == status


def hypernode(name, children):
    members = [("Node", f"under-{name}"), *(("HyperNode", child) for child in children)]
    return {
        "apiVersion": "topology.volcano.sh/v1alpha1",
        "kind": "HyperNode",
        "metadata": {"name": name},
        "spec": {"tier": 1, "members": [{"type": t, "selector": {"exactMatch": {"name": n}}} for t, n in members]},
    }


def test_two_spines_that_swap_racks(change):
    racks = [hypernode("rack-1", []), hypernode("rack-2", [])]
    before = [*racks, hypernode("spine-a", ["rack-1"]), hypernode("spine-b", ["rack-2"])]
    found = change(before, [*racks, hypernode("spine-a", ["rack-2"]), hypernode("spine-b", ["rack-1"])])
    assert list(found) == ["spine-a", "spine-b"]
    assert 'spec.members[1] ("rack-1") from HyperNode spine-a' in found["spine-a"]["message"]


@st.composite
def forests(draw):
    names = draw(st.permutations("abcd"))
    parents = {name: draw(st.sampled_from([*names[:index], None])) for index, name in enumerate(names)}
    return {name: hypernode(name, [child for child in "abcd" if parents[child] == name]) for name in "abcd"}


@settings(max_examples=150)
@given(forests(), forests())
def test_it_warns_of_exactly_the_writes_that_a_dry_run_against_the_unchanged_cluster_refuses(before, after):
    assume(before != after)
    stored, written = ([Manifest(document, ENGINE) for document in side.values()] for side in (before, after))
    batch = Batch(ENGINE, written, [], Stored(manifests=stored), NOW)
    results = with_apply_order(batch, list(batch.judge()))
    warned = {result.decision.name for result in results if RULE in (each.rule for each in result.decision.findings)}
    assert warned == {name for name in after if judge(after[name], before.values(), old=before[name]).denied}
