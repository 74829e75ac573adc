"""The scheduler's ConfigMap."""

import re

import pytest

from policies.volcano.scheduler_file import ACTIONS, PLUGINS, SWITCHES
from policies.volcano.spelling import near_miss
from tests.changes import plan_of
from tests.support import engine_with, found, judge
from tests.volcano.gangs import cluster, named_cases, racks, scheduler, scheduler_with

FIELD = "data[volcano-scheduler.conf]"
START = "actions: allocate\n"


def with_plugin(text):
    return f"{START}tiers:\n- plugins:\n  - {{{text}}}\n"


FAULTS = {
    "one string": ("|\n  actions: allocate", "deny", "unreadable"),
    "tiers as a mapping": (f"{START}tiers: {{plugins: []}}", "deny", "unreadable"),
    "plugin as a string": (f"{START}tiers: [{{plugins: [gang]}}]", "deny", "unreadable"),
    "switch as a number": (with_plugin("name: gang, enableJobOrder: 0"), "deny", "unreadable"),
    "name as a list": (with_plugin("name: [gang]"), "deny", "unreadable"),
    "configuration's arguments": (f"{START}configurations: [{{arguments: a}}]", "deny", "unreadable"),
    "empty file": ("", "deny", "action"),
    "only commas": ("actions: ' , '", "deny", "action"),
    "misspelt key for the actions": ("Actions: allocate", "deny", "action"),
    "spaces for commas": ("actions: enqueue allocate", "deny", "action"),
    "underscore": ("actions: allocate, back_fill", "deny", "action"),
    "vendor's action without allocate": ("actions: enqueue, place", "warn", "unknown-action"),
    "argument beside the name": (with_plugin("name: binpack, binpack.weight: 5"), "warn", "lost-key"),
    "misspelt arguments": (with_plugin("name: binpack, argument: {}"), "warn", "lost-key"),
    "misspelt plugins": (f"{START}tiers: [{{plugin: []}}]", "warn", "lost-key"),
    "misspelt in a configuration": (f"{START}configurations: [{{Name: a}}]", "warn", "lost-key"),
    "actions twice": (START * 2, "warn", "lost-key"),
    "quoted weight": (with_plugin("name: nodeorder, arguments: {nodeaffinity.weight: '2'}"), "warn", "argument"),
}
VALID = {
    "outer white space": (f"\n\t {START}\t",),
    "second document": (f"{START}---\nactions: [",),
    "unknown keys": (f"{START}owner: me\ntiers: [{{note: a, plugins: [{{name: gang, enableMagic: maybe}}]}}]",),
    "vendor's arguments": (with_plugin("name: npu, npu.weight: 1, arguments: {a.weight: '2'}"),),
    "every switch": (with_plugin(", ".join(["name: gang", *(f"{switch}: no" for switch in SWITCHES)])),),
    "merge with an override": (f"a: &a {{name: drf}}\n{with_plugin('<<: *a, name: gang')}",),
    "hierarchy off": (f"{START}tiers: [{{plugins: [{{name: drf, enableHierarchy: no}}, {{name: proportion}}]}}]",),
}


@pytest.mark.parametrize(("text", "severity", "rule"), named_cases(FAULTS))
def test_one_finding(text, severity, rule):
    assert found(judge(scheduler(text))) == [(severity, f"volcano.scheduler-{rule}", FIELD)]


@pytest.mark.parametrize("text", named_cases(VALID))
def test_no_finding(text):
    assert found(judge(scheduler(text))) == []


@pytest.mark.parametrize(
    ("word", "meant"),
    [
        ("alocate", "allocate"),
        ("allocaate", "allocate"),
        ("allocete", "allocate"),
        ("allocaet", "allocate"),
        ("D_R_F", "drf"),
        ("allocate2", None),
        ("alocat", None),
        ("gong", None),
        ("", None),
    ],
    ids=str,
)
def test_near_misses(word, meant):
    assert near_miss(word, (*ACTIONS, *PLUGINS)) == meant


def test_a_type_error_gives_the_line_in_the_configmap():
    (finding,) = judge(scheduler("\n\n" + with_plugin("name: gang, enableJobOrder: 'no'"))).findings
    assert "(line 6) must be true or false without quotes, not a string" in finding.message


@pytest.mark.parametrize("actions", ["enqueue allocate backfill", "Allocate", "enqueue; allocate", "[allocate]"])
def test_the_advised_spelling_is_accepted(actions):
    (finding,) = judge(scheduler_with(actions=actions)).findings
    assert found(judge(scheduler_with(actions=re.search('write "(.*)"', finding.message)[1]))) == []


def test_the_settings_name_more_actions_and_plugins():
    engine = engine_with({"families": {"volcano": {"actions": ["reclaym"], "plugins": ["binpeck"]}}})
    subject = scheduler_with("binpeck", actions="reclaym")
    assert len(judge(subject).findings) == 2
    assert found(judge(subject, engine=engine)) == []


def test_a_misspelt_topology_plugin_is_one_finding():
    assert found(judge(scheduler_with("network-topology-awrae"), cluster())) == [
        ("warn", "volcano.scheduler-plugin", FIELD)
    ]


LOST_PLUGINS = {
    "misspelt tiers": (f"{START}tier: [{{plugins: [{{name: network-topology-aware}}]}}]", ["lost-key"]),
    "not indented": (f"{START}tiers:\n- plugins:\n- name: network-topology-aware", ["lost-key"]),
    "only in a comment": (f"{START}tier: [] # network-topology-aware", ["lost-key", "no-topology"]),
}


@pytest.mark.parametrize(("text", "rules"), named_cases(LOST_PLUGINS))
def test_a_topology_plugin_under_a_lost_key_is_one_finding(text, rules):
    assert found(judge(scheduler(text), cluster())) == [("warn", f"volcano.scheduler-{rule}", FIELD) for rule in rules]


def test_the_first_hypernode_brings_the_missing_plugin_into_a_plan():
    (dependent,) = plan_of([scheduler_with("gang")], racks("a")).dependents
    assert [finding.rule for finding in dependent.new] == ["volcano.scheduler-no-topology"]


def test_a_file_too_large_to_judge_is_not_refused():
    decision = judge(scheduler(f"{START}metrics: {{a: &a {'x' * 100_000}}}\nb: [{'*a, ' * 100}]"))
    assert not decision.findings
    assert "volcano.scheduler-unreadable" in dict(decision.unchecked)


def test_the_family_works_without_the_hypernode_family():
    engine = engine_with({"families": {"hypernode": {"enabled": False}}})
    assert found(judge(scheduler_with("gang"), cluster(), engine=engine)) == []
