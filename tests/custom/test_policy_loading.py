import sys

import pytest
import yaml

from policies.builtin import FAMILIES
from policies.custom.admission import policy_family
from policies.custom.faults import DefinitionError
from tests.custom.policy_cases import binding, config_map, named, policy, rule
from webhook.cli.errors import CommandError
from webhook.cli.inputs.extensions import policy_families

FIRST = "spec.validations[0].expression"
RULE = "spec.matchConstraints.resourceRules[0]"
MANY = {f"v{i}": f"variables.v{i - 1} + 1" if i else "0" for i in range(21)}


def load(*documents):
    return policy_family(documents, lambda: 0, FAMILIES)


def annotating(*keys, expression="'a'"):
    return policy(auditAnnotations=[{"key": key, "valueExpression": expression} for key in keys])


def referring(**reference):
    return binding("Deny", name="other", paramRef=reference)


REFUSED = {
    "syntax": (policy("1 +"), FIRST, "Syntax error"),
    "no expression": (policy(""), FIRST, "required"),
    "not a boolean": (policy("1 + 1"), FIRST, "bool"),
    "unknown name": (policy("objet.a"), FIRST, "objet"),
    "unknown function": (policy("isIp('a')"), FIRST, "isIp"),
    "a rewritten function keeps its name": (policy("'a'.validate('b').hasValue()"), FIRST, "'validate'"),
    "an unclosed macro": (policy("{}.transformMap(k, v, v"), FIRST, "Syntax error"),
    "a macro without its body": (policy("{}.transformMap(k, v) == {}"), FIRST, "undeclared"),
    "params without a kind": (policy("params.most > 1"), FIRST, "paramKind"),
    "misspelt method of authorizer": (policy("authorizer.grup('').allowed()"), FIRST, "grup"),
    "misspelt field of request": (policy("request.userinfo != null"), FIRST, "userInfo"),
    "all facts at once": (policy("size(facts) > 0"), FIRST, "as a whole"),
    "misspelt fact": (policy("facts.nodecount > 0"), FIRST, 'did you mean "nodeCount"'),
    "misspelt fact under has": (policy("!has(facts.enabeld)"), FIRST, 'did you mean "enabled"'),
    "unknown fact": (policy("facts['zzz'] > 0"), FIRST, "the facts are"),
    "misspelt variable": (policy("variables.sise", variables=named(size="true")), FIRST, '"size"'),
    "undeclared variable under has": (policy("has(variables.a)"), FIRST, '"a"'),
    "too many variables": (policy("variables.v20 > 0", variables=named(**MANY)), FIRST, "limit"),
    "too long a chain": (policy(" + ".join(["1"] * 40) + " > 0"), FIRST, "32 levels"),
    "stray brackets": (policy("true) || (true"), FIRST, "Syntax error"),
    "stray brackets and a variable": (policy("true) || (variables.a", variables=named(a="true")), FIRST, "Syntax"),
    "broken variable": (policy("variables.a", variables=named(a="1 +")), "spec.variables[0].expression", "Syntax"),
    "later variable": (
        policy("true", variables=named(a="variables.b", b="1")),
        "spec.variables[0].expression",
        "before",
    ),
    "variable twice": (policy("true", variables=named(a="1") * 2), "spec.variables[1].name", "twice"),
    "name of a variable": (policy("true", variables=named(**{"a-b": "1"})), "spec.variables[0].name", "not a valid"),
    "variable in a condition": (
        policy("true", variables=named(a="true"), matchConditions=named(a="variables.a")),
        "spec.matchConditions[0].expression",
        "match condition",
    ),
    "message is a number": (
        policy({"expression": "true", "messageExpression": "1"}),
        "spec.validations[0].messageExpression",
        "string",
    ),
    "unknown field": (policy({"expression": "true", "mesage": "a"}), "spec.validations[0].mesage", '"message"'),
    "wrong type": (policy({"expression": True}), FIRST, "a string"),
    "no validations": (policy(), "spec.validations", "required"),
    "name of the policy": (policy("true", name="Bad"), "metadata.name", "not a valid"),
    "half a paramKind": (policy("true", paramKind={"kind": "ConfigMap"}), "spec.paramKind", "apiVersion"),
    "key of an annotation": (annotating("a/b"), "spec.auditAnnotations[0].key", "not a valid"),
    "annotation twice": (annotating("a", "a"), "spec.auditAnnotations[1].key", "twice"),
    "annotation is a number": (annotating("a", expression="1"), "spec.auditAnnotations[0].valueExpression", "string"),
    "failurePolicy": (policy("true", failurePolicy="Open"), "spec.failurePolicy", "Ignore"),
    "no rules": (policy("true", match={"resourceRules": []}), "spec.matchConstraints.resourceRules", "required"),
    "operation": (policy("true", rules=[rule(operations="PATCH")]), f"{RULE}.operations[0]", "UPDATE"),
    "star among others": (policy("true", rules=[rule(operations="*,CREATE")]), f"{RULE}.operations", "alone"),
    "kind for a resource": (policy("true", rules=[rule("ConfigMap")]), f"{RULE}.resources[0]", "plural"),
    "covered resource": (policy("true", rules=[rule("*,pods")]), f"{RULE}.resources[1]", "covers"),
    "no groups": (policy("true", rules=[rule(apiGroups=[])]), f"{RULE}.apiGroups", "required"),
    "labels in place of a selector": (
        policy("true", match={"objectSelector": {"tier": "gold"}}),
        "spec.matchConstraints.objectSelector.tier",
        "unknown field",
    ),
    "overridable": (
        policy("true", annotations={"kube-usher/overridable": "yes"}),
        "metadata.annotations[kube-usher/overridable]",
        "true",
    ),
    "apiVersion": (policy("true") | {"apiVersion": "v1"}, "apiVersion", "admissionregistration"),
    "a mutating policy": (policy("true") | {"kind": "MutatingAdmissionPolicy"}, "kind", "not supported"),
    "a parameter of no policy": (config_map(), "kind", "paramKind"),
    "two policies": (policy("true", name="other"), "metadata.name", "two policies"),
    "binding of no policy": (binding("Deny", name="othr"), "spec.policyName", '"other"'),
    "binding without actions": (binding(name="other"), "spec.validationActions", "required"),
    "empty paramRef": (referring(), "spec.paramRef", "either"),
    "name and selector": (referring(name="a", selector={}), "spec.paramRef", "either"),
    "parameterNotFoundAction": (
        referring(name="a", parameterNotFoundAction="Skip"),
        "spec.paramRef.parameterNotFoundAction",
        "Allow",
    ),
}


@pytest.mark.parametrize(("document", "field", "words"), REFUSED.values(), ids=REFUSED)
def test_refused_by_name(document, field, words):
    with pytest.raises(DefinitionError) as raised:
        load(policy("true", name="other"), document)
    [(index, fault)] = raised.value.faults
    assert (index, fault.field) == (1, field)
    assert words in fault.message


def test_as_many_variables_as_the_limit_leave_room_for_loops():
    assert load(policy("[[1]].all(a, a.all(b, variables.v19 > b))", variables=named(**MANY)[:20])).policies


def test_resource_rules_are_ready_for_a_webhook_configuration():
    [loaded] = load(policy("true", rules=[rule("pods", "CREATE", resourceNames=["a"])])).policies
    assert loaded.resource_rules == [rule("pods", "CREATE", scope="*")]


def test_every_error_has_its_file_and_line(tmp_path):
    path = tmp_path / "policies.yaml"
    text = yaml.safe_dump_all([policy("true", name="good"), policy("true", "1 +", "params.a")])
    path.write_text(text)
    with pytest.raises(CommandError) as raised:
        policy_families([tmp_path])
    lines = [i for i, line in enumerate(text.split("\n"), 1) if "1 +" in line or "params" in line]
    assert [line.split(": ")[0] for line in str(raised.value).split("\n")] == [f"{path}:{line}" for line in lines]


def test_a_folder_without_policies_is_an_error(tmp_path):
    with pytest.raises(CommandError, match="no ValidatingAdmissionPolicy"):
        policy_families([tmp_path])


def test_without_cel_only_policies_fail(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "cel_expr_python", None)
    assert policy_families([]) == []
    with pytest.raises(CommandError, match=r"kube-usher\[cel\]"):
        policy_families([tmp_path])
