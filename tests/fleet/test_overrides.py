"""Overrides, and the taints of member clusters."""

import pytest

from policies.engine import Ref
from policies.fleet.kinds import CLUSTER_OVERRIDE, OVERRIDE
from tests.fleet.builders import labelled, member, nodes, override, override_rule, selector, sorter
from tests.support import ENGINE, found, judge, request_for, state_with

RULE = "spec.policy.overrideRules[0]"
TERM = f"{RULE}.clusterSelector.clusterSelectorTerms[0]"
PATCH = f"{RULE}.jsonPatchOverrides[0]"
SELECTORS = "spec.clusterResourceSelectors"
BAD_PATHS = ("", "spec", "/", "/spec//a", "/spec/ ", "/kind", "/apiVersion", "/status/a", "/metadata", "/metadata/name")


@pytest.mark.parametrize(
    ("severity", "rule", "field", "document"),
    [
        ("deny", "override-term", TERM, override(override_rule({}))),
        ("deny", "override-term", f"{TERM}.propertySelector", override(override_rule(nodes("Gt 1")))),
        ("deny", "override-term", f"{TERM}.propertySorter", override(override_rule({**labelled(), **sorter()}))),
        ("deny", "label-selector", f"{TERM}.labelSelector.matchLabels[a]", override(override_rule(labelled(a="-")))),
        ("warn", "dead-term", TERM, override(override_rule(labelled(("a", "DoesNotExist"), a="b")))),
        ("warn", "override-selects-none", RULE, override(override_rule(clusterSelector=None))),
        ("deny", "override-shape", SELECTORS, override(selectors=[])),
        ("deny", "override-shape", SELECTORS, override(selectors=[selector(f"n{i}") for i in range(21)])),
        ("deny", "override-shape", f"{SELECTORS}[0].name", override(selectors=[selector("")])),
        ("deny", "override-shape", f"{SELECTORS}[0].labelSelector", override(selectors=[selector(labelSelector={})])),
        (
            "deny",
            "override-shape",
            f"{SELECTORS}[1]",
            override(selectors=[selector(), selector(selectionScope="NamespaceWithResources")]),
        ),
        ("deny", "override-shape", "spec.resourceSelectors[1]", override(namespace="a", selectors=[selector()] * 2)),
        ("deny", "override-shape", f"{RULE}.overrideType", override(override_rule(overrideType="Merge"))),
        ("deny", "override-shape", f"{RULE}.jsonPatchOverrides", override(override_rule(overrideType="Delete"))),
        ("deny", "override-shape", f"{RULE}.jsonPatchOverrides", override(override_rule(jsonPatchOverrides=None))),
        ("deny", "override-shape", f"{PATCH}.op", override(override_rule(op="move"))),
        ("deny", "override-shape", f"{PATCH}.value", override(override_rule(op="remove", value=""))),
        *(("deny", "override-shape", f"{PATCH}.path", override(override_rule(path=path))) for path in BAD_PATHS),
        ("deny", "taint", "spec.taints[0].key", member("a", taints=[{"key": ""}])),
        ("deny", "taint", "spec.taints[0].value", member("a", taints=[{"key": "a", "value": "a b"}])),
        ("deny", "taint", "spec.taints[0].effect", member("a", taints=[{"key": "a", "effect": "NoExecute"}])),
        ("deny", "taint", "spec.taints[1]", member("a", taints=[{"key": "a"}, {"key": "a", "value": ""}])),
    ],
)
def test_fault_is_found_once_and_does_not_block_later_updates(severity, rule, field, document):
    assert found(judge(document)) == [(severity, f"fleet.{rule}", field)]
    assert found(judge(document, old=document)) == [("warn", f"fleet.{rule}", field)]


@pytest.mark.parametrize(
    "document",
    [
        override(override_rule(labelled())),
        override(override_rule(op="remove", value=None)),
        override(override_rule(overrideType="Delete", jsonPatchOverrides=None)),
        *(override(override_rule(path=path)) for path in ("/metadata/labels", "/metadata/annotations/a~1b", "/kinds")),
        member("a", taints=[{"key": "example.com/a"}, {"key": "example.com/a", "value": "b"}]),
    ],
)
def test_near_miss_is_clean(document):
    assert found(judge(document)) == []


@pytest.mark.parametrize("version", ["v1", "v1beta1", "v1alpha1"])
@pytest.mark.parametrize(("kind", "namespace"), [(CLUSTER_OVERRIDE, ""), (OVERRIDE, "shop")])
def test_overlap_rests_on_the_other_override(version, kind, namespace):
    decision = judge(override(namespace=namespace, version=version), [override(name="first", namespace=namespace)])
    assert decision.denied
    assert list(decision.rests_on) == [Ref(kind, (namespace, "first"))]


def test_only_the_same_kind_namespace_and_selector_overlap():
    others = [
        override(name="a"),
        override(name="b", namespace="other"),
        override(name="c", namespace="shop", selectors=[selector(version="v2")]),
    ]
    assert found(judge(override(namespace="shop"), others)) == []


def test_selector_is_free_once_its_holder_lets_go():
    moved = override(name="first", selectors=[selector("other")])
    state = state_with([override(name="first"), moved])
    assert not ENGINE.validate(request_for(override()), state).denied
    rival = request_for(override(selectors=[selector("other")]))
    assert ENGINE.validate(rival, state).denied
    state.put(Ref(CLUSTER_OVERRIDE, ("", "first")), None)
    assert not ENGINE.validate(rival, state).denied


@pytest.mark.parametrize(("kind", "namespace"), [(CLUSTER_OVERRIDE, ""), (OVERRIDE, "shop")])
def test_the_hundred_and_first_is_denied_on_current_state_only(kind, namespace):
    others = [override(name=f"o{i}", namespace=namespace, selectors=[selector(f"n{i}")]) for i in range(100)]
    new = override(namespace=namespace)
    assert found(judge(new, others)) == [("deny", "fleet.override-shape", "metadata.name")]
    assert found(judge(new, others[1:])) == []
    assert found(judge(new, others, old=new)) == []
    assert found(judge(override(namespace="other"), others)) == []
    stale = state_with(others)
    stale.stale.add(kind)
    assert ENGINE.validate(request_for(new), stale).verdict == "warn"


def test_explanation_lists_the_rules_up_to_a_delete():
    delete = override_rule(labelled(env="dev"), overrideType="Delete", jsonPatchOverrides=None)
    document = override(override_rule(clusterSelector=None), delete, override_rule())
    (grid,) = judge(document, [member("dev", {"env": "dev"}), member("prod")]).explanation
    assert grid.rows == [("dev", "1 (Delete)"), ("prod", "2 (JSONPatch)")]
