import copy
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from policies.custom.crds import Crds
from policies.custom.faults import DefinitionError
from policies.engine.manifest import Manifest
from tests.custom.schema_cases import CASES, REPAIRS, WIDGETS, widget
from tests.custom.support import schema_engine
from tests.support import NOW, documents_in, found, judge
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
        pytest.param(widget(replicsa=1), 'did you mean "replicas"?', id="misspelt field"),
        pytest.param(widget(mode="Fsat"), 'did you mean "Fast"?', id="misspelt choice"),
        pytest.param(widget(least=2), "least is above 1", id="message expression"),
        pytest.param(widget() | {"apiVersion": "example.com/v2"}, "example.com/v1", id="version"),
    ],
)
def test_messages_help(document, words):
    assert words in judge(document, engine=ENGINE).findings[0].message


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        pytest.param(widget(replicas=11), widget(replicas=11, mode="Fast"), "warn", id="value stays"),
        pytest.param(widget(replicas=11), widget(replicas=12), "deny", id="value changes"),
        pytest.param(widget(owner={}), widget(owner={}, mode="Fast"), "warn", id="object stays"),
        pytest.param(widget(least=5), widget(least=6), "deny", id="object changes"),
        pytest.param(widget(least=5), widget(least=5, mode="Fast"), "deny", id="a sibling changes"),
        pytest.param(
            widget(ports=[{"number": 1}]), widget(ports=[{"name": "a"}, {"number": 1}]), "warn", id="item moves"
        ),
        pytest.param(
            widget(ports=[{"number": 1}]), widget(ports=[{"number": 1}, {"number": 2}]), "deny", id="another item"
        ),
    ],
)
def test_an_update_is_denied_only_for_what_it_changes(old, new, verdict):
    assert judge(new, old=old, engine=ENGINE).verdict == verdict


@pytest.mark.parametrize(("old", "new", "refused"), REPAIRS.values(), ids=REPAIRS)
def test_partial_repairs(old, new, refused):
    [finding] = judge(new, old=old, engine=ENGINE).findings
    assert (finding.severity, "checks this again" in finding.message) == ("warn", refused)


TIMES = {"type": "object", "additionalProperties": {"type": "string", "format": "date-time"}}


@pytest.mark.parametrize(
    ("schema", "value", "rule"),
    [
        pytest.param(ruled("isUnheardOf(self)"), "a", "validation", id="unknown function"),
        pytest.param(
            ruled("self > duration('1h')", format="duration"), "2 weeks", "validation", id="duration in words"
        ),
        pytest.param(
            ruled("self.all(a, self.all(b, true))", type="array"), list(range(200)), "validation", id="long loops"
        ),
        pytest.param(
            ruled("self.a < self.b", **TIMES),
            {"a": "2030-01-01T12:00:00Z", "b": "2030-01-01T11:00:00-02:00"},
            "validation",
            id="times in a map",
        ),
        pytest.param({"type": "string", "pattern": "(?=a)"}, "b", "value", id="pattern"),
        pytest.param({"type": "string", "format": "isbn"}, "b", "value", id="format"),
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
        pytest.param(DEFINITION | {"apiVersion": "apiextensions.k8s.io/v1beta1"}, "apiVersion", id="old version"),
        pytest.param(DEFINITION | {"spec": DEFINITION["spec"] | {"group": None}}, "spec.group", id="no group"),
        pytest.param(with_field({"type": "string"}), "spec", id="another definition"),
        pytest.param(
            with_field({"maxLength": "1"}),
            "spec.versions[1].schema.openAPIV3Schema.properties[spec].properties[extra].maxLength",
            id="wrong type",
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


REWRITTEN = {
    "an empty choice": ({"mode": ""}, False),
    "an empty list": ({"extra": {"list": []}}, False),
    "an empty map": ({"extra": {"map": {}}}, False),
    "an empty struct stays": ({"owner": {}}, True),
    "a required field stays": ({"extra": {"item": {"name": ""}}}, True),
    "a wrong type stays": ({"mode": []}, True),
    "a wrong choice stays": ({"mode": "Slow"}, True),
}
NEVER_EMPTY = {
    "list": {"type": "array", "minItems": 1},
    "map": {"type": "object", "additionalProperties": {"type": "string"}, "minProperties": 1},
    "item": {"type": "object", "required": ["name"], "properties": {"name": {"type": "string", "minLength": 1}}},
}


@pytest.mark.parametrize(("spec", "denied"), REWRITTEN.values(), ids=REWRITTEN)
def test_karmadas_webhook_drops_empty_fields_before_the_schema_sees_them(spec, denied):
    definition = with_field({"type": "object", "properties": NEVER_EMPTY})
    assert judge(widget(**spec), engine=schema_engine(definition)).denied
    definition["spec"] |= {"group": "policy.karmada.io", "names": {"kind": "PropagationPolicy", "plural": "policies"}}
    document = widget(**spec) | {"apiVersion": "policy.karmada.io/v1", "kind": "PropagationPolicy"}
    assert judge(document, engine=schema_engine(definition)).denied == denied


LETTER = {"type": "string", "pattern": "^.$"}
VARIABLES = {"type": "array", "items": {"type": "object", "properties": {"value": LETTER}}}
SECRETS = {
    "by its name": ("apiToken", LETTER, "swordfish"),
    "by its format": ("a", LETTER | {"format": "password"}, "swordfish"),
    "in a URL": ("a", LETTER, "https://me:swordfish@example.com"),
    "an environment value": ("env", VARIABLES, [{"value": "swordfish"}]),
    "in a failing rule": ("a", ruled("ip(self).family() == 4"), "swordfish"),
}


@pytest.mark.parametrize(("name", "schema", "value"), SECRETS.values(), ids=SECRETS)
def test_no_message_repeats_a_credential(name, schema, value):
    engine = schema_engine(with_field({"type": "object", "properties": {name: schema}}))
    [finding] = judge(widget(extra={name: value}), engine=engine).findings
    assert "swordfish" not in finding.message


def test_a_rule_does_not_deny_a_placeholder():
    schema = ruled("isIP(self.address)", type="object", properties={"address": {"type": "string"}})
    decision = judge(widget(extra={"address": "${ADDRESS}"}), engine=schema_engine(with_field(schema)))
    assert (decision.findings, [rule_id for rule_id, _ in decision.unchecked]) == ((), ["schema.validation"])


def test_no_transition_is_judged_against_a_snapshot():
    stored = Manifest(widget(), ENGINE, whole=False)
    request = Manifest(widget(phase="Done"), ENGINE).request("UPDATE", "check", NOW, stored)
    assert not ENGINE.validate(request, ENGINE.new_state()).denied
