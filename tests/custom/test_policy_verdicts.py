from itertools import count

import pytest

from policies.engine.request import User
from policies.kube.names import is_segment
from tests.custom.function_cases import UNSUPPORTED
from tests.custom.policy_cases import CASES, binding, config_map, named, policy, rule
from tests.custom.support import decide, judge_policy_case, outcome, policy_engine
from tests.support import found, judge


def manifest(api_version, kind, **metadata):
    return {"apiVersion": api_version, "kind": kind, "metadata": {"name": "one", **metadata}}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_verdict(case):
    decision = judge_policy_case(case)
    assert found(decision) == ([("deny", "policy.test", "")] if case.denied else [])
    assert all(case.message in finding.message for finding in decision.findings)


def test_every_failed_validation_is_reported():
    assert len(decide(policy_engine(policy("1 == 2", "true", "2 == 3")), config_map()).findings) == 2


def test_an_ignored_error_is_no_pass():
    assert outcome(decide(policy_engine(policy("object.a == 1", failurePolicy="Ignore")), config_map())) == "unchecked"


def test_a_result_that_is_no_boolean_is_an_error():
    assert decide(policy_engine(policy("object.kind")), config_map()).denied


def test_list_functions_that_only_newer_api_servers_have():
    expression = "object.n.distinct() == [{'a': 2}, {'a': 1}] && object.n.sortBy(v, v.a)[0].a == 1"
    document = config_map() | {"n": [{"a": 2}, {"a": 1}, {"a": 2}]}
    assert outcome(decide(policy_engine(policy(expression)), document)) == "allow"


def test_a_huge_integer_reads_as_a_double():
    assert outcome(decide(policy_engine(policy("object.n > 1e19")), config_map() | {"n": 10**30})) == "allow"


@pytest.mark.parametrize(("mode", "verdict"), [("deny", "deny"), ("warn", "warn"), ("off", "allow")])
def test_modes_apply(mode, verdict):
    engine = policy_engine(policy("false"), config={"rules": {"policy.test": mode}})
    assert decide(engine, config_map()).verdict == verdict


@pytest.mark.parametrize(
    ("annotations", "verdict"),
    [
        pytest.param({}, "deny", id="by default"),
        pytest.param({"kube-usher/overridable": "true"}, "warn", id="overridable"),
    ],
)
def test_only_a_policy_that_says_so_can_be_overridden(annotations, verdict):
    overriding = config_map(annotations={"kube-usher/override": "policy.test"})
    assert decide(policy_engine(policy("false", annotations=annotations)), overriding).verdict == verdict


GOLD = {"objectSelector": {"matchLabels": {"tier": "gold"}}}


@pytest.mark.parametrize(
    ("bindings", "labels", "verdict"),
    [
        pytest.param([binding("Deny")], {}, "deny", id="deny"),
        pytest.param([binding("Warn")], {}, "warn", id="warn"),
        pytest.param([binding("Audit")], {}, "warn", id="audit"),
        pytest.param([binding("Deny", matchResources=GOLD)], {}, "allow", id="other labels"),
        pytest.param(
            [binding("Deny", matchResources={"resourceRules": [rule("secrets")]})], {}, "allow", id="other resource"
        ),
        pytest.param(
            [binding("Deny", matchResources=GOLD), binding("Warn")], {}, "warn", id="only the warning matches"
        ),
        pytest.param(
            [binding("Deny", matchResources=GOLD), binding("Warn")], {"tier": "gold"}, "deny", id="both match"
        ),
    ],
)
def test_bindings_narrow_and_soften(bindings, labels, verdict):
    assert decide(policy_engine(*bindings, policy("false")), config_map(labels)).verdict == verdict


@pytest.mark.parametrize(
    ("resources", "subresource", "denied"),
    [
        ("configmaps", "status", False),
        ("*", "status", False),
        ("configmaps/scale", "status", False),
        ("configmaps/status", "status", True),
        ("*/status", "status", True),
        ("*/*", "status", True),
    ],
)
def test_subresources(resources, subresource, denied):
    engine = policy_engine(policy("request.subResource == ''", rules=[rule(resources)]))
    assert decide(engine, config_map(), old=config_map(), subresource=subresource).denied == denied


def test_policies_cannot_block_their_own_repair():
    assert not decide(policy_engine(policy("false", rules=[rule("*", group="*")])), policy("true")).judged


@pytest.mark.parametrize(
    ("kind", "plural"),
    [
        ("Widget", "widgets"),
        ("Class", "classes"),
        ("Policy", "policies"),
        ("Gateway", "gateways"),
        ("Sandbox", "sandboxes"),
        ("Redis", "redis"),
    ],
)
def test_the_plural_of_an_undeclared_kind_is_guessed(kind, plural):
    engine = policy_engine(policy("false", rules=[rule(plural, group="example.com")]))
    assert judge(manifest("example.com/v1", kind), engine=engine).denied


@pytest.mark.parametrize(
    ("document", "scope", "expected"),
    [
        pytest.param(manifest("v1", "Pod"), "Namespaced", "deny", id="namespaced kind"),
        pytest.param(
            manifest("v1", "PersistentVolume", namespace="stray"), "Namespaced", "allow", id="kind of the cluster"
        ),
        pytest.param(manifest("example.com/v1", "Widget"), "Namespaced", "unchecked", id="unknown scope"),
        pytest.param(
            manifest("example.com/v1", "Widget", namespace="team"), "Namespaced", "deny", id="namespace written"
        ),
        pytest.param(manifest("example.com/v1", "Widget"), "*", "deny", id="any scope"),
    ],
)
def test_scope_without_an_api_server(document, scope, expected):
    engine = policy_engine(policy("false", rules=[rule("*", group="*", scope=scope)]))
    assert outcome(judge(document, engine=engine)) == expected


@pytest.mark.parametrize("expression", ["request.namespace == 'default'", "object.metadata.namespace == 'default'"])
@pytest.mark.parametrize(("api_version", "expected"), [("v1", "allow"), ("example.com/v1", "unchecked")])
def test_a_missing_namespace_denies_nothing(expression, api_version, expected):
    engine = policy_engine(policy(expression, rules=[rule("*", group="*")]))
    assert outcome(judge(manifest(api_version, "Pod"), engine=engine)) == expected


def test_a_namespace_selector_cannot_rule_out_an_unknown_namespace():
    selector = {"matchLabels": {"kubernetes.io/metadata.name": "default"}}
    engine = policy_engine(policy("false", rules=[rule("*", group="*")], match={"namespaceSelector": selector}))
    assert outcome(judge(manifest("example.com/v1", "Widget"), engine=engine)) == "unchecked"


def test_another_version_would_need_converting():
    assert (
        outcome(judge(config_map(), engine=policy_engine(policy("false", rules=[rule(version="v2")])))) == "unchecked"
    )


BY_ADMIN = "'admins' in request.userInfo.groups"


@pytest.mark.parametrize(
    "document",
    [
        pytest.param(policy(BY_ADMIN), id="directly"),
        pytest.param(policy("variables.admin", variables=named(admin=BY_ADMIN)), id="through a variable"),
        pytest.param(
            policy("'admins' in variables.whole.userInfo.groups", variables=named(whole="request")),
            id="the whole request",
        ),
        pytest.param(policy("false", matchConditions=named(others=f"!({BY_ADMIN})")), id="in a condition"),
    ],
)
def test_only_admission_knows_the_user(document):
    engine = policy_engine(document)
    assert outcome(decide(engine, config_map(), user=User(groups=("admins",)))) == "allow"
    assert outcome(decide(engine, config_map(), user=User(groups=("guests",)))) == "deny"
    assert outcome(decide(engine, config_map(), origin="check")) == "unchecked"
    assert outcome(decide(engine, config_map(), origin="audit")) == "unchecked"


@pytest.mark.parametrize(
    ("expression", "operations", "expected"),
    [
        pytest.param("has(object.data)", "CREATE,UPDATE", "deny", id="of the object"),
        pytest.param("has(object.data)", "CREATE", "unchecked", id="only on create"),
        pytest.param("has(object.data)", "DELETE", "allow", id="only on delete"),
        pytest.param("request.operation != 'CREATE'", "*", "allow", id="of a creation"),
        pytest.param("object.metadata.name == oldObject.metadata.name", "*", "allow", id="needs an old object"),
        pytest.param("oldObject == null || object != oldObject", "*", "allow", id="of a rewrite"),
    ],
)
def test_the_audit_reports_faults_of_the_object_and_not_of_a_write(expression, operations, expected):
    engine = policy_engine(policy(expression, rules=[rule(operations=operations)]))
    assert outcome(decide(engine, config_map(), origin="audit")) == expected


@pytest.mark.parametrize(("failure_policy", "expected"), [("Fail", "deny"), ("Ignore", "unchecked")])
def test_nested_loops_stop(failure_policy, expected):
    cubic = "object.n.all(a, object.n.all(b, object.n.all(c, a + b + c >= 0))) || true"
    engine = policy_engine(policy(cubic, failurePolicy=failure_policy), clock=lambda: 0)
    assert outcome(decide(engine, config_map() | {"n": list(range(5000))})) == expected


@pytest.mark.parametrize(
    "loop", ["all(a, true)", "all(i, a, true)", "exists(a, false)", "map(a, a) != []", "filter(a, true) != []"]
)
def test_loops_stop_when_their_time_is_spent(loop):
    milliseconds = count()
    document = policy("variables.slow != null", variables=named(slow=f"dyn(object.n.{loop})"))
    engine = policy_engine(document, clock=lambda: next(milliseconds) / 1000)
    assert not decide(engine, config_map() | {"n": list(range(200))}).denied
    assert "0.25 s" in decide(engine, config_map() | {"n": list(range(300))}).findings[0].message


def test_policies_share_the_time_for_loops_at_admission_only():
    milliseconds = count()
    documents = [policy("object.n.all(a, true)", name=name) for name in "ab"]
    engine = policy_engine(*documents, policy("[1].all(a, true)"), clock=lambda: next(milliseconds) / 1000)
    document = config_map() | {"n": list(range(200))}
    assert found(decide(engine, document)) == [("deny", "policy.b", "")]
    assert found(decide(engine, document, origin="check")) == []


@pytest.mark.parametrize("expression", UNSUPPORTED.values(), ids=UNSUPPORTED)
def test_what_only_the_api_server_can_evaluate_is_not_denied(expression):
    assert outcome(decide(policy_engine(policy(expression)), config_map())) == "unchecked"


EXCEPTIONS = {
    "warns": ({}, "warn"),
    "turns off": ({"mode": "off"}, "allow"),
    "by namespace and name": ({"namespaces": ["def*"], "names": ["settings"]}, "warn"),
    "another namespace": ({"namespaces": ["shop"]}, "deny"),
    "expired": ({"until": "2020-01-01T00:00:00Z"}, "deny"),
}


@pytest.mark.parametrize(("fields", "verdict"), EXCEPTIONS.values(), ids=EXCEPTIONS)
@pytest.mark.parametrize("origin", ["admission", "check", "audit"])
def test_exceptions_apply(fields, verdict, origin):
    config = {"exceptions": [{"rules": ["policy.*"], "reason": "moving", **fields}]}
    decision = decide(policy_engine(policy("false"), config=config), config_map(), origin=origin)
    assert (decision.verdict, decision.would_deny) == (verdict, ("policy.test",) if verdict == "warn" else ())


def test_a_limit_of_ours_denies_only_at_admission():
    engine = policy_engine(policy("object.n.all(a, object.n.exists_one(b, a == b))"), clock=lambda: 0)
    document = config_map() | {"n": list(range(120))}
    assert outcome(decide(engine, document)) == "deny"
    assert outcome(decide(engine, document, origin="check")) == "unchecked"


OWNED, NO_ROOT = "has(object.data.owner)", "object.data.all(key, object.data[key] != 'root')"


@pytest.mark.parametrize(
    "documents",
    [
        pytest.param([policy(OWNED, NO_ROOT)], id="one policy"),
        pytest.param([policy(OWNED), policy(NO_ROOT, name="other")], id="two policies"),
    ],
)
def test_a_repair_cannot_hide_a_new_violation(documents):
    assert decide(
        policy_engine(*documents), config_map(owner="me", a="root", b="root"), old=config_map(a="root")
    ).denied


MAY = "authorizer.group('').resource('pods').namespace('a').name('b').check('get').allowed()"
UNLESS_EXEMPT = named(exempt="!authorizer.requestResource.subresource('a').check('skip').allowed()")
# The outcomes at admission and in `check`.
AUTHORIZER = {
    "not needed": (policy(f"{MAY} || object.kind == 'ConfigMap'"), "allow", "allow"),
    "no answer would help": (policy(f"{MAY} && object.kind == 'Pod'"), "deny", "deny"),
    "needed": (policy(f"object.kind == 'Pod' || {MAY}"), "warn", "unchecked"),
    "needed by a variable": (policy("variables.may", variables=named(may=MAY)), "warn", "unchecked"),
    "beside a validation that fails": (policy(MAY, "false"), "deny", "deny"),
    "an exemption that is not needed": (policy("true", matchConditions=UNLESS_EXEMPT), "allow", "allow"),
    "an exemption that is needed": (policy("false", matchConditions=UNLESS_EXEMPT), "warn", "unchecked"),
}


@pytest.mark.parametrize(("document", "at_admission", "in_check"), AUTHORIZER.values(), ids=AUTHORIZER)
def test_what_depends_on_the_authorizer_never_denies(document, at_admission, in_check):
    engine = policy_engine(document)
    assert outcome(decide(engine, config_map())) == at_admission
    assert outcome(decide(engine, config_map(), origin="check")) == in_check


FAILING_ON_A_VALUE = {
    "quantity": "quantity(object.data.a).isInteger()",
    "url": "url(object.data.a).getHost() == ''",
    "key": "object.data[object.data.a] == ''",
    "pattern": "'a'.matches('(' + object.data.a)",
    "find": "'a'.find('(' + object.data.a) == ''",
    "time": "timestamp(object.data.a) > timestamp(0)",
    "time zone": "timestamp(0).getHours(object.data.a) == 0",
    "number": "int(object.data.a) == 0",
}


@pytest.mark.parametrize("expression", FAILING_ON_A_VALUE.values(), ids=FAILING_ON_A_VALUE)
def test_an_error_repeats_no_value(expression):
    [finding] = decide(policy_engine(policy(expression)), config_map(a="swordfish")).findings
    assert "could not be evaluated" in finding.message
    assert "swordfish" not in finding.message


def test_a_missing_field_is_named():
    assert '"absent"' in decide(policy_engine(policy("object.absent")), config_map()).findings[0].message.split(":")[-1]


def annotating(name="test", expression="params.data.most", **spec):
    return policy(name=name, auditAnnotations=[{"key": "most", "valueExpression": expression}], **spec)


def test_the_annotations_of_several_parameters_are_joined():
    parameters = [config_map(name=name, most=most) for name, most in zip("abcd", ["1", "2", "1", " "], strict=True)]
    engine = policy_engine(annotating(paramKind={"apiVersion": "v1", "kind": "ConfigMap"}), *parameters)
    assert decide(engine, config_map()).audit_annotations == {"test.most": "1, 2"}


def test_long_names_give_distinct_keys_that_the_api_server_takes():
    engine = policy_engine(*(annotating(first + "-" * 70 + "z", "'a'") for first in "ab"))
    keys = decide(engine, config_map()).audit_annotations
    assert [is_segment(key) and key.endswith("z.most") for key in keys] == [True, True]


def test_a_policy_that_is_off_writes_no_annotation():
    engine = policy_engine(annotating(expression="'a'"), config={"rules": {"policy.test": "off"}})
    assert decide(engine, config_map()).audit_annotations == {}


def test_sorting_after_a_loop_that_ends_early():
    document = policy("[5, 6].exists(v, v == 5) && [2, 1].sortBy(v, v) == [1, 2]")
    assert outcome(decide(policy_engine(document), config_map())) == "allow"
