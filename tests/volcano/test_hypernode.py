import pytest

from policies.engine import Grid, Tree
from policies.engine.budget import Budget
from policies.engine.config import ConfigError
from policies.engine.request import FIELD_MANAGER, User
from policies.volcano.hypernode.kinds import HYPERNODE, NODE
from policies.volcano.hypernode.tables import NODES
from tests.support import ENGINE, engine_with, found, judge, request_for, state_with
from tests.volcano.objects import child, hypernode, labelled, named, node, pattern

MACHINES = [node("n1", rack="a"), node("n2", rack="a"), node("n3", rack="b"), node("n4")]
LEAF = hypernode("leaf", labelled(rack="a"), tierName="rack")
SPINE = hypernode("spine", child("leaf"), tier=2)
CLUSTER = [*MACHINES, LEAF, SPINE]
DISCOVERED = hypernode("x", named("n3"), labels={"volcano.sh/network-topology-source": "label"})
FIRST, SECOND, SELECTOR = "spec.members[0]", "spec.members[1]", "spec.members[0].selector"


def alone(*members, **spec):
    return hypernode("x", *members, **spec)


DENIED = {
    "no tier": (alone(named("n3"), tier=None), "tier", "spec.tier"),
    "negative tier": (alone(named("n3"), tier=-1), "tier", "spec.tier"),
    "long tier name": (alone(named("n3"), tierName="t" * 254), "tier-name-length", "spec.tierName"),
    "no members": (alone(), "no-members", "spec.members"),
    "no spec": ({**alone(), "spec": None}, "no-members", "spec.members"),
    "lower-case type": (alone(named("n3", "node")), "member-type", f"{FIRST}.type"),
    "no selector": (alone({"type": "HyperNode"}), "no-selector", SELECTOR),
    "empty selector": (alone({"type": "HyperNode", "selector": {}}), "selector-kinds", SELECTOR),
    "capital in a name": (alone(child("Leaf")), "member-name", f"{SELECTOR}.exactMatch.name"),
    "empty name": (alone(named("")), "member-name", f"{SELECTOR}.exactMatch.name"),
    "long name": (alone(named("n" * 254)), "member-name", f"{SELECTOR}.exactMatch.name"),
    "empty pattern": (alone(pattern("")), "invalid-pattern", f"{SELECTOR}.regexMatch.pattern"),
    "lookahead": (alone(pattern("(?!n1)")), "invalid-pattern", f"{SELECTOR}.regexMatch.pattern"),
    "no terms": (alone(labelled()), "empty-label-selector", f"{SELECTOR}.labelMatch"),
    "space in a value": (
        alone(labelled(rack="a b")),
        "invalid-label-selector",
        f"{SELECTOR}.labelMatch.matchLabels[rack]",
    ),
    "pattern for a child": (alone(pattern("^leaf", "HyperNode")), "child-selector", f"{SELECTOR}.regexMatch"),
    "its own child": (alone(child("x")), "cycle", FIRST),
    "adopted child": (alone(child("leaf"), tier=2), "second-parent", FIRST),
    "many patterns": (alone(*(pattern(f"^n{i}$") for i in range(1001))), "too-many-selectors", "spec.members"),
    "many label selectors": (
        alone(*(labelled(rack=f"r{i}") for i in range(2001))),
        "too-many-selectors",
        "spec.members",
    ),
    "long pattern": (alone(pattern("n" * 100_001)), "too-many-selectors", "spec.members"),
    "many Unicode classes": (alone(pattern(r"\pL" * 200)), "too-many-selectors", "spec.members"),
    "many optional repeats": (alone(pattern("n{0,1000}" * 5)), "too-many-selectors", "spec.members"),
    "many optional letters": (alone(pattern("n?" * 5000)), "too-many-selectors", "spec.members"),
    "many unclosed class names": (alone(pattern(f"[{'[:' * 5000}n]")), "too-many-selectors", "spec.members"),
    "repeat count past Go's limit": (alone(pattern("n{0,9999}")), "invalid-pattern", f"{SELECTOR}.regexMatch.pattern"),
    "large program": (alone(*[pattern("n{1000}")] * 300), "too-many-selectors", "spec.members"),
}


@pytest.mark.parametrize(("subject", "rule", "field"), DENIED.values(), ids=DENIED)
def test_denied(subject, rule, field):
    assert found(judge(subject, CLUSTER)) == [("deny", f"hypernode.{rule}", field)]


WARNED = {
    "child of the same tier": (alone(child("spine"), tier=2), "tier-order", FIRST),
    "parent of the same tier": (hypernode("leaf", named("n1"), tier=2), "tier-order", "spec.tier"),
    "Node named as a child": (alone(child("n3"), tier=2), "missing-child", FIRST),
    "HyperNode named as a Node": (alone(named("n3"), named("leaf")), "no-node", SECOND),
    "label on no Node": (alone(labelled(("gpu", "Exists"))), "no-node", FIRST),
    "Node of another leaf": (alone(named("n3"), pattern("2")), "shared-node", SECOND),
    "same labels twice": (alone(labelled(rack="b"), labelled(("rack", "In", "b"))), "duplicate-member", SECOND),
    "same child twice": (alone(child("spine"), child("spine"), tier=3), "duplicate-member", SECOND),
    "tier name of another tier": (alone(named("n3"), tier=0, tierName="rack"), "tier-name-conflict", "spec.tierName"),
    "pattern beside a child": (alone(child("spine"), pattern("n3"), tier=3), "selector-beside-child", SECOND),
    "discovery's label": (DISCOVERED, "discovered", "metadata.labels[volcano.sh/network-topology-source]"),
}


@pytest.mark.parametrize(("subject", "rule", "field"), WARNED.values(), ids=WARNED)
def test_warned(subject, rule, field):
    assert found(judge(subject, CLUSTER)) == [("warn", f"hypernode.{rule}", field)]


VALID = {
    "tier 0 and the longest tier name": alone(named("n3"), tier=0, tierName="t" * 253),
    "overlapping members": alone(named("n3"), pattern("n3"), pattern("[(]|n4"), tierName="rack"),
    "exact name beside a child": alone(child("spine"), named("n3"), tier=3),
    "thousands of alternatives": alone(pattern("|".join(f"^n{i}$" for i in range(3, 3000)))),
    "the longest optional repeat": alone(pattern("^n3.{0,1000}$")),
    "thousands of groups": alone(pattern("|".join(f"(?:^n{i}$)" for i in range(3, 3000)))),
    "renumbered tier": hypernode("leaf", named("n1"), tier=0, tierName="rack"),
    "unchanged spine": SPINE,
}


@pytest.mark.parametrize("subject", VALID.values(), ids=VALID)
def test_near_misses_pass(subject):
    assert found(judge(subject, CLUSTER)) == []


OLD_FAULTS = {
    "no selector": {"type": "Node"},
    "no terms": labelled(),
    "second parent": child("leaf"),
    "cycle": child("x"),
    "bad pattern": pattern("("),
}


@pytest.mark.parametrize("fault", OLD_FAULTS.values(), ids=OLD_FAULTS)
def test_an_old_fault_may_move(fault):
    assert judge(alone(named("n3"), fault, tier=2), CLUSTER, old=alone(fault, tier=2)).verdict == "warn"


SECOND_FAULTS = {
    "no selector": ({"type": "Node"},) * 2,
    "no terms": (labelled(),) * 2,
    "bad pattern": (pattern("("), pattern("[")),
}


@pytest.mark.parametrize(("old", "added"), SECOND_FAULTS.values(), ids=SECOND_FAULTS)
def test_a_second_fault_of_the_same_kind_is_denied(old, added):
    assert judge(alone(old, added), CLUSTER, old=alone(old)).denied


def _selecting(*members):
    return members[0] | {"selector": {key: value for each in members for key, value in each["selector"].items()}}


REPAIRS = {
    "terms for a child's empty selector": (labelled(member_type="HyperNode"), labelled(member_type="HyperNode", a="b")),
    "a valid value in a child's selector": (
        labelled(member_type="HyperNode", a="b c"),
        labelled(member_type="HyperNode", a="b"),
    ),
    "one of three kinds of selector dropped": (
        _selecting(named("n3"), pattern("n3"), labelled(a="b")),
        _selecting(named("n3"), pattern("n3")),
    ),
}


@pytest.mark.parametrize(("old", "new"), REPAIRS.values(), ids=REPAIRS)
def test_a_partial_repair_is_not_denied(old, new):
    assert judge(alone(new), CLUSTER, old=alone(old)).verdict == "warn"


def test_a_cycle_rests_on_the_objects_along_it():
    decision = judge(hypernode("leaf", child("core")), [*CLUSTER, hypernode("core", child("spine"), tier=3)])
    assert [ref.key[1] for ref in decision.rests_on] == ["core", "spine"]


def test_a_stored_self_reference_does_not_block_its_own_deletion():
    loop = alone(child("x"))
    assert found(ENGINE.validate(request_for(loop, operation="DELETE"), state_with([loop]))) == []


WRITERS = {
    "the controller manager": ("system:serviceaccount:volcano-system:volcano-controllers", True),
    "the standalone controller": ("system:serviceaccount:batch:batch-hypernode-controller", True),
    "the scheduler": ("system:serviceaccount:volcano-system:volcano-scheduler", False),
    "a user of the controller's name": ("volcano-controllers", False),
}


@pytest.mark.parametrize(("username", "is_controller"), WRITERS.values(), ids=WRITERS)
def test_the_controller_may_write_in_any_order_but_never_a_cycle(username, is_controller):
    def verdict(subject, operation=None):
        request = request_for(subject, operation=operation, user=User(username=username))
        return ENGINE.validate(request, state_with(CLUSTER)).verdict

    assert verdict(alone(child("leaf"), tier=2)) == verdict(LEAF, "DELETE") == ("warn" if is_controller else "deny")
    assert verdict(DISCOVERED) == ("allow" if is_controller else "warn")
    assert verdict(alone(child("x"))) == "deny"


def test_the_accounts_of_the_controller_are_a_setting():
    engine = engine_with({"families": {"hypernode": {"controllerAccounts": ["batch:vc-*"]}}})

    def verdict(account):
        user = User(username=f"system:serviceaccount:{account}")
        request = request_for(LEAF, operation="DELETE", engine=engine, user=user)
        return engine.validate(request, state_with(CLUSTER, engine)).verdict

    assert [verdict(each) for each in ("batch:vc-1", "tenant:vc-1", "batch:my-controllers")] == ["warn", "deny", "deny"]
    with pytest.raises(ConfigError, match="namespace:name"):
        engine_with({"families": {"hypernode": {"controllerAccounts": ["volcano-controllers"]}}})


def _discovered(document, source="label"):
    return document | {"metadata": document["metadata"] | {"labels": {"volcano.sh/network-topology-source": source}}}


@pytest.mark.parametrize("source", ["label", "ufm"])
def test_deleting_a_discovered_child_warns_and_points_at_what_discovery_reads(source):
    decision = judge(_discovered(LEAF, source), [*MACHINES, _discovered(SPINE, source)], delete=True)
    assert found(decision) == [("warn", "hypernode.in-use", "metadata.name")]
    message = decision.findings[0].message
    assert ("ConfigMap" in message, "labels" in message, "parent" in message) == (True, source == "label", False)


def test_nobody_is_advised_to_delete_a_parent_that_discovery_would_make_again():
    decision = judge(LEAF, [*MACHINES, _discovered(SPINE)], delete=True)
    assert (decision.verdict, "delete the parent" in decision.findings[0].message) == ("deny", False)
    assert found(judge(LEAF, [*MACHINES, _discovered(hypernode("spine", named("n3"), tier=2))], delete=True)) == []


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


@pytest.mark.parametrize(
    "cached", [[SPINE], [], [hypernode("spine", named("n3"))]], ids=["cached", "uncached", "stale"]
)
@pytest.mark.parametrize("written", [SPINE, hypernode("spine", named("n4"))], ids=["same spec", "other spec"])
def test_a_status_write_gets_the_count_of_the_stored_spec(cached, written):
    patch = status_patch(state_with([*MACHINES, LEAF, *cached]), written)
    assert patch == [{"op": "add", "path": "/status/nodeCount", "value": 2}]


def test_a_true_count_and_our_own_write_are_left_alone():
    assert status_patch(state_with(CLUSTER), count=2) == []
    assert status_patch(state_with(CLUSTER), options={"fieldManager": FIELD_MANAGER}) == []


@pytest.mark.parametrize("kind", [NODE, HYPERNODE], ids=["Nodes", "HyperNodes"])
def test_the_count_is_left_alone_on_a_cache_that_is_not_current(kind):
    stale, incomplete = state_with(CLUSTER), state_with(CLUSTER)
    stale.stale.add(kind)
    incomplete.complete.remove(kind)
    assert status_patch(stale) == status_patch(incomplete) == []


def test_no_count_is_stated_above_a_stored_hypernode_that_is_past_a_limit():
    cluster = [*MACHINES, hypernode("leaf", named("n1"), pattern("n2|" + "x" * 100_000)), SPINE]
    assert status_patch(state_with(cluster), count=7) == []
    assert judge(SPINE, cluster).facts == judge(hypernode("spine", child("leaf"), tier=3), cluster).facts == {}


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
