import pytest

from policies.engine import Grid, Tree
from policies.engine.budget import Budget
from policies.engine.request import FIELD_MANAGER, User
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.tables import NODES
from tests.support import ENGINE, found, judge, request_for, state_with
from tests.volcano.objects import child, hypernode, labelled, named, node, pattern

MACHINES = [node("n1", rack="a"), node("n2", rack="a"), node("n3", rack="b"), node("n4")]
LEAF = hypernode("leaf", labelled(rack="a"), tierName="rack")
SPINE = hypernode("spine", child("leaf"), tier=2)
CLUSTER = [*MACHINES, LEAF, SPINE]
DISCOVERED = hypernode("x", named("n3"), labels={"volcano.sh/network-topology-source": "label"})
FIRST, SECOND, SELECTOR = "spec.members[0]", "spec.members[1]", "spec.members[0].selector"


def alone(*members, **spec):
    return hypernode("x", *members, **spec)


@pytest.mark.parametrize(
    ("subject", "rule", "field"),
    [
        (alone(named("n3"), tier=None), "tier", "spec.tier"),
        (alone(named("n3"), tier=-1), "tier", "spec.tier"),
        (alone(named("n3"), tierName="t" * 254), "tier-name-length", "spec.tierName"),
        (alone(), "no-members", "spec.members"),
        ({**alone(), "spec": None}, "no-members", "spec.members"),
        (alone(named("n3", "node")), "member-type", f"{FIRST}.type"),
        (alone({"type": "HyperNode"}), "no-selector", SELECTOR),
        (alone({"type": "HyperNode", "selector": {}}), "selector-kinds", SELECTOR),
        (alone(child("Leaf")), "member-name", f"{SELECTOR}.exactMatch.name"),
        (alone(named("")), "member-name", f"{SELECTOR}.exactMatch.name"),
        (alone(named("n" * 254)), "member-name", f"{SELECTOR}.exactMatch.name"),
        (alone(pattern("")), "invalid-pattern", f"{SELECTOR}.regexMatch.pattern"),
        (alone(pattern("(?!n1)")), "invalid-pattern", f"{SELECTOR}.regexMatch.pattern"),
        (alone(labelled()), "empty-label-selector", f"{SELECTOR}.labelMatch"),
        (alone(labelled(rack="a b")), "invalid-label-selector", f"{SELECTOR}.labelMatch.matchLabels[rack]"),
        (alone(pattern("^leaf", "HyperNode")), "child-selector", f"{SELECTOR}.regexMatch"),
        (alone(child("x")), "cycle", FIRST),
        (alone(child("leaf"), tier=2), "second-parent", FIRST),
        (alone(*(pattern(f"^n{i}$") for i in range(1001))), "too-many-selectors", "spec.members"),
        (alone(*(labelled(rack=f"r{i}") for i in range(2001))), "too-many-selectors", "spec.members"),
        (alone(pattern("n" * 100_001)), "too-many-selectors", "spec.members"),
        (alone(pattern(r"\pL" * 200)), "too-many-selectors", "spec.members"),
        (alone(*[pattern("n{1000}")] * 300), "too-many-selectors", "spec.members"),
    ],
)
def test_denied(subject, rule, field):
    assert found(judge(subject, CLUSTER)) == [("deny", f"hypernode.{rule}", field)]


@pytest.mark.parametrize(
    ("subject", "rule", "field"),
    [
        (alone(child("spine"), tier=2), "tier-order", FIRST),
        (hypernode("leaf", named("n1"), tier=2), "tier-order", "spec.tier"),
        (alone(child("n3"), tier=2), "missing-child", FIRST),
        (alone(named("n3"), named("leaf")), "no-node", SECOND),
        (alone(labelled(("gpu", "Exists"))), "no-node", FIRST),
        (alone(named("n3"), pattern("2")), "shared-node", SECOND),
        (alone(labelled(rack="b"), labelled(("rack", "In", "b"))), "duplicate-member", SECOND),
        (alone(child("spine"), child("spine"), tier=3), "duplicate-member", SECOND),
        (alone(named("n3"), tier=0, tierName="rack"), "tier-name-conflict", "spec.tierName"),
        (alone(child("spine"), pattern("n3"), tier=3), "selector-beside-child", SECOND),
        (DISCOVERED, "discovered", "metadata.labels[volcano.sh/network-topology-source]"),
    ],
)
def test_warned(subject, rule, field):
    assert found(judge(subject, CLUSTER)) == [("warn", f"hypernode.{rule}", field)]


@pytest.mark.parametrize(
    "subject",
    [
        alone(named("n3"), tier=0, tierName="t" * 253),
        alone(named("n3"), pattern("n3"), pattern("[(]|n4"), tierName="rack"),
        alone(child("spine"), named("n3"), tier=3),
        alone(pattern("|".join(f"^n{i}$" for i in range(3, 3000)))),
        hypernode("leaf", named("n1"), tier=0, tierName="rack"),
        SPINE,
    ],
)
def test_near_misses_pass(subject):
    assert found(judge(subject, CLUSTER)) == []


@pytest.mark.parametrize("fault", [{"type": "Node"}, labelled(), child("leaf"), child("x"), pattern("(")])
def test_an_old_fault_may_move(fault):
    assert judge(alone(named("n3"), fault, tier=2), CLUSTER, old=alone(fault, tier=2)).verdict == "warn"


@pytest.mark.parametrize(("old", "added"), [({"type": "Node"},) * 2, (labelled(),) * 2, (pattern("("), pattern("["))])
def test_a_second_fault_of_the_same_kind_is_denied(old, added):
    assert judge(alone(old, added), CLUSTER, old=alone(old)).denied


def test_a_cycle_rests_on_the_objects_along_it():
    decision = judge(hypernode("leaf", child("core")), [*CLUSTER, hypernode("core", child("spine"), tier=3)])
    assert [ref.key[1] for ref in decision.rests_on] == ["core", "spine"]


def test_a_stored_self_reference_does_not_block_its_own_deletion():
    loop = alone(child("x"))
    assert found(ENGINE.validate(request_for(loop, operation="DELETE"), state_with([loop]))) == []


@pytest.mark.parametrize(
    ("username", "is_controller"),
    [
        ("system:serviceaccount:volcano-system:volcano-controllers", True),
        ("system:serviceaccount:batch:batch-hypernode-controller", True),
        ("system:serviceaccount:volcano-system:volcano-scheduler", False),
        ("volcano-controllers", False),
    ],
)
def test_the_controller_may_write_in_any_order_but_never_a_cycle(username, is_controller):
    def verdict(subject, operation=None):
        request = request_for(subject, operation=operation, user=User(username=username))
        return ENGINE.validate(request, state_with(CLUSTER)).verdict

    assert verdict(alone(child("leaf"), tier=2)) == verdict(LEAF, "DELETE") == ("warn" if is_controller else "deny")
    assert verdict(DISCOVERED) == ("allow" if is_controller else "warn")
    assert verdict(alone(child("x"))) == "deny"


def test_the_audit_has_no_writer_to_warn():
    assert found(ENGINE.validate(request_for(DISCOVERED, origin="audit"), state_with(CLUSTER))) == []


def test_incomplete_state_gives_no_count_but_still_shows_a_node_named_twice():
    decision = judge(alone(named("n9"), child("gone"), tier=2), [hypernode("other", named("n9"))], complete=False)
    assert (found(decision), decision.facts) == ([("warn", "hypernode.shared-node", FIRST)], {})


def test_nodes_that_are_not_watched_are_not_taken_for_absent():
    state = state_with([])
    state.idle.add(NODES)
    decision = ENGINE.validate(request_for(LEAF), state)
    assert (found(decision), decision.facts) == ([], {})


def test_selectors_that_take_too_long_are_unchecked_and_not_denied():
    request = request_for(alone(pattern("n"), pattern("absent")), budget=Budget(10), dry_run=True)
    decision = ENGINE.validate(request, state_with(CLUSTER))
    assert (found(decision), decision.facts, decision.preview) == ([], {}, "")
    assert {rule for rule, _ in decision.unchecked} == {"hypernode.no-node", "hypernode.shared-node"}


def status_patch(state, written=SPINE, count=1, **fields):
    request = request_for({**written, "status": {"nodeCount": count}}, old=SPINE, subresource="status", **fields)
    result = ENGINE.mutate(request, state)
    assert not result.crashes
    return result.patch


@pytest.mark.parametrize("cached", [[SPINE], [], [hypernode("spine", named("n3"))]])
@pytest.mark.parametrize("written", [SPINE, hypernode("spine", named("n4"))])
def test_a_status_write_gets_the_count_of_the_stored_spec(cached, written):
    patch = status_patch(state_with([*MACHINES, LEAF, *cached]), written)
    assert patch == [{"op": "add", "path": "/status/nodeCount", "value": 2}]


def test_a_true_count_and_our_own_write_are_left_alone():
    assert status_patch(state_with(CLUSTER), count=2) == []
    assert status_patch(state_with(CLUSTER), options={"fieldManager": FIELD_MANAGER}) == []


@pytest.mark.parametrize("kind", [NODE, HYPERNODE])
def test_the_count_is_left_alone_on_a_cache_that_is_not_current(kind):
    stale, incomplete = state_with(CLUSTER), state_with(CLUSTER)
    stale.stale.add(kind)
    incomplete.complete.remove(kind)
    assert status_patch(stale) == status_patch(incomplete) == []


def test_explain_shows_the_tree_and_what_each_member_matches():
    subject = alone(child("spine"), child("gone"), child("x"), pattern("n3"), labelled(), tier=3)
    tree, grid = judge(subject, CLUSTER).explanation
    assert tree == Tree(
        "x (tier 3, 3 Nodes)",
        [
            Tree("spine (tier 2, 2 Nodes)", [Tree("leaf (tier 1, rack, 2 Nodes)", [])]),
            Tree("gone (not found)"),
            Tree("x (reached again, counted once)"),
        ],
    )
    assert isinstance(grid, Grid)
    assert [row[-1].split(":")[0] for row in grid.rows] == ["2 Nodes", "not found", "3 Nodes", "1 Node", "nothing"]


def test_a_long_chain_is_counted_and_explained():
    chain = [hypernode(f"h{i}", child(f"h{i + 1}"), tier=3000 - i) for i in range(2000)]
    decision = judge(chain[0], [*MACHINES, *chain, hypernode("h2000", named("n1"))])
    assert decision.facts == {"nodeCount": 1}
    assert len(list(decision.explanation)) == 2


def test_a_status_write_that_changes_nothing_keeps_the_stored_managers():
    def written(count, manager, **status):
        metadata = {**SPINE["metadata"], "managedFields": [{"manager": manager}]}
        return {**SPINE, "metadata": metadata, "status": {"nodeCount": count, **status}}

    def mutated(new, old):
        return ENGINE.mutate(request_for(new, old=old, subresource="status"), state_with(CLUSTER)).document

    stored, ready = written(2, "usher"), [{"type": "Ready"}]
    assert mutated(written(1, "volcano"), stored) == stored
    assert mutated(written(1, "volcano"), written(5, "usher")) == written(2, "volcano")
    assert mutated(written(1, "volcano", conditions=ready), stored) == written(2, "volcano", conditions=ready)
