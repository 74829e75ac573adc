import sys

import pytest
import yaml

from policies.custom.admission import policy_family
from policies.custom.faults import DefinitionError
from tests.custom.policy_cases import binding, config_map, named, policy, rule
from webhook.cli.errors import CommandError
from webhook.cli.inputs.extensions import policy_families

FIRST = "spec.validations[0].expression"
RULE = "spec.matchConstraints.resourceRules[0]"
MANY = {f"v{i}": f"variables.v{i - 1} + 1" if i else "0" for i in range(21)}


def load(*documents):
    return policy_family(documents, lambda: 0)


@pytest.mark.parametrize(
    ("document", "field", "words"),
    [
        (policy("1 +"), FIRST, "Syntax error"),
        (policy(""), FIRST, "required"),
        (policy("1 + 1"), FIRST, "bool"),
        (policy("objet.a"), FIRST, "objet"),
        (policy("url('a').getHost() == ''"), FIRST, "url"),
        (policy("{}.transformMap(k, v, v) == {}"), FIRST, "transformMap"),
        (policy("params.most > 1"), FIRST, "params is not supported"),
        (policy("authorizer.group('').allowed()"), FIRST, "authorizer is not supported"),
        (policy("namespaceObject != null"), FIRST, "namespaceObject is not supported"),
        (policy("request.userinfo != null"), FIRST, "userInfo"),
        (policy("size(facts) > 0"), FIRST, "as a whole"),
        (policy("variables.sise", variables=named(size="true")), FIRST, '"size"'),
        (policy("variables.v20 > 0", variables=named(**MANY)), FIRST, "limit"),
        (policy("true) || (true"), FIRST, "Syntax error"),
        (policy("true) || (variables.a", variables=named(a="true")), FIRST, "Syntax error"),
        (policy("variables.a", variables=named(a="1 +")), "spec.variables[0].expression", "Syntax error"),
        (policy("true", variables=named(a="variables.b", b="1")), "spec.variables[0].expression", "before"),
        (policy("true", variables=named(a="1") * 2), "spec.variables[1].name", "twice"),
        (policy("true", variables=named(**{"a-b": "1"})), "spec.variables[0].name", "no name"),
        (
            policy("true", variables=named(a="true"), matchConditions=named(a="variables.a")),
            "spec.matchConditions[0].expression",
            "match condition",
        ),
        (policy({"expression": "true", "messageExpression": "1"}), "spec.validations[0].messageExpression", "string"),
        (policy({"expression": "true", "mesage": "a"}), "spec.validations[0].mesage", '"message"'),
        (policy({"expression": True}), FIRST, "a string"),
        (policy(), "spec.validations", "required"),
        (policy("true", name="Bad"), "metadata.name", "no name"),
        (policy("true", paramKind={"kind": "ConfigMap"}), "spec.paramKind", "not supported"),
        (policy("true", auditAnnotations=[{"key": "a"}]), "spec.auditAnnotations", "not supported"),
        (policy("true", failurePolicy="Open"), "spec.failurePolicy", "Ignore"),
        (policy("true", match={"resourceRules": []}), "spec.matchConstraints.resourceRules", "required"),
        (policy("true", rules=[rule(operations="PATCH")]), f"{RULE}.operations[0]", "UPDATE"),
        (policy("true", rules=[rule(operations="*,CREATE")]), f"{RULE}.operations", "alone"),
        (policy("true", rules=[rule("ConfigMap")]), f"{RULE}.resources[0]", "plural"),
        (policy("true", rules=[rule("*,pods")]), f"{RULE}.resources[1]", "covers"),
        (policy("true", rules=[rule(apiGroups=[])]), f"{RULE}.apiGroups", "required"),
        (
            policy("true", match={"namespaceSelector": {"matchLabels": {"team": "a"}}}),
            "spec.matchConstraints.namespaceSelector",
            '"team" is not supported',
        ),
        (
            policy("true", match={"objectSelector": {"tier": "gold"}}),
            "spec.matchConstraints.objectSelector.tier",
            "unknown field",
        ),
        (
            policy("true", annotations={"kube-usher/overridable": "yes"}),
            "metadata.annotations[kube-usher/overridable]",
            "true",
        ),
        (policy("true") | {"apiVersion": "v1"}, "apiVersion", "admissionregistration"),
        (policy("true") | {"kind": "MutatingAdmissionPolicy"}, "kind", "not supported"),
        (config_map(), "kind", "not supported"),
        (policy("true", name="other"), "metadata.name", "two policies"),
        (binding("Deny", name="othr"), "spec.policyName", '"other"'),
        (binding(name="other"), "spec.validationActions", "required"),
        (binding("Deny", name="other", paramRef={"name": "a"}), "spec.paramRef", "not supported"),
    ],
)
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
