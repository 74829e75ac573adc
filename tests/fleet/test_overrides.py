"""Overrides, and the taints of member clusters."""

import pytest

from policies.engine import Ref
from policies.fleet.kinds import CLUSTER_OVERRIDE, OVERRIDE
from tests.fleet.builders import READER, WEB, labelled, member, nodes, override, override_rule, selector, sorter
from tests.fleet.support import cases
from tests.support import ENGINE, found, judge, request_for, state_with

RULE = "spec.policy.overrideRules[0]"
TERM = f"{RULE}.clusterSelector.clusterSelectorTerms[0]"
PATCH = f"{RULE}.jsonPatchOverrides[0]"
SELECTORS = "spec.clusterResourceSelectors"
KINDS = {"cluster-scoped": (CLUSTER_OVERRIDE, ""), "namespaced": (OVERRIDE, "shop")}
BAD_PATHS = ("", "spec", "/", "/spec//a", "/spec/ ", "/kind", "/apiVersion", "/status/a", "/metadata", "/metadata/name")


@cases(
    "severity, rule, field, document",
    {
        "term without labels": ("deny", "override-term", TERM, override(override_rule({}))),
        "property selector": (
            "deny",
            "override-term",
            f"{TERM}.propertySelector",
            override(override_rule(nodes("Gt 1"))),
        ),
        "sorter": (
            "deny",
            "override-term",
            f"{TERM}.propertySorter",
            override(override_rule({**labelled(), **sorter()})),
        ),
        "bad label value": (
            "deny",
            "label-selector",
            f"{TERM}.labelSelector.matchLabels[a]",
            override(override_rule(labelled(a="-"))),
        ),
        "dead term": ("warn", "dead-term", TERM, override(override_rule(labelled(("a", "DoesNotExist"), a="b")))),
        "no cluster selector": ("warn", "override-selects-none", RULE, override(override_rule(clusterSelector=None))),
        "no resource selectors": ("deny", "override-shape", SELECTORS, override(selectors=[])),
        "21 resource selectors": (
            "deny",
            "override-shape",
            SELECTORS,
            override(selectors=[{**READER, "name": f"n{i}"} for i in range(21)]),
        ),
        "selector without a name": (
            "deny",
            "override-shape",
            f"{SELECTORS}[0].name",
            override(selectors=[selector("")]),
        ),
        "selector by labels": (
            "deny",
            "override-shape",
            f"{SELECTORS}[0].labelSelector",
            override(selectors=[{**READER, "labelSelector": {}}]),
        ),
        "selector repeated with its default": (
            "deny",
            "override-shape",
            f"{SELECTORS}[1]",
            override(selectors=[READER, {**READER, "selectionScope": "NamespaceWithResources"}]),
        ),
        "selector repeated in a namespace": (
            "deny",
            "override-shape",
            "spec.resourceSelectors[1]",
            override(namespace="a", selectors=[WEB] * 2),
        ),
        "unknown type": (
            "deny",
            "override-shape",
            f"{RULE}.overrideType",
            override(override_rule(overrideType="Merge")),
        ),
        "Delete with patches": (
            "deny",
            "override-shape",
            f"{RULE}.jsonPatchOverrides",
            override(override_rule(overrideType="Delete")),
        ),
        "JSONPatch without patches": (
            "deny",
            "override-shape",
            f"{RULE}.jsonPatchOverrides",
            override(override_rule(jsonPatchOverrides=None)),
        ),
        "unknown op": ("deny", "override-shape", f"{PATCH}.op", override(override_rule(op="move"))),
        "remove with a value": (
            "deny",
            "override-shape",
            f"{PATCH}.value",
            override(override_rule(op="remove", value="")),
        ),
        **{
            f"path {path!r}": ("deny", "override-shape", f"{PATCH}.path", override(override_rule(path=path)))
            for path in BAD_PATHS
        },
        "empty taint key": ("deny", "taint", "spec.taints[0].key", member("a", taints=[{"key": ""}])),
        "bad taint value": (
            "deny",
            "taint",
            "spec.taints[0].value",
            member("a", taints=[{"key": "a", "value": "a b"}]),
        ),
        "unknown taint effect": (
            "deny",
            "taint",
            "spec.taints[0].effect",
            member("a", taints=[{"key": "a", "effect": "NoExecute"}]),
        ),
        "repeated taint": (
            "deny",
            "taint",
            "spec.taints[1]",
            member("a", taints=[{"key": "a"}, {"key": "a", "value": ""}]),
        ),
    },
)
def test_fault_is_found_once_and_does_not_block_later_updates(severity, rule, field, document):
    assert found(judge(document)) == [(severity, f"fleet.{rule}", field)]
    assert found(judge(document, old=document)) == [("warn", f"fleet.{rule}", field)]


@cases(
    "document",
    {
        "empty label selector": override(override_rule(labelled())),
        "remove without a value": override(override_rule(op="remove", value=None)),
        "Delete without patches": override(override_rule(overrideType="Delete", jsonPatchOverrides=None)),
        **{
            f"path {path}": override(override_rule(path=path, value="a"))
            for path in ("/metadata/labels/a", "/metadata/annotations/a~1b", "/kinds")
        },
        "taints that differ in their value": member(
            "a", taints=[{"key": "example.com/a"}, {"key": "example.com/a", "value": "b"}]
        ),
    },
)
def test_near_miss_is_clean(document):
    assert found(judge(document)) == []


@pytest.mark.parametrize("version", ["v1", "v1beta1", "v1alpha1"])
@cases("kind, namespace", KINDS)
def test_overlap_rests_on_the_other_override(version, kind, namespace):
    decision = judge(override(namespace=namespace, version=version), [override(name="first", namespace=namespace)])
    assert decision.denied
    assert list(decision.rests_on) == [Ref(kind, (namespace, "first"))]


def test_only_the_same_kind_namespace_and_selector_overlap():
    others = [
        override(name="a"),
        override(name="b", namespace="other"),
        override(name="c", namespace="shop", selectors=[{**WEB, "version": "v2"}]),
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


@cases("kind, namespace", KINDS)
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
