import copy
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.custom.crds import Crds
from policies.custom.faults import DefinitionError
from tests.custom.schema_cases import CASES, WIDGETS, widget
from tests.custom.support import schema_engine
from tests.support import documents_in, found, judge
from webhook.cli.errors import CommandError
from webhook.cli.inputs.extensions import load_crds

[DEFINITION] = documents_in(WIDGETS)
CRDS = Crds([DEFINITION], None)
ENGINE = schema_engine(DEFINITION)


def root_of(definition):
    return definition["spec"]["versions"][1]["schema"]["openAPIV3Schema"]


def with_field(schema):
    definition = copy.deepcopy(DEFINITION)
    root_of(definition)["properties"]["spec"]["properties"]["extra"] = schema
    return definition


def ruled(rule, **schema):
    return {"type": "string", "x-kubernetes-validations": [{"rule": rule}], **schema}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_one_fault_is_one_finding(case):
    decision = judge(case.object, old=case.old, engine=ENGINE)
    assert found(decision) == ([("deny", f"schema.{case.rule}", case.field)] if case.rule else [])
    assert case.rule or not decision.unchecked


def test_separate_faults_are_reported_together():
    decision = judge(widget(mode="Slow", least=5, owner={}, other=1), engine=ENGINE)
    assert {field for *_, field in found(decision)} == {"spec.mode", "spec.least", "spec.owner", "spec.other"}


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (widget(replicsa=1), 'did you mean "replicas"?'),
        (widget(mode="Fsat"), 'did you mean "Fast"?'),
        (widget(least=2), "least is above 1"),
        (widget() | {"apiVersion": "example.com/v2"}, "example.com/v1"),
    ],
)
def test_messages_help(document, words):
    assert words in judge(document, engine=ENGINE).findings[0].message


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        (widget(replicas=11), widget(replicas=11, mode="Fast"), "warn"),
        (widget(replicas=11), widget(replicas=12), "deny"),
        (widget(owner={}), widget(owner={}, mode="Fast"), "warn"),
        (widget(least=5), widget(least=6), "deny"),
        (widget(ports=[{"number": 1}]), widget(ports=[{"name": "a"}, {"number": 1}]), "warn"),
        (widget(ports=[{"number": 1}]), widget(ports=[{"number": 1}, {"number": 2}]), "deny"),
    ],
)
def test_an_update_is_denied_only_for_what_it_changes(old, new, verdict):
    assert judge(new, old=old, engine=ENGINE).verdict == verdict


TIMES = {"type": "object", "additionalProperties": {"type": "string", "format": "date-time"}}


@pytest.mark.parametrize(
    ("schema", "value", "rule"),
    [
        (ruled("isUnheardOf(self)"), "a", "validation"),
        (ruled("self > duration('1h')", format="duration"), "2 weeks", "validation"),
        (ruled("self.all(a, self.all(b, true))", type="array"), list(range(200)), "validation"),
        (
            ruled("self.a < self.b", **TIMES),
            {"a": "2030-01-01T12:00:00Z", "b": "2030-01-01T11:00:00-02:00"},
            "validation",
        ),
        ({"type": "string", "pattern": "(?=a)"}, "b", "value"),
        ({"type": "string", "format": "isbn"}, "b", "value"),
    ],
)
def test_what_cannot_be_evaluated_is_neither_passed_nor_denied(schema, value, rule):
    decision = judge(widget(extra=value), engine=schema_engine(with_field(schema)))
    assert (decision.findings, [rule_id for rule_id, _ in decision.unchecked]) == ((), [f"schema.{rule}"])


def test_transitions_across_versions_go_unchecked():
    old = widget(zones=["a"]) | {"apiVersion": "example.com/v1alpha1"}
    decision = judge(widget(zones=["b"]), old=old, engine=ENGINE)
    assert (decision.findings, [rule_id for rule_id, _ in decision.unchecked]) == ((), ["schema.transition"])


def test_without_cel_the_rest_is_still_checked(monkeypatch):
    monkeypatch.setitem(sys.modules, "cel_expr_python", None)
    engine = type(ENGINE)([load_crds([WIDGETS]).family])
    decision = judge(widget(mode="Slow", owner={}), engine=engine)
    assert found(decision) == [("deny", "schema.value", "spec.mode")]
    assert "kube-usher[cel]" in decision.unchecked[0][1]


def test_a_reference_is_not_followed():
    assert not judge(widget(extra=1), engine=schema_engine(with_field({"$ref": "#/nowhere"}))).findings


def test_defaults_keep_unknown_fields_and_status_and_leave_the_input_alone():
    document = widget(other=1, mode=None, note=None, ports=[{"name": "a"}]) | {"status": {"ready": True}}
    before = copy.deepcopy(document)
    expected = widget(other=1, note=None, ports=[{"name": "a", "protocol": "TCP"}], replicas=1)
    assert CRDS.with_defaults(document) == expected | {"status": {"ready": True}}
    assert document == before


def test_other_kinds_are_left_alone():
    other = widget(replicas=None) | {"kind": "Gadget"}
    assert CRDS.with_defaults(other) == other
    assert not judge(other, engine=ENGINE).judged


FIELDS = root_of(DEFINITION)["properties"]["spec"]["properties"]
KEYS = st.sampled_from(
    sorted({"name", "kind", "metadata", *(k for f in FIELDS.values() for k in f.get("properties", ()))})
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=6,
)
SPECS = st.dictionaries(st.sampled_from(sorted(FIELDS)), VALUES, max_size=5)


@given(SPECS, SPECS)
def test_any_object_is_survived_and_defaulting_settles(spec, old):
    judge(widget(**spec), old=widget(**old), engine=ENGINE)
    once = CRDS.with_defaults(widget(**spec))
    assert CRDS.with_defaults(once) == once


@pytest.mark.parametrize(
    ("definition", "field"),
    [
        (DEFINITION | {"apiVersion": "apiextensions.k8s.io/v1beta1"}, "apiVersion"),
        (DEFINITION | {"spec": DEFINITION["spec"] | {"group": None}}, "spec.group"),
        (with_field({"type": "string"}), "spec"),
        (
            with_field({"maxLength": "1"}),
            "spec.versions[1].schema.openAPIV3Schema.properties[spec].properties[extra].maxLength",
        ),
    ],
)
def test_a_broken_definition_is_refused(definition, field):
    with pytest.raises(DefinitionError) as raised:
        Crds([DEFINITION, DEFINITION, definition], None)
    assert [(index, fault.field) for index, fault in raised.value.faults] == [(2, field)]


def test_a_folder_without_crds_is_an_error(tmp_path):
    with pytest.raises(CommandError, match="no CustomResourceDefinition"):
        load_crds([tmp_path])
