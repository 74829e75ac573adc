"""One fault in an embedded file can hide the others. Mending it is never denied, and adding a fault still is."""

from itertools import permutations

import pytest

from tests.support import judge
from tests.volcano.gangs import discovery, scheduler
from tests.volcano.objects import config_map

HOST = "{nodeLabel: kubernetes.io/hostname}"
LOGIN = "credentials: {secretRef: {name: a, namespace: b}}"

# Each line of a file: as it should be, and with a fault.
DISCOVERY = {
    "list as a string": ("networkTopologyDiscovery:", "networkTopologyDiscovery: |"),
    "bracket": (" - {source: a}", " - {source: a]"),
    "tab": (" - {source: b}", "\t- {source: b}"),
    "quoted boolean": (" - {enabled: false}", " - {enabled: 'false'}"),
    "interval": (" - {interval: 24h}", " - {interval: 1d}"),
    "no endpoint": (
        f" - {{source: ufm, enabled: true, {LOGIN}, config: {{endpoint: a}}}}",
        f" - {{source: ufm, enabled: true, {LOGIN}}}",
    ),
    "short type": (
        f" - {{source: label, enabled: true, config: {{networkTopologyTypes: {{gpu: [{{nodeLabel: a}}, {HOST}]}}}}}}",
        f" - {{source: label, enabled: true, config: {{networkTopologyTypes: {{gpu: [{HOST}]}}}}}}",
    ),
}
SCHEDULER = {
    "quote": ("a: 'b'", "a: 'b"),
    "misspelt action": ("actions: allocate", "actions: alocate"),
    "tiers as a string": ("tiers:", "tiers: |"),
    "quoted switch": (
        " - plugins: [{name: gang, enableJobOrder: no}]",
        " - plugins: [{name: gang, enableJobOrder: 'no'}]",
    ),
    "hierarchy": (
        " - plugins: [{name: drf}, {name: proportion}]",
        " - plugins: [{name: drf, enableHierarchy: true}, {name: proportion}]",
    ),
    "bracket": ("b: [c]", "b: [c"),
    "nested metrics": ("metrics: {d: e}", "metrics: {d: {e: f}}"),
}
FILES = [pytest.param(config_map, DISCOVERY, id="discovery"), pytest.param(scheduler, SCHEDULER, id="scheduler")]


def text_with(lines, *faults):
    return "\n".join(faulty if name in faults else right for name, (right, faulty) in lines.items())


@pytest.mark.parametrize(("holder", "lines"), FILES)
def test_mending_one_of_two_faults_is_never_denied(holder, lines):
    for staying, mended in permutations(lines, 2):
        old, new = holder(text_with(lines, staying, mended)), holder(text_with(lines, staying))
        assert not judge(new, old=old).denied, (staying, mended)


@pytest.mark.parametrize(("holder", "lines"), FILES)
def test_each_fault_is_denied_when_it_is_added(holder, lines):
    for fault in lines:
        assert judge(holder(text_with(lines, fault)), old=holder(text_with(lines))).denied, fault


def test_a_repair_may_not_bring_a_new_fault():
    old = scheduler(text_with(SCHEDULER, "bracket"))
    assert judge(scheduler(text_with(SCHEDULER, "misspelt action")), old=old).denied


def test_a_type_may_get_a_shorter_name_while_it_repeats_a_key():
    old = discovery(**{"a" * 21: ["rack", "rack"]})
    assert judge(discovery(gpu=["rack", "rack"]), old=old).verdict == "warn"


def test_a_second_syntax_error_may_not_be_added():
    assert judge(config_map("a: b: c\nd: e\nf: ]"), old=config_map("a: b\nd: e\nf: ]")).denied


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param("actions: [allocate]]]", "actions: [allocate]]", id="two errors on one line"),
        pytest.param("actions: [enqueue, alocate]", "actions: enqueue, alocate", id="list becomes a string"),
        pytest.param("actions: enqueue allocate backfill", "actions: enqueue, allocate backfill", id="one more comma"),
        pytest.param("a: [b\nc: d", "e: f\na: [b\nc: d", id="error moves"),
    ],
)
def test_other_repairs(old, new):
    assert judge(scheduler(new), old=scheduler(old)).verdict == "warn"
